package reader

import (
	"math"
	"slices"

	"github.com/scanbench/scanbench/volume"
)

// A brain is where the brain lies in one view.
type brain struct {
	area    region
	beneath plane   // mm below the brain's surface
	typical float32 // the median grey
	head    region

	// The midline passes through the centre, and leans from the vertical.
	centreX, centreY float64
	sin, cos         float64
}

// findBrain strips the skull as a morphologist would: it thins everything of
// the brain's own grey until the scalp has parted from it, keeps the pieces that
// lie deep in the head, and lets them grow back. It returns nil if there are none.
func findBrain(v *view) *brain {
	const (
		background = 0.07
		thinMM     = 4
		leastMM2   = 1500
		saturated  = 0.97
	)
	mm := v.place.mm()
	parts := v.components(background) // the letters at the edges are small parts
	if len(parts) == 0 {
		return nil
	}
	head := v.fill(parts[0])
	inHead := v.shape(head).depth(mm)
	deepest := inHead.peak(head)
	grey := v.median(inHead.above(0.4 * deepest))
	tissue := v.where(func(i int) bool {
		return v.pix[i] > 0.62*grey && inHead.pix[i] > 0 && (v.pix[i] < saturated || v.sequence != volume.CT)
	})
	var cores region
	for _, piece := range tissue.depth(mm).components(thinMM) {
		if inHead.peak(piece) > 0.45*deepest && len(piece) > len(cores)/12 {
			cores = append(cores, piece...)
		}
	}
	solid := v.shape(v.fill(cores))
	distance := v.where(func(i int) bool { return solid.pix[i] == 0 }).depth(mm)
	grown := v.where(func(i int) bool {
		return solid.pix[i] > 0 || distance.pix[i] <= thinMM && tissue.pix[i] > 0 && inHead.pix[i] > mm
	})
	b := &brain{area: v.fill(grown.above(0)), head: head}
	if float32(len(b.area))*mm*mm < leastMM2 || len(cores) == 0 || grey < background {
		return nil
	}
	b.beneath, b.typical = v.shape(b.area).depth(mm), v.median(b.area)
	b.findMidline(v)
	return b
}

// findMidline takes the line about which the head's outline best folds onto itself.
func (b *brain) findMidline(v *view) {
	const reach, step = 16, 2 // degrees
	b.centreX, b.centreY = v.centre(b.head)
	inHead := v.shape(b.head)
	outline := slices.DeleteFunc(slices.Clone(b.head), func(i int) bool {
		return inHead.pix[i-1]+inHead.pix[i+1]+inHead.pix[i-v.width]+inHead.pix[i+v.width] == 4
	})
	soft := inHead.smooth().smooth()
	best, least := 0.0, math.Inf(1)
	for degrees := -reach; degrees <= reach; degrees += step {
		angle := float64(degrees) * math.Pi / 180
		b.sin, b.cos = math.Sincos(angle)
		misfit := 0.02 * math.Abs(angle) * float64(len(outline)) // a round head is taken to be upright
		for _, i := range outline {
			misfit += math.Abs(float64(soft.pix[i] - soft.pix[b.mirror(v.plane, i)]))
		}
		if misfit < least {
			best, least = angle, misfit
		}
	}
	b.sin, b.cos = math.Sincos(best)
}

// lateral returns how many pixels a point lies from the midline, towards the image's right.
func (b *brain) lateral(x, y float64) float64 { return (x-b.centreX)*b.cos + (y-b.centreY)*b.sin }

// mirror returns the pixel opposite i, or the nearest that is two pixels within the frame.
func (b *brain) mirror(p plane, i int) int {
	x, y := float64(i%p.width), float64(i/p.width)
	twice := 2 * b.lateral(x, y)
	return max(2, min(int(y-twice*b.sin+0.5), p.height-3))*p.width + max(2, min(int(x-twice*b.cos+0.5), p.width-3))
}

// guessSequence names an unlabelled view from its skull, its fluid and its white matter.
func guessSequence(v *view) volume.Sequence {
	share := func(r region, low, high float32) float32 {
		count := 0
		for _, i := range r {
			if low <= v.pix[i] && v.pix[i] <= high {
				count++
			}
		}
		return float32(count) / float32(max(len(r), 1))
	}
	outside := slices.DeleteFunc(slices.Clone(v.head), func(i int) bool { return v.beneath.pix[i] > 0 })
	cortex := slices.DeleteFunc(slices.Clone(v.area), func(i int) bool { return v.beneath.pix[i] > 8 || v.pix[i] < 0.7*v.typical })
	inner := slices.DeleteFunc(slices.Clone(v.area), func(i int) bool { return v.beneath.pix[i] < 16 || v.pix[i] < 0.7*v.typical })
	switch {
	case share(v.head, 0.985, 1) > 0.1 && share(outside, 0.985, 1) > 0.25:
		return volume.CT
	case share(v.area, 1.55*v.typical, 1) > 1.5*share(v.area, 0, 0.6*v.typical) && share(v.area, 1.55*v.typical, 1) > 0.04:
		return volume.T2
	case v.median(inner) > 1.04*v.median(cortex):
		return volume.T1
	}
	return volume.FLAIR
}
