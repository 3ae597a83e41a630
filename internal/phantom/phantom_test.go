package phantom

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/volume"
)

// meanIn returns the mean of v where mask has the label, and at the mirror images of those voxels.
func meanIn(v, mask *volume.Volume, label uint8) (lesion, opposite float64) {
	var count float64
	for n, value := range mask.Data.([]uint8) {
		if value == label {
			i, j, k := n%v.Size[0], n/v.Size[0]%v.Size[1], n/(v.Size[0]*v.Size[1])
			lesion, opposite, count = lesion+v.At(i, j, k), opposite+v.At(v.Size[0]-1-i, j, k), count+1
		}
	}
	return lesion / count, opposite / count
}

func TestSeedDecidesEverything(t *testing.T) {
	opts := Options{VoxelMM: 5}
	if !reflect.DeepEqual(New(1, opts), New(1, opts)) {
		t.Error("one seed gave two heads")
	}
	if reflect.DeepEqual(New(1, opts).Scans, New(25, opts).Scans) {
		t.Error("two seeds with one presentation gave one head")
	}
}

func TestLesionLiesOnItsSide(t *testing.T) {
	for _, disease := range []Disease{Glioblastoma, Infarct, Haemorrhage} {
		for side, sign := range map[string]float64{Left: -1, Right: 1} {
			h := New(3, Options{Disease: disease, Side: side, VoxelMM: 4})
			var own, all int
			for n, label := range h.Mask.Data.([]uint8) {
				if label != 0 {
					all++
					if h.Mask.Affine.Apply(volume.Vec{float64(n % h.Mask.Size[0])})[0]*sign > 0 {
						own++
					}
				}
			}
			if all == 0 || own < all*9/10 || h.Side != side || !strings.Contains(h.Rationale, side) {
				t.Errorf("%s on the %s: %d of %d voxels are there; side %q; %s", disease, side, own, all, h.Side, h.Rationale)
			}
		}
	}
}

func TestLesionsHaveTheirTextbookSignal(t *testing.T) {
	const bright, dark = 1.0, -1.0
	for _, c := range []struct {
		disease Disease
		label   uint8
		want    map[volume.Sequence]float64
	}{
		{Glioblastoma, enhancingLabel, map[volume.Sequence]float64{volume.T1: dark, volume.T1c: bright}},
		{Glioblastoma, coreLabel, map[volume.Sequence]float64{volume.T1c: dark, volume.T2: bright}},
		{Metastases, oedemaLabel, map[volume.Sequence]float64{volume.FLAIR: bright, volume.CT: dark}},
		{Infarct, coreLabel, map[volume.Sequence]float64{volume.DWI: bright, volume.ADC: dark, volume.CT: dark}},
		{Haemorrhage, coreLabel, map[volume.Sequence]float64{volume.CT: bright, volume.T2: dark}},
		{Demyelination, coreLabel, map[volume.Sequence]float64{volume.FLAIR: bright, volume.T1: dark}},
	} {
		h := New(1, Options{Disease: c.disease, VoxelMM: 3, Sequences: contrasts})
		for _, v := range h.Scans {
			lesion, opposite := meanIn(v, h.Mask, c.label)
			if sign, ok := c.want[v.Sequence]; ok && !(sign*(lesion-opposite) > 0.05*math.Abs(opposite)) {
				t.Errorf("%s, label %d, on %s: %.0f against %.0f opposite", c.disease, c.label, v.Sequence, lesion, opposite)
			}
		}
	}
}

func TestNothingButTheImagesGivesTheAnswerAway(t *testing.T) {
	byProtocol := map[string]map[Disease]bool{}
	sides := map[string]bool{}
	for seed := 1; seed <= 24; seed++ {
		h := New(seed, Options{VoxelMM: 6})
		for _, word := range []string{"glio", "tumour", "metasta", "stroke", "infarct", "haemorrhag", "bleed", "sclerosis", "myelin", "{"} {
			if strings.Contains(strings.ToLower(h.History), word) {
				t.Errorf("%s: %q is in the history %q", h.ID, word, h.History)
			}
		}
		if empty := slices.Max(h.Mask.Data.([]uint8)) == 0; empty != (h.Disease == Normal) || empty != (len(h.Labels) == 0) {
			t.Errorf("%s, %s: empty mask is %v, with labels %v", h.ID, h.Disease, empty, h.Labels)
		}
		var protocol string
		for _, v := range h.Scans {
			protocol += string(v.Sequence) + " "
		}
		if byProtocol[protocol] == nil {
			byProtocol[protocol] = map[Disease]bool{}
		}
		byProtocol[protocol][h.Disease] = true
		sides[fmt.Sprint(h.Disease, h.Side)] = true
	}
	for protocol, diseases := range byProtocol {
		if len(diseases) < 4 || !diseases[Normal] {
			t.Errorf("the protocol %sis used only for %v", protocol, diseases)
		}
	}
	if want := 2*len(Diseases()) - 1; len(sides) != want {
		t.Errorf("want each disease on both sides, got %v", sides)
	}
}

func TestCTIsInHounsfieldUnits(t *testing.T) {
	ct := New(6, Options{VoxelMM: 3, Sequences: []volume.Sequence{volume.CT}}).Scans[0]
	values := ct.Float32()
	brain := ct.At(ct.Size[0]/2+8, ct.Size[1]/2, ct.Size[2]*2/3)
	if math.Abs(float64(values[0])+1000) > 20 || slices.Max(values) < 700 || brain < 15 || brain > 45 {
		t.Errorf("air %v, densest bone %v, brain %v", values[0], slices.Max(values), brain)
	}
}

func BenchmarkNew(b *testing.B) {
	for _, voxel := range []float64{0, 3, 4} {
		b.Run(fmt.Sprint("voxel=", voxel), func(b *testing.B) {
			for b.Loop() {
				New(1, Options{VoxelMM: voxel})
			}
		})
	}
}
