package nifti_test

import (
	"math"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

func TestCorpusAgreesWithNibabel(t *testing.T) {
	for _, c := range testenv.Corpus(t, "nifti/") {
		for _, want := range c.Volumes {
			t.Run(c.Name, func(t *testing.T) {
				v, err := nifti.Read(testenv.Data(t, "corpus", c.Name, want.File))
				if err != nil {
					t.Fatal(err)
				}
				checkGrid(t, v.Reorient(), want)
				checkValues(t, v, want)
			})
		}
	}
}

func checkGrid(t *testing.T, v *volume.Volume, want testenv.CorpusVolume) {
	if got := [4]int{v.Size[0], v.Size[1], v.Size[2], v.Times}; got != want.Shape {
		t.Fatalf("shape %v, want %v", got, want.Shape)
	}
	if !near(v.Affine, volume.Affine(want.Affine[:3])) {
		t.Errorf("affine %v, want %v", v.Affine, want.Affine)
	}
}

func near(a, b volume.Affine) bool {
	for c := range 4 {
		if !(a.Column(c).Sub(b.Column(c)).Norm() < 2e-3) {
			return false
		}
	}
	return true
}

func checkValues(t *testing.T, v *volume.Volume, want testenv.CorpusVolume) {
	check := func(what string, got, value float64) {
		if !(math.Abs(got-value) <= 1e-5*max(-want.Min, want.Max)) {
			t.Errorf("%s is %v, want %v", what, got, value)
		}
	}
	values := v.Float32()
	low, high, sum := math.Inf(1), math.Inf(-1), 0.0
	for _, x := range values {
		low, high, sum = min(low, float64(x)), max(high, float64(x)), sum+float64(x)
	}
	check("the minimum", low, want.Min)
	check("the maximum", high, want.Max)
	check("the mean", sum/float64(len(values)), want.Mean)
	toVoxel, _ := v.Affine.Inverse()
	for _, probe := range want.Probes {
		p := toVoxel.Apply(probe.RAS)
		at := int(p[0]+0.5) + v.Size[0]*(int(p[1]+0.5)+v.Size[1]*(int(p[2]+0.5)+v.Size[2]*probe.T))
		channels, ok := probe.Value.([]any)
		if !ok {
			channels = []any{probe.Value}
		}
		for c, value := range channels {
			check("a probe", float64(values[at*v.Channels+c]), value.(float64))
		}
	}
}
