package volume_test

import (
	"fmt"

	"github.com/scanbench/scanbench/volume"
)

func Example() {
	// Three CT voxels of 2 mm, stored from the patient's right to left.
	ct := &volume.Volume{
		Grid: volume.Grid{
			Size:   [3]int{3, 1, 1},
			Affine: volume.NewAffine(volume.Vec{-2, 0, 0}, volume.Vec{0, 2, 0}, volume.Vec{0, 0, 2}, volume.Vec{2, 0, 0}),
		},
		Data:      []uint16{1024, 1064, 2024},
		Intercept: -1024,
		Sequence:  volume.CT,
	}
	fmt.Println(ct.Reorient().Float32())

	// Sample every millimetre from x = −2, with air beyond the scan.
	line := volume.Grid{
		Size:   [3]int{7, 1, 1},
		Affine: volume.NewAffine(volume.Vec{1, 0, 0}, volume.Vec{0, 1, 0}, volume.Vec{0, 0, 1}, volume.Vec{-2, 0, 0}),
	}
	fmt.Println(ct.Resample(line, volume.Linear, -1000).Data)
	// Output:
	// [1000 40 0]
	// [1000 520 40 20 0 -1000 -1000]
}
