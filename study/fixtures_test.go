package study_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

// drawn returns a volume of 12³ voxels whose values depend on the time point and
// on the distance from the centre, in voxels.
func drawn(times int, value func(t int, radius float64) float32) *volume.Volume {
	const side = 12
	v := &volume.Volume{Grid: volume.Grid{Size: [3]int{side, side, side}, Affine: volume.Affine{{0: 2}, {1: 2}, {2: 2}}}, Times: times}
	data := make([]float32, times*v.Len())
	for n := range data {
		p := volume.Vec{float64(n%side) - 5.5, float64(n/side%side) - 5.5, float64(n/side/side%side) - 5.5}
		data[n] = value(n/v.Len(), p.Norm())
	}
	v.Data = data
	return v
}

// ball is noisy tissue in a background, with one level for each time point.
func ball(background float32, levels ...float32) *volume.Volume {
	random := rand.New(rand.NewPCG(1, 1))
	return drawn(len(levels), func(t int, radius float64) float32 {
		if radius > 5 {
			return background
		}
		return levels[t] + 10*random.Float32()
	})
}

func spot(value float32) *volume.Volume {
	return drawn(1, func(_ int, radius float64) float32 {
		if radius > 2 {
			return 0
		}
		return value
	})
}

func encoded(t *testing.T, v *volume.Volume) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, nifti.Write(&out, v))
	return out.Bytes()
}

// tree writes files, given as volumes, text or bytes, to a new folder.
func tree(t *testing.T, files map[string]any) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		var data []byte
		switch c := content.(type) {
		case *volume.Volume:
			data = encoded(t, c)
		case string:
			data = []byte(c)
		case []byte:
			data = c
		}
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string, opts *study.Options) (*study.Study, []*volume.Volume) {
	t.Helper()
	s, err := study.Open(t.Context(), path, opts)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	volumes, err := s.Volumes(t.Context())
	must(t, err)
	return s, volumes
}

// shown returns what is shown of a study, as "t1=T1 flair=FLAIR".
func shown(s *study.Study) string {
	var items []string
	for _, scan := range s.Shown() {
		items = append(items, scan.Name+"="+string(scan.Sequence))
	}
	return strings.Join(items, " ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got the error %q, want one line with %q", err, part)
		}
	}
}
