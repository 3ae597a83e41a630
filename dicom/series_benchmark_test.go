package dicom_test

import (
	"os"
	"testing"

	"github.com/scanbench/scanbench/dicom"
)

// BenchmarkFrames reads and decodes one file at a time from the folder
// $SCANBENCH_SERIES. `make bench` sets it beside GDCM.
func BenchmarkFrames(b *testing.B) {
	dir := os.Getenv("SCANBENCH_SERIES")
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		b.Skip("set SCANBENCH_SERIES to a folder of DICOM files")
	}
	for i := 0; b.Loop(); i++ {
		if _, err := dicom.Frames(os.DirFS(dir), files[i%len(files)].Name()); err != nil {
			b.Fatal(err)
		}
	}
}
