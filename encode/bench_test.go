package encode_test

import (
	"testing"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

// BenchmarkSlice times one 512-pixel slice of real heads, step by step.
func BenchmarkSlice(b *testing.B) {
	for _, c := range []struct {
		name, file string
		sequence   volume.Sequence
	}{
		{"stripped", "d01/flair.nii.gz", volume.FLAIR},
		{"thick", "d03/t1c.nii.gz", volume.T1c},
		{"oblique", "d14/flair.nii.gz", volume.FLAIR},
		{"ct", "d12/ct.nii.gz", volume.CT},
	} {
		scan, err := nifti.Read(testenv.Data(b, "lesions", c.file))
		if err != nil {
			b.Fatal(err)
		}
		scan.Sequence = c.sequence
		opts := slicer.Options{Count: 1, Strategy: slicer.Uniform}
		var s *slicer.Slicer
		var slices []slicer.Slice
		open := func() { s, err = slicer.New([]*volume.Volume{scan}, nil) }
		render := func() { slices, err = s.Slices(opts) }
		open()
		render()
		for _, step := range []struct {
			name string
			run  func()
		}{
			{"first", func() { open(); render() }},
			{"render", render},
			{"png", func() { _, err = encode.NewImage(slices[0].Image, encode.Format{}) }},
		} {
			b.Run(c.name+"/"+step.name, func(b *testing.B) {
				for b.Loop() {
					if step.run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
