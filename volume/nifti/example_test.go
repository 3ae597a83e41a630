package nifti_test

import (
	"bytes"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

func Example() {
	ct := &volume.Volume{
		Grid: volume.Grid{Size: [3]int{2, 1, 1}, Affine: volume.Affine{{0.5, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 5, 0}}},
		Data: []uint16{24, 1064}, Intercept: -1024,
	}
	var file bytes.Buffer
	if err := nifti.WriteGzip(&file, ct); err != nil {
		log.Fatal(err)
	}

	v, err := nifti.ReadFS(fstest.MapFS{"ct.nii.gz": {Data: file.Bytes()}}, "ct.nii.gz")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%T %v mm %v HU\n", v.Data, v.Affine.Spacing(), v.Float32())
	// Output: []uint16 [0.5 0.5 5] mm [-1000 40] HU
}
