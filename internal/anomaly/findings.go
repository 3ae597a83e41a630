package anomaly

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A spot is a connected region that one cue marks.
type spot struct {
	sequence volume.Sequence
	cue      cue
	strength float64
	voxels   []int32
	shares   []float32
}

var Debug func(s volume.Grid, w field.Image)

func (s *survey) spots(scans []*volume.Volume, brain *anatomy.Brain) []spot {
	var all []spot
	for _, scan := range scans {
		contrast, seen := s.contrast(scan, brain.Stripped)
		for _, c := range cues(scan.Sequence) {
			e, t := s.surprise(contrast, seen, c)
			lo, hi := par("tlo", 2), par("thi", 3)
			for _, part := range t.Between(lo, math.MaxFloat32).Components() {
				mass := float32(0)
				var values []float32
				part.Each(func(index, _, _, _ int) {
					if t.Data[index] > hi {
						mass += t.Data[index] - hi
						values = append(values, e.Data[index])
					}
				})
				if mass == 0 {
					continue
				}
				sp := spot{sequence: scan.Sequence, cue: c, strength: float64(c.weight*mass) * s.step * s.step * s.step / 1000}
				edge := min(field.Quantile(values, 0.75)*par("half", 0.5), par("edgemax", 3))
				part.Each(func(index, _, _, _ int) {
					sp.voxels = append(sp.voxels, int32(index))
					sp.shares = append(sp.shares, field.Clamp(0.5+(e.Data[index]/edge-1)*par("soft", 1.5), 0, 1))
				})
				all = append(all, sp)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b spot) int { return cmp.Compare(b.strength, a.strength) })
	return all
}

// A finding is a connected abnormal region.
type finding struct {
	strength float64
	area     profile
	reason   string
}

func (s *survey) findings(spots []spot, axis axis) []finding {
	if len(spots) == 0 {
		return nil
	}
	weight, owner := field.NewImage(s.grid.Size), make([]int32, s.grid.Len())
	for n, sp := range spots {
		rel := float64(par("rel", 0.1))
		if sp.cue.specific {
			rel = float64(par("rels", 0.01))
		}
		bar := rel * spots[0].strength
		trust := float32(sp.strength * sp.strength / (sp.strength*sp.strength + bar*bar))
		for i, index := range sp.voxels {
			if w := trust * sp.shares[i]; w > 0 {
				weight.Data[index] = max(weight.Data[index], w)
				if owner[index] == 0 {
					owner[index] = int32(n + 1)
				}
			}
		}
	}
	if Debug != nil {
		Debug(s.grid, weight)
	}
	var found []finding
	for _, part := range weight.Between(0.02, 1).Components() {
		f, lead := finding{area: axis.newProfile()}, int32(math.MaxInt32)
		part.Each(func(index, i, j, k int) {
			lead = min(lead, owner[index])
			axis.add(f.area, s.grid.Affine.Apply(volume.Vec{float64(i), float64(j), float64(k)}), float64(weight.Data[index])*s.step*s.step*s.step)
		})
		f.area = f.area.smooth(float64(par("sm", 1.2)))
		sp := spots[lead-1]
		f.strength, f.reason = sp.strength, fmt.Sprintf("%s on %s %.2f", sp.cue.word, sp.sequence, sp.strength)
		found = append(found, f)
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.strength, a.strength) })
	return found
}
