package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A survey is a grid in the head's own frame. It is centred on the mirror plane,
// so the voxel opposite another is found by counting its row from the other end.
type survey struct {
	brain  *anatomy.Brain
	grid   volume.Grid // every size is even
	step   float64     // mm: 2 for a human head
	inside field.Bits
	depth  []uint8 // 0 outside the brain, then 1 at its surface and so on to deep

	scratch field.Image // all zeros between uses
	line    []float32   // one row
}

const deep = 5 // over a centimetre from the surface

func newSurvey(brain *anatomy.Brain) *survey {
	s := &survey{brain: brain, step: 0.8 * brain.Grid.Affine[0][0]}
	axes, origin := [3]volume.Vec{brain.Right, brain.Front, brain.Up}, brain.Centre
	for a, axis := range axes {
		low, high := brain.Span(axis)
		low, high = low-axis.Dot(brain.Centre), high-axis.Dot(brain.Centre)
		if a == 0 {
			high = max(high, -low)
			low = -high
		}
		s.grid.Size[a] = 2 * int((high-low)/(2*s.step)+2)
		origin = origin.Add(axis.Scale((low + high - s.step*float64(s.grid.Size[a]-1)) / 2))
	}
	s.grid.Affine = volume.NewAffine(axes[0].Scale(s.step), axes[1].Scale(s.step), axes[2].Scale(s.step), origin)
	s.inside = brain.On(s.grid)
	s.depth = s.inside.Depth(1.2, 2.2, 3.2, 5.2)
	s.scratch, s.line = field.NewImage(s.grid.Size), make([]float32, s.grid.Size[0])
	return s
}

func (s *survey) millilitres(voxels int) float64 {
	return float64(voxels) * s.step * s.step * s.step / 1000
}

// opposite returns the index of a voxel's mirror image.
func (s *survey) opposite(index int) int {
	width := s.grid.Size[0]
	return index - 2*(index%width) + width - 1
}

// A view is one scan as the survey sees it.
type view struct {
	sequence volume.Sequence
	// contrast is how far each voxel lies above the brain round it, in robust
	// standard deviations of brain tissue. It fades to 0 beyond seen.
	contrast field.Image
	seen     field.Bits // the brain, where this scan shows it
	rows     []field.Run
	typical  []float32 // an even sample of contrast
}

// The scatter of brain tissue is held to a range, so that a smooth scan does not
// make trifles stand out, nor a scan with strong grey-white contrast hide disease.
const (
	leastScatter, mostScatter = 0.06, 0.15 // of the brain's level, for MRI
	leastScatterHU            = 3
)

// look returns a scan's view, and false if the scan shows none of the brain.
func (s *survey) look(scan *volume.Volume) (*view, bool) {
	im := anatomy.SampleWithin(scan, s.grid, s.inside)
	v := &view{sequence: scan.Sequence, seen: s.shown(im, scan.Sequence)}
	if v.rows = v.seen.Runs(); len(v.rows) == 0 {
		return nil, false
	}
	trend, level := im.Trend(v.seen), field.Quantile(im.Sample(v.seen, 2000), 0.5)
	relative := scan.Sequence != volume.CT && level > 0
	shade := make([]float32, im.Size[0])
	for _, r := range v.rows {
		trend.Row(shade[:r.End], r.J, r.K)
		values, out := im.Data[r.Row:][:r.End], s.scratch.Data[r.Row:][:r.End]
		for i := r.Start; i < r.End; i++ {
			if relative {
				out[i] = values[i]/field.Clamp(shade[i], level/3, 3*level) - 1
			} else {
				out[i] = values[i] - shade[i]
			}
		}
	}
	v.contrast = s.scratch.BlurInto(im, 0.5)
	clear(s.scratch.Data)
	_, scatter := field.MedianSpread(v.contrast.Sample(v.seen, 4000))
	if relative {
		scatter = field.Clamp(scatter, leastScatter, mostScatter)
	} else if scan.Sequence == volume.CT {
		scatter = max(scatter, leastScatterHU)
	}
	if !(scatter > 0) {
		return nil, false
	}
	v.contrast.Scale(1 / scatter)
	v.typical = v.contrast.Sample(v.seen, 4000)
	return v, true
}

// shown returns the brain without what a scan cannot say of it: what lies beyond
// the scan or its own skull-stripping, and on CT bone, calcium, air and their blur.
func (s *survey) shown(im field.Image, sequence volume.Sequence) field.Bits {
	seen := im.Select(-math.MaxFloat32, math.MaxFloat32)
	switch {
	case sequence == volume.CT:
		seen = seen.Minus(seen.Minus(im.Select(-30, 100)).Dilate(1.5))
	case s.brain.Stripped:
		seen = seen.Minus(im.Select(-math.SmallestNonzeroFloat32, 0).Dilate(1))
	}
	return seen.And(s.inside)
}
