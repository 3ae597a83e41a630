package dicom_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/scanbench/scanbench/dicom"
)

// series returns the folder $SCANBENCH_SERIES. `make bench` sets these benchmarks beside GDCM.
func series(b *testing.B) (folder fs.FS, names []string) {
	dir := os.Getenv("SCANBENCH_SERIES")
	if dir == "" {
		b.Skip("set SCANBENCH_SERIES to a folder of DICOM files")
	}
	folder = os.DirFS(dir)
	names, err := fs.Glob(folder, "*")
	if len(names) == 0 {
		b.Fatal("no files in", dir, err)
	}
	return folder, names
}

// BenchmarkFrames reads and decodes one file at a time.
func BenchmarkFrames(b *testing.B) {
	folder, names := series(b)
	for i := 0; b.Loop(); i++ {
		if _, err := dicom.Frames(folder, names[i%len(names)]); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkSeries makes a volume of the whole folder, as every command does.
func BenchmarkSeries(b *testing.B) {
	folder, names := series(b)
	for b.Loop() {
		catalogue, err := dicom.Index(b.Context(), folder, names)
		if err == nil {
			_, err = catalogue.Stacks[0].Load(b.Context())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
