package slicer

import (
	"cmp"
	"math"
	"slices"

	"github.com/scanbench/scanbench/internal/anomaly"
)

// A level is a position along the view's normal, and why it was chosen.
type level struct {
	position float64
	reason   string
}

type levelKey struct {
	strategy Strategy
	view     view
	count    int
}

// levels returns up to p.Count levels in order of position: fewer where the
// scans do not have that many slices.
func (s *Slicer) levels(p *plan) ([]level, error) {
	if p.Strategy == Mask {
		if _, err := s.maskBox(); err != nil {
			return nil, err
		}
	}
	return s.chosen.get(levelKey{p.Strategy, p.view, p.Count}, func() []level {
		levels := s.choose(p.Strategy, p.view, p.Count)
		if len(levels) < p.Count && p.Preset == "" {
			s.warn("%d levels were asked for, but the scans have only %d through the brain", p.Count, len(levels))
		}
		return slices.SortedFunc(slices.Values(levels), byPosition)
	}), nil
}

func (s *Slicer) choose(strategy Strategy, v view, count int) []level {
	brain := s.brainBox(v)
	low, high := brain.min[2], brain.max[2]
	fine, coarse := s.lattices(v, (high-low)/float64(count))
	switch strategy {
	case "": // MedGemma
		return everySlice(s.fieldOfView(v.axes()), fine, count)
	case Middle:
		const gapMM = 5
		gap := min(coarse.pitch*max(1, math.Round(gapMM/coarse.pitch)), (high-low)/float64(count))
		half := gap * float64(count) / 2
		return settle(spread((low+high)/2-half, (low+high)/2+half, count, "middle of the brain"), coarse, low, high)
	case Lesion:
		if levels := s.lesionLevels(v, count, fine, coarse); len(levels) > 0 {
			return cover(levels, count, fine, low, high)
		}
	case Mask:
		if levels := s.maskLevels(v, count, coarse); len(levels) > 0 {
			return cover(levels, count, coarse, low, high)
		}
	}
	// A whole gap is left at each end, where a slice would be mostly skull.
	inset := (high - low) / float64(count+1) / 2
	return settle(spread(low+inset, high-inset, count, "evenly spaced"), coarse, low, high)
}

// lesionLevels returns the levels that look abnormal, most telling first. Each
// is moved to a slice of the thickest scan if one is close, else of the finest.
func (s *Slicer) lesionLevels(v view, count int, fine, thick lattice) []level {
	const closeMM = 1 // too little to lose a lesion by
	brain, err := s.brain()
	if err != nil {
		s.warn("the brain was not found (%v), so the levels are evenly spaced", err)
		return nil
	}
	var levels []level
	for _, l := range anomaly.Levels(s.volumes(), brain, v.normal, count) {
		position := thick.nearest(l.Position)
		if math.Abs(position-l.Position) > closeMM {
			position = fine.nearest(l.Position)
		}
		if distance(levels, position) > fine.pitch/2 {
			levels = append(levels, level{position, l.Reason})
		}
	}
	return levels
}

// lattices returns where the slices of two scans lie: the finest, and the
// coarsest that has a slice every gap. A level on a scan's own slice shows it
// as acquired, while one between two slices blends them, which matters most
// where they are thick.
func (s *Slicer) lattices(v view, gap float64) (fine, coarse lattice) {
	var all []lattice
	for _, scan := range s.scans {
		l := latticeAlong(scan.Grid, v.normal)
		if !l.parallel() { // no level is better than its neighbour
			l.pitch = min(l.pitch, 1)
		}
		all = append(all, l)
	}
	slices.SortStableFunc(all, func(a, b lattice) int { return cmp.Compare(math.Round(a.pitch*100), math.Round(b.pitch*100)) })
	fine, coarse = all[0], all[0]
	for _, l := range all {
		if l.parallel() && l.pitch <= gap && (l.pitch > coarse.pitch+0.01 || !coarse.parallel()) {
			coarse = l
		}
	}
	return fine, coarse
}

// spread puts a level in the middle of each of count equal slabs.
func spread(low, high float64, count int, reason string) []level {
	levels := make([]level, count)
	for i := range levels {
		levels[i] = level{low + (high-low)*(float64(i)+0.5)/float64(count), reason}
	}
	return levels
}

// settle moves each level to the nearest slice that no earlier level has taken.
// A level that finds none close by, between low and high, is dropped.
func settle(levels []level, on lattice, low, high float64) []level {
	var settled []level
	for _, l := range levels {
		nearest := on.nearest(l.position)
		side := math.Copysign(on.pitch, l.position-nearest+1e-6)
		for i, position := range []float64{nearest, nearest + side, nearest - side} {
			if (i == 0 || position > low && position < high) && distance(settled, position) > on.pitch/2 {
				settled = append(settled, level{position, l.reason})
				break
			}
		}
	}
	return settled
}

// cover adds levels where the brain is furthest from those it has, up to count.
func cover(levels []level, count int, on lattice, low, high float64) []level {
	for len(levels) < count {
		best, widest := 0.0, on.pitch/2
		for _, candidate := range spread(low, high, 256, "") {
			position := on.nearest(candidate.position)
			// An end of the brain repels as a level's mirror image in it would.
			if gap := min(distance(levels, position), 2*(position-low), 2*(high-position)); gap > widest+1e-3 {
				best, widest = position, gap
			}
		}
		if widest == on.pitch/2 {
			break
		}
		levels = append(levels, level{best, "coverage"})
	}
	return levels
}

// distance returns how far position is from the closest level.
func distance(levels []level, position float64) float64 {
	closest := math.Inf(1)
	for _, l := range levels {
		closest = min(closest, math.Abs(l.position-position))
	}
	return closest
}

// everySlice follows Google's MedGemma 1.5 notebook: all n slices, or of more
// than count, those numbered round(i/count × (n−1)) for i from 1 to count.
func everySlice(all box, on lattice, count int) []level {
	first := on.nearest(all.min[2] + on.pitch/2)
	n := max(1, int(math.Round(all.size()[2]/on.pitch)))
	levels := make([]level, min(n, count))
	for i := range levels {
		index := float64(i)
		if n > count {
			index = math.RoundToEven(float64(i+1) / float64(count) * float64(n-1))
		}
		levels[i] = level{first + index*on.pitch, "evenly spaced over the scan"}
	}
	return levels
}
