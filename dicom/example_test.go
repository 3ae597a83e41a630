package dicom_test

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"testing/fstest"

	"github.com/scanbench/scanbench/dicom"
	"github.com/scanbench/scanbench/dicom/internal/fixture"
)

func Example() {
	folder := export() // or os.DirFS(path), or a zip.Reader
	names, _ := fs.Glob(folder, "*")

	ctx := context.Background()
	catalogue, err := dicom.Index(ctx, folder, names)
	if err != nil {
		log.Fatal(err)
	}
	for _, skipped := range catalogue.Skipped {
		fmt.Printf("%s: %s\n", skipped.File, skipped.Reason)
	}
	for _, stack := range catalogue.Stacks {
		v, err := stack.Load(ctx)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(stack.Modality, v.Size, v.Affine.Spacing(), v.At(0, 0, 0))
	}
	// Output:
	// README.TXT: not a DICOM image
	// CT [2 2 3] [0.5 0.5 5] 40
}

// export returns a folder with three tiny CT slices.
func export() fs.FS {
	folder := fstest.MapFS{"README.TXT": {Data: []byte("Open the viewer.")}}
	for k := range 3 {
		folder[fmt.Sprint("IM", k)] = &fstest.MapFile{Data: fixture.Style{}.File(fixture.Object{
			"Modality": "CT", "ImagePositionPatient": []int{0, 0, 5 * k}, "ImageOrientationPatient": `1\0\0\0\1\0`,
			"PixelSpacing": `0.5\0.5`, "Rows": 2, "Columns": 2, "BitsAllocated": 16,
			"RescaleIntercept": -1024, "PixelData": []uint16{1064, 1064, 1064, 1064},
		})}
	}
	return folder
}
