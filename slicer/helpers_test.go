package slicer

import (
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/volume"
)

// tumour is a coarse head with a glioblastoma on the patient's left.
var tumour = sync.OnceValue(func() *phantom.Head {
	return phantom.New(1, phantom.Options{
		Disease: phantom.Glioblastoma, Side: phantom.Left, VoxelMM: 3,
		Sequences: []volume.Sequence{volume.T1c, volume.FLAIR, volume.CT},
	})
})

func scanOf(head *phantom.Head, sequence volume.Sequence) *volume.Volume {
	return head.Scans[slices.IndexFunc(head.Scans, func(v *volume.Volume) bool { return v.Sequence == sequence })]
}

// drawn returns a volume that covers 180 mm each way about the origin, with
// values from a function of RAS position.
func drawn(sequence volume.Sequence, spacing volume.Vec, value func(p volume.Vec) float64) *volume.Volume {
	v := &volume.Volume{Sequence: sequence}
	for a, step := range spacing {
		v.Size[a] = int(180 / step)
		v.Affine[a][a], v.Affine[a][3] = step, -step*float64(v.Size[a]-1)/2
	}
	data := make([]float32, v.Len())
	for n := range data {
		data[n] = float32(value(v.Affine.Apply(index(v.Grid, n))))
	}
	v.Data = data
	return v
}

func index(g volume.Grid, n int) volume.Vec {
	return volume.Vec{float64(n % g.Size[0]), float64(n / g.Size[0] % g.Size[1]), float64(n / g.Size[0] / g.Size[1])}
}

// ball returns a function that is value within radius of centre, and 0 outside.
func ball(centre volume.Vec, radius, value float64) func(volume.Vec) float64 {
	return func(p volume.Vec) float64 {
		if p.Sub(centre).Norm() < radius {
			return value
		}
		return 0
	}
}

// turned returns v rotated about the origin: by angle about x, and then about z.
func turned(v *volume.Volume, angle float64) *volume.Volume {
	sin, cos := math.Sincos(angle)
	out := *v
	out.Affine = volume.Affine{{cos, -sin, 0}, {sin, cos, 0}, {0, 0, 1}}.Mul(volume.Affine{{1, 0, 0}, {0, cos, -sin}, {0, sin, cos}}).Mul(v.Affine)
	return &out
}

func mustNew(t *testing.T, mask *volume.Volume, scans ...*volume.Volume) *Slicer {
	t.Helper()
	s, err := New(scans, mask)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustSlice(t *testing.T, s *Slicer, opts Options) []Slice {
	t.Helper()
	out, err := s.Slices(opts)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func greys(s Slice) []uint8 { return s.Image.(*image.Gray).Pix }

func positions(all []Slice) []float64 {
	var out []float64
	for _, s := range all {
		out = append(out, s.Panels[0].Position)
	}
	return out
}

// lesionGreys returns the greys inside the mask, and their mean column.
func lesionGreys(s Slice, mask *volume.Volume) (inside []float64, column float64) {
	m := maskOn(mask, s.Panels[0].Grid())
	m.Each(func(n, i, _, _ int) { inside, column = append(inside, float64(greys(s)[n])), column+float64(i) })
	return inside, column / float64(len(inside))
}

func wantWarning(t *testing.T, s *Slicer, text string) {
	t.Helper()
	if !strings.Contains(strings.Join(s.Warnings(), "\n"), text) {
		t.Errorf("no warning says %q: %q", text, s.Warnings())
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}
