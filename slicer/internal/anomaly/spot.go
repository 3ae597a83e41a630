package anomaly

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A spot is a connected region that one cue marks.
type spot struct {
	sequence volume.Sequence
	kind     *kind
	reason   string
	// strength is the cluster's mass: its surprise above the seed level, summed
	// over millilitres, and weighed by how likely it is to be disease.
	strength float64
	voxels   []int
	shares   []float32 // how much of each voxel is lesion
}

// spots returns what every cue of every scan marks, strongest first.
func (s *survey) spots(scans []*volume.Volume) []spot {
	var adc *view
	i := slices.IndexFunc(scans, func(v *volume.Volume) bool { return v.Sequence == volume.ADC })
	if i >= 0 {
		adc = s.look(scans[i], field.NewUncleared(s.grid.Size))
	}
	var all []spot
	im := field.NewUncleared(s.grid.Size)
	for _, scan := range scans {
		v, asked := adc, cues(scan, scans)
		if scan.Sequence != volume.ADC && len(asked) > 0 {
			v = s.look(scan, im)
		}
		if v == nil {
			continue
		}
		for _, c := range asked {
			for _, part := range s.surprise(v, c).Components() {
				if sp, ok := s.newSpot(part, v, c, adc); ok {
					all = append(all, sp)
				}
			}
			clear(s.scratch.Data)
		}
	}
	slices.SortStableFunc(all, func(a, b spot) int { return cmp.Compare(b.strength, a.strength) })
	return all
}

// newSpot measures a connected part of the surprise in s.scratch, and returns
// false if none of it reaches the seed level.
func (s *survey) newSpot(part field.Component, v *view, c cue, adc *view) (spot, bool) {
	var mass float32
	var seeds []float32
	part.Each(func(index, _, _, _ int) {
		over := s.scratch.Data[index] - c.kind.seed
		if over > 0 {
			mass, seeds = mass+over, append(seeds, c.sign*v.contrast.Data[index])
		}
	})
	if len(seeds) == 0 {
		return spot{}, false
	}
	sp := spot{sequence: v.sequence, kind: c.kind, reason: fmt.Sprintf("%s on %s", c.word, v.sequence)}
	// The edge of a blurred lesion is where its contrast has fallen by half.
	level := field.Quantile(seeds, 0.85)
	edge := field.Clamp(level/2, c.kind.edge[0], c.kind.edge[1])
	sp.voxels, sp.shares = make([]int, 0, part.Count), make([]float32, 0, part.Count)
	part.Each(func(index, _, _, _ int) {
		sp.voxels = append(sp.voxels, index)
		sp.shares = append(sp.shares, field.Clamp(1.5*c.sign*v.contrast.Data[index]/edge-1, 0, 1))
	})
	sp.strength = c.weight * float64(mass) * s.millilitres(1) * s.plausibility(sp, v, c, level)
	switch {
	case v.sequence == volume.DWI:
		// Air in the bone piles up the signal, but does not lower the ADC.
		restricted := 0.5
		if adc != nil {
			restricted = min(max(-sp.mean(func(index int) float32 { return adc.contrast.Data[index] }), 0), 1)
		}
		if restricted > 0.5 {
			sp.reason = "restricted diffusion"
		}
		s.doubtFloor(&sp, 0.8*(1-restricted))
	case c.kind == vascular:
		s.doubtFloor(&sp, 0.6) // the venous sinuses lie there, and marrow beneath
	}
	return sp, sp.strength > 0
}

// mean returns the mean of a function of the index over a spot's voxels.
func (sp spot) mean(of func(index int) float32) float64 {
	var sum float64
	for _, index := range sp.voxels {
		sum += float64(of(index))
	}
	return sum / float64(len(sp.voxels))
}
