//go:build reference

package dicom

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
)

// TestReferenceTranscoding has DCMTK and GDCM rewrite a multi-frame image in
// each lossless transfer syntax.
func TestReferenceTranscoding(t *testing.T) {
	cuts := []cut{axial(0), axial(3), axial(6)}
	var signed []int16
	for _, c := range cuts {
		for _, x := range c.pixels() {
			signed = append(signed, int16(x)-9100)
		}
	}
	images := []object{
		enhanced(cuts),
		enhanced(cuts).With(object{"PixelData": signed, "PixelRepresentation": 1, "BitsStored": 12, "HighBit": 11, "RescaleSlope": 1, "RescaleIntercept": 9100}),
	}
	for _, command := range []string{
		"dcmconv +ti", "dcmconv +tb -e", "dcmconv +td", "dcmconv -F +ti", "dcmcrle", "dcmcjpeg", "dcmcjpeg +el +sv 6 -ot", "dcmcjpls",
		"gdcmconv --rle", "gdcmconv --jpeg", "gdcmconv --jpegls", "gdcmconv --j2k",
	} {
		t.Run(command, func(t *testing.T) {
			words := strings.Fields(command)
			for _, o := range images {
				source, folder := filepath.Join(t.TempDir(), "in.dcm"), t.TempDir()
				if err := os.WriteFile(source, style{}.File(o), 0o600); err != nil {
					t.Fatal(err)
				}
				arguments := append(words[1:len(words):len(words)], source, filepath.Join(folder, "out.dcm"))
				if output, err := exec.CommandContext(t.Context(), testenv.Tool(t, words[0]), arguments...).CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				v := load(t, stacksIn(t, 1, os.DirFS(folder))[0])
				for k, c := range cuts {
					for i, want := range c.pixels() {
						if got := v.At(i%cutWidth, i/cutWidth, k); got != float64(want) {
							t.Fatalf("pixel %d of frame %d is %v, want %v", i, k, got, want)
						}
					}
				}
			}
		})
	}
}

// TestReferenceDamageToEveryCorpusCase is too slow for every run.
func TestReferenceDamageToEveryCorpusCase(t *testing.T) {
	var names []string
	for _, c := range testenv.Corpus(t, "dicom/") {
		names = append(names, c.Name)
	}
	damageCorpus(t, 200, names)
}
