package anomaly

import (
	"cmp"
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A finding is a connected abnormal region, on however many sequences it shows.
type finding struct {
	strength float64 // of its strongest spot
	reason   string
	area     profile // mm², weighed by belief
}

// Strengths that matter.
const (
	trace   = 0.03 // below it a spot is noise
	notable = 0.15 // the strongest spots of normal heads reach about this
	bulky   = 2    // a mass, which may have a core that looks different
)

// A chart joins spots into one map of the lesion.
type chart struct {
	weight field.Image // the share of each voxel that is believed to be lesion
	owner  []uint16    // 1 + the rank of the strongest spot that marks the voxel
}

// maxSpots is far more than levels can show, and fits chart.owner.
const maxSpots = 2000

func (c chart) mark(index, rank int, weight float32) {
	if weight > c.weight.Data[index] {
		c.weight.Data[index] = weight
		c.owner[index] = cmp.Or(c.owner[index], uint16(rank+1))
	}
}

// findings joins the spots, which are sorted, and returns the strongest first.
func (s *survey) findings(spots []spot, a axis) []finding {
	if len(spots) == 0 {
		return nil
	}
	spots = spots[:min(len(spots), maxSpots)]
	c := s.newChart(spots)
	if spots[0].strength > bulky {
		c.fillCores(spots)
	}
	var found []finding
	for _, part := range c.weight.Between(0.02, 1).Components() {
		area, lead := a.newProfile(), len(spots)
		part.Each(func(index, i, j, k int) {
			lead = min(lead, int(c.owner[index]))
			at := s.grid.Affine.Apply(volume.Vec{float64(i), float64(j), float64(k)})
			a.add(area, at, float64(c.weight.Data[index])*s.step*s.step*s.step)
		})
		// The blur hides the gaps between the survey's layers.
		found = append(found, finding{spots[lead-1].strength, spots[lead-1].reason, area.smooth(0.6 * s.step / a.step)})
	}
	slices.SortStableFunc(found, func(a, b finding) int { return cmp.Compare(b.strength, a.strength) })
	return found
}

// newChart believes each spot by its strength beside the strongest.
func (s *survey) newChart(spots []spot) chart {
	c := chart{s.scratch, make([]uint16, s.grid.Len())}
	// A fresh infarct matters more than the old white-matter damage round it.
	old := 1.0
	if i := slices.IndexFunc(spots, func(sp spot) bool { return sp.sequence == volume.DWI }); i >= 0 {
		old = 1 - 0.7*credence(spots[i].strength)
	}
	for rank, sp := range spots {
		doubt := sp.kind.rival * spots[0].strength / sp.strength
		belief := 1 / (1 + doubt*doubt)
		if sp.sequence != volume.DWI {
			belief *= old
		}
		for i, index := range sp.voxels {
			// Opposite a bright lesion, normal brain seems dark by comparison.
			if across := s.opposite(index); sp.kind != asymmetric || c.weight.Data[across] < 0.5 || int(c.owner[across]) > rank {
				c.mark(index, rank, float32(belief)*sp.shares[i])
			}
		}
	}
	return c
}

// credence rises from 0 to 1 with a strength, and is a half at notable.
func credence(strength float64) float64 {
	return strength * strength / (strength*strength + notable*notable)
}

// fillCores adds the cyst or necrosis that a mass is wrapped round: weaker spots
// within its hollows, and whatever it encloses in a slice.
func (c chart) fillCores(spots []spot) {
	sure := c.weight.Between(0.4, 1)
	hull := sure.Close(6)
	for rank, sp := range spots {
		if sp.kind == specific || sp.strength < 0.005*spots[0].strength {
			continue
		}
		for i, index := range sp.voxels {
			if hull.Data[index] && sp.shares[i] > 0.5 {
				sure.Data[index] = true
				c.mark(index, rank, sp.shares[i])
			}
		}
	}
	ring := sure.Close(1.5)
	ring.FillSlices().Minus(ring).Dilate(1).Each(func(index, _, _, _ int) { c.mark(index, len(spots)-1, 0.8) })
}
