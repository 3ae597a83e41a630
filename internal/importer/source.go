package importer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/scanbench/scanbench/internal/output"
)

// A source is one file that is being imported.
type source struct {
	*job
	path  string
	roots []string // where its pictures may lie, the likeliest first
}

func newSource(j *job, path string) *source {
	s := &source{job: j, path: path, roots: []string{j.opts.Images}}
	if j.opts.Images == "" {
		s.roots = []string{s.beside("."), s.beside("images"), s.beside("images/" + s.stem()), s.beside(s.stem())}
	}
	return s
}

// beside returns the path of a file in the same folder.
func (s *source) beside(name string) string { return filepath.Join(filepath.Dir(s.path), name) }

// prefer makes a folder beside the file the first place to look for pictures.
func (s *source) prefer(name string) {
	if s.opts.Images == "" {
		s.roots = append([]string{s.beside(name)}, s.roots...)
	}
}

func (s *source) stem() string { return stem(s.path) }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// numbered returns an id for a record that has none of its own.
func (s *source) numbered(r record) string { return fmt.Sprintf("%s-%d", s.stem(), r.number) }

// each visits the file's records, until the import is cancelled.
func (s *source) each(visit func(record) error) error {
	return eachRecord(s.path, func(r record) error {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		return visit(r)
	})
}

// errEnough ends a walk early, and is no error.
var errEnough = errors.New("enough records")

// eachRecord visits the records of a file of any kind, holding one at a time.
func eachRecord(path string, visit func(record) error) error {
	number := 0
	err := readRecords(path, func(r record) error {
		number++
		r.number = number
		return visit(r)
	})
	if _, writing := errors.AsType[*output.WriteError](err); writing || err == nil {
		return err
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok && inner.Path == path {
		err = inner.Err
	}
	if strings.HasPrefix(err.Error(), path) {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// readRecords tells the kind of a file by its first bytes.
func readRecords(path string, visit func(record) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a file; name the benchmark's own file")
	}
	start := make([]byte, 64)
	n, err := file.ReadAt(start, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	extension := strings.ToLower(filepath.Ext(path))
	switch head := string(start[:n]); {
	case strings.HasPrefix(head, "version https://git-lfs"):
		return errors.New("it is a Git LFS pointer, not the data; run git lfs pull")
	case strings.HasPrefix(head, "\x1f\x8b"):
		return errors.New("it is compressed; unpack it first")
	case strings.HasPrefix(head, "PAR1") || extension == ".parquet":
		return readParquet(file, info.Size(), visit)
	case extension == ".jsonl" || extension == ".ndjson":
		return readLines(decoded(file), visit)
	case extension == ".json" || strings.HasPrefix(head, "{") || strings.HasPrefix(head, "[{"):
		return readJSON(decoded(file), visit)
	}
	return readSheet(path, visit)
}
