package study

import "context"

func (c *Collection) dicomScans(_ context.Context, files []string) ([]*Scan, error) {
	for _, file := range files {
		c.Skipped = append(c.Skipped, Skipped{file, "not NIfTI or a picture", false})
	}
	return nil, nil
}
