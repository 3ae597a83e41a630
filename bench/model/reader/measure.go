package reader

import (
	"cmp"
	"math"
	"slices"

	"github.com/scanbench/scanbench/volume"
)

// A section is a lesion as it appears at one level, in all sequences together.
type section struct {
	views []*view // of that level
	area  region
	spots []spot
}

// measure returns what the views show.
func measure(views []*view) findings {
	if len(views) == 0 {
		return findings{}
	}
	var sections []section
	var done []place
	for _, v := range views {
		if !slices.Contains(done, v.place) {
			done = append(done, v.place)
			level := slices.DeleteFunc(slices.Clone(views), func(o *view) bool { return o.place != v.place })
			sections = append(sections, findSections(level)...)
		}
	}
	f := newFindings("the images")
	if len(sections) == 0 {
		return f
	}
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(b.weight(), a.weight()) })
	main := sections[0]
	f.side, f.region, f.sizeMM = main.side(), main.region(views), main.diameter()
	for n, s := range sections {
		if s.weight() < main.weight()/40 { // a speck beside something large is more often noise than not
			break
		}
		if !slices.ContainsFunc(sections[:n], s.continues) {
			f.count++
			f.bothSides = f.bothSides || s.side() != f.side
		}
		if n == 0 || s.continues(main) || s.has(volume.T1c, bright) {
			s.noteSigns(&f)
		}
	}
	main.noteSignal(&f)
	main.notePosition(&f)
	return f
}

func findSections(level []*view) []section {
	hasFLAIR := slices.ContainsFunc(level, func(v *view) bool { return v.sequence == volume.FLAIR })
	var spots []spot
	union := level[0].blank()
	for _, v := range level {
		for _, d := range detectors {
			if d.sequence == v.sequence && (!d.fallback || !hasFLAIR) {
				spots = append(spots, d.find(v)...)
			}
		}
	}
	for _, s := range spots {
		union.set(s.area)
	}
	var sections []section
	for _, area := range union.components(0) {
		own := slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return !slices.Contains(area, s.area[0]) })
		sections = append(sections, section{level, area, own})
	}
	return sections
}

// weight is the area of all its spots in mm², by how far each is trusted.
func (s section) weight() float64 {
	var weight float64
	for _, spot := range s.spots {
		weight += spot.weight * float64(len(spot.area))
	}
	return weight * s.mm() * s.mm()
}

func (s section) mm() float64 { return float64(s.views[0].place.mm()) }

// continues reports whether s is likely to be other, cut at another level.
func (s section) continues(other section) bool {
	a, b := s.views[0].place, other.views[0].place
	if a.level = b.level; a != b {
		return false
	}
	x, y := s.views[0].centre(s.area)
	otherX, otherY := s.views[0].centre(other.area)
	reach := other.diameter()/2 + 3
	if reach > 15 { // something large: its oedema breaks into islands
		reach += 8
	}
	return math.Hypot(x-otherX, y-otherY)*s.mm() < reach
}

// diameter returns the greatest of the widths in four directions, in mm.
func (s section) diameter() float64 {
	var widest float64
	width := s.views[0].width
	for _, angle := range []float64{0, 0.25, 0.5, 0.75} {
		sin, cos := math.Sincos(angle * math.Pi)
		low, high := math.Inf(1), math.Inf(-1)
		for _, i := range s.area {
			along := float64(i%width)*cos + float64(i/width)*sin
			low, high = min(low, along), max(high, along)
		}
		widest = max(widest, high-low+1)
	}
	return widest * s.mm()
}

// found returns the pixels that the detectors for a sequence and direction marked.
func (s section) found(sequence volume.Sequence, direction float32) (area region) {
	for _, spot := range s.spots {
		if spot.sequence == sequence && spot.direction == direction {
			area = append(area, spot.area...)
		}
	}
	return area
}

func (s section) has(sequence volume.Sequence, direction float32) bool {
	return len(s.found(sequence, direction)) > 0
}

// core returns the lesion proper, without the oedema round it.
func (s section) core() region {
	for _, area := range []region{
		s.found(volume.T1c, bright), s.found(volume.T1, bright), s.found(volume.CT, bright),
		s.found(volume.DWI, bright), s.found(volume.T2, dark), s.found(volume.ADC, dark),
	} {
		if len(area) > 0 {
			return area
		}
	}
	return s.area
}

func (s section) noteSigns(f *findings) {
	shown := func(sequence volume.Sequence) bool {
		return slices.ContainsFunc(s.views, func(v *view) bool { return v.sequence == sequence })
	}
	if shown(volume.T1c) {
		// What is bright before contrast has not enhanced.
		enhanced := len(s.found(volume.T1c, bright)) > 2*len(s.found(volume.T1, bright))
		f.signs[enhances] = f.signs[enhances] || enhanced
		if enhanced && slices.ContainsFunc(s.spots, func(p spot) bool { return p.sequence == volume.T1c && p.hollow > 0.12 }) {
			f.signs[ring] = true
		}
	}
	if core := s.core(); !s.has(volume.DWI, bright) && len(s.area) > len(core)*3/2 && float64(len(s.area)-len(core))*s.mm()*s.mm() > 120 {
		f.signs[oedema] = true
	}
}

func (s section) noteSignal(f *findings) {
	const noticeable = 0.13
	core := s.core()
	ratios := map[volume.Sequence]float32{}
	for _, v := range s.views {
		ratio := v.median(core) / v.typical
		ratios[v.sequence], f.signal[v.sequence] = ratio, similar
		if ratio > 1+noticeable && (v.sequence != volume.T1 && v.sequence != volume.CT || s.has(v.sequence, bright)) {
			f.signal[v.sequence] = bright
		} else if ratio < 1-noticeable {
			f.signal[v.sequence] = dark
		}
	}
	if signal, shown := f.signal[volume.DWI]; shown { // bright on both is T2 shining through
		f.signs[restricts] = signal == bright && f.signal[volume.ADC] != bright
	}
	if t1, shown := ratios[volume.T1]; shown && t1 < 0.45 && !f.signs[enhances] || ratios[volume.T2] > 2.1 && f.signal[volume.FLAIR] != bright {
		f.signs[cavity] = true
	}
}

// notePosition judges by depth alone: the ventricles lie far beneath the surface.
func (s section) notePosition(f *findings) {
	beneath := s.views[0].beneath
	core := s.core()
	shallowest := slices.MinFunc(core, func(a, b int) int { return cmp.Compare(beneath.pix[a], beneath.pix[b]) })
	f.signs[cortical] = beneath.pix[shallowest] < 7
	f.signs[periventricular] = beneath.peak(core) > 30 && f.region != deepGrey && !f.signs[cortical]
}

// side follows the radiological convention: the patient's left is on the image's right.
func (s section) side() string {
	v := s.views[0]
	switch {
	case v.place.orientation == "sagittal":
		return v.sideways
	case v.lateral(v.centre(s.area)) > 0:
		return left
	}
	return right
}

// region names the lobe from the place in an axial picture, and from whether
// the level is low or high in the head. It is rough.
func (s section) region(views []*view) string {
	v := s.views[0]
	if v.place.orientation != "axial" {
		return ""
	}
	x, y := v.centre(s.core())
	aside, behind := math.Abs(v.lateral(x, y))*s.mm(), (y-v.centreY)*s.mm()
	widest := slices.MaxFunc(views, func(a, b *view) int { return len(a.area) - len(b.area) })
	share := float64(len(v.area)) / float64(len(widest.area))
	low := v.place.level < widest.place.level
	high := v.place.level > widest.place.level && share < 0.93
	switch {
	case low && share < 0.8 && behind > 15:
		return cerebellum
	case !high && aside < 32 && behind > -28 && behind < 16:
		return deepGrey
	case !high && behind > 48:
		return occipitalLobe
	case low && behind > -35 || !high && aside > 38 && behind > -10 && behind < 30:
		return temporalLobe
	case behind > 10:
		return parietalLobe
	}
	return frontalLobe
}
