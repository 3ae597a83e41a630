package anomaly

import (
	"cmp"
	"fmt"
	"math"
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
	if i := slices.IndexFunc(scans, func(v *volume.Volume) bool { return v.Sequence == volume.ADC }); i >= 0 {
		adc, _ = s.look(scans[i])
	}
	var all []spot
	for _, scan := range scans {
		v, ok := adc, adc != nil
		if scan.Sequence != volume.ADC {
			v, ok = s.look(scan)
		}
		if !ok {
			continue
		}
		for _, c := range cues(scan, scans) {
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
		if over := s.scratch.Data[index] - c.kind.seed; over > 0 {
			mass, seeds = mass+over, append(seeds, c.sign*v.contrast.Data[index])
		}
	})
	if len(seeds) == 0 {
		return spot{}, false
	}
	sp := spot{sequence: v.sequence, kind: c.kind, reason: fmt.Sprintf("%s on %s", c.word, v.sequence)}
	sp.strength = c.weight * float64(mass) * s.millilitres(1)
	// The edge of a blurred lesion is where its contrast has fallen by half.
	level := field.Quantile(seeds, 0.85)
	edge := field.Clamp(level/2, c.kind.edge[0], c.kind.edge[1])
	part.Each(func(index, _, _, _ int) {
		sp.voxels = append(sp.voxels, index)
		sp.shares = append(sp.shares, field.Clamp(1.5*c.sign*v.contrast.Data[index]/edge-1, 0, 1))
	})
	if c.kind == specific {
		sp.strength *= s.oneSidedness(sp, v)
	}
	if c.fluid && level > 0.6*c.sign*field.Quantile(v.typical, 0.5+0.49*float64(c.sign)) && s.amongVentricles(sp) {
		sp.strength *= 0.15 // one ventricle is often the larger
	}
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
	return sp, true
}

// mean returns the mean of a function of the index over a spot's voxels.
func (sp spot) mean(of func(index int) float32) float64 {
	var sum float64
	for _, index := range sp.voxels {
		sum += float64(of(index))
	}
	return sum / float64(len(sp.voxels))
}

// oneSidedness is 1 for a spot that its mirror image lacks, and small for one
// that is matched exactly, as the naturally bright limbic cortex is.
func (s *survey) oneSidedness(sp spot, v *view) float64 {
	own := sp.mean(func(index int) float32 { return v.contrast.Data[index] })
	other := sp.mean(func(index int) float32 { return v.contrast.Data[s.opposite(index)] })
	return min(max(1-other/own, 0.1), 1)
}

// amongVentricles reports whether a spot is deep, and centred in the box that
// holds an adult's lateral ventricles.
func (s *survey) amongVentricles(sp spot) bool {
	var centre volume.Vec
	for a := range centre {
		centre[a] = sp.mean(func(index int) float32 { return float32(field.Voxel(s.grid.Size, index)[a]) })
	}
	p := s.brain.Local(s.grid.Affine.Apply(centre))
	depth := sp.mean(func(index int) float32 { return float32(s.depth[index]) })
	return depth > deep-0.2 && math.Abs(p[0]) < 32 && math.Abs(p[1]) < 50 && p[2] > -15 && p[2] < 35
}

// doubtFloor weakens a spot that lies within 8 mm of the floor of the skull, by
// the given share if all of it does.
func (s *survey) doubtFloor(sp *spot, share float64) {
	below := 4 * s.grid.Size[0] * s.grid.Size[1]
	onFloor := sp.mean(func(index int) float32 {
		if s.brain.Whole && (index < below || s.depth[index-below] == 0) {
			return 1
		}
		return 0
	})
	belief := 1 - share*onFloor
	sp.strength *= belief
	for i := range sp.shares {
		sp.shares[i] *= float32(belief)
	}
}
