package dicom

import (
	"io/fs"
	"testing"
)

// BenchmarkRead sets indexing and loading beside merely reading the files.
func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"philips-t1-mprage-sag-full-head", "siemens-t1-sag-decubitus", "ge-ct-head-tilt-uneven-full", "canon-enhanced-dwi"} {
		fsys := corpusFolder(b, "dicom/"+name)
		names, stack := namesIn(b, fsys), index(b, fsys).Stacks[0]
		measure := func(step string, do func() error) {
			b.Run(name+"/"+step, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := do(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("files", func() (err error) {
			for i := 0; i < len(names) && err == nil; i++ {
				_, err = fs.ReadFile(fsys, names[i])
			}
			return err
		})
		measure("index", func() error {
			_, err := Index(b.Context(), fsys, names)
			return err
		})
		measure("load", func() error {
			_, err := stack.Load(b.Context())
			return err
		})
	}
}
