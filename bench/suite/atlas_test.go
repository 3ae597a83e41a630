package suite

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

func TestReadAtlas(t *testing.T) {
	var labels bytes.Buffer
	grid := volume.Grid{Size: [3]int{2, 2, 2}, Affine: volume.Affine{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}
	if err := nifti.WriteGzip(&labels, &volume.Volume{Grid: grid, Data: make([]uint8, 8)}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ file, text, want string }{
		{"a.nii.txt", "7 Frontal_Sup_L 2101\r\n\r\n", "left Frontal Sup"},
		{"a.txt", "# ITK-SNAP\n 0 0 0 0 0 0 0 \"Clear\"\n 7 255 0 0 1 1 1 \"area 4\"\n", "area 4"},
		{"a.txt", "7 Brodmann area 4\n", "Brodmann area 4"},
		{"a.lut", "#No. Name R G B A\n7   Left-Putamen   236 13 176 0\n", "Left-Putamen"},
		{"a.tsv", "index\tname\tcolor\n7\tcorpus callosum\t#ff0000\n", "corpus callosum"},
		{"a.csv", "\ufeff7,\"pons, ventral\",3\n", "pons, ventral"},
		{"a.nii.lut", "\x00\n7 colours\n", ""},
	} {
		dir := t.TempDir()
		for name, data := range map[string][]byte{"a.nii.gz": labels.Bytes(), c.file: []byte(c.text)} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		switch atlas, err := ReadAtlas(t.Context(), filepath.Join(dir, "a.nii.gz")); {
		case c.want == "":
			if err == nil || !strings.Contains(err.Error(), "a.txt") {
				t.Errorf("%s: got the error %v", c.file, err)
			}
		case err != nil || !maps.Equal(atlas.Names, map[int]string{7: c.want}):
			t.Errorf("%q: got %v, %v", c.text, atlas, err)
		}
	}
}

func FuzzRegionNames(f *testing.F) {
	f.Add("1 Precentral_L 2001\n2\t\"a, b\"\t3\n")
	f.Fuzz(func(t *testing.T, text string) {
		for number, name := range parseRegionNames(text) {
			if number < 1 || name == "" || strings.ContainsAny(name, "\n\r\x1b") {
				t.Errorf("region %d is named %q", number, name)
			}
		}
	})
}
