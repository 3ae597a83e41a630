package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A view is one scan as the survey sees it.
type view struct {
	sequence volume.Sequence
	// contrast is how far each voxel lies above the brain round it, in robust
	// standard deviations of brain tissue. It fades to 0 beyond rows.
	contrast field.Image
	rows     []field.Run // the brain, where this scan shows it
	typical  []float32   // an even sample of contrast
	// thick holds what is glaringly bright and a centimetre across, as nothing
	// healthy is. It is empty for sequences on which that does not hold.
	thick field.Bits
}

// Shares of the brain's level on MRI, and Hounsfield units on CT.
const (
	// The scatter of brain tissue is held to a range, so that a smooth scan does not
	// make trifles stand out, nor a scan with strong grey-white contrast hide disease.
	leastScatter, mostScatter = 0.06, 0.15
	leastScatterHU            = 3
	glaring, glaringHU        = 0.4, 15
	darkAsFluid               = -0.35
)

// look returns a scan's view, which lives in im, or nil if the scan shows none
// of the brain.
func (s *survey) look(scan *volume.Volume, im field.Image) *view {
	anatomy.SampleWithin(im, scan, s.grid, s.runs)
	seen := s.shown(im, scan.Sequence)
	v := &view{sequence: scan.Sequence, rows: seen.Runs(), thick: field.NewBits(im.Size)}
	if len(v.rows) == 0 {
		return nil
	}
	relative := s.flatten(im, v, seen)
	v.contrast = s.scratch.BlurInto(im, 0.5)
	clear(s.scratch.Data)
	_, scatter := field.MedianSpread(v.contrast.Sample(seen, 4000))
	switch {
	case scan.Sequence == volume.CT:
		scatter, v.thick = max(scatter, leastScatterHU), thickerThanVessels(v.contrast, glaringHU)
	case relative:
		scatter = field.Clamp(scatter, leastScatter, mostScatter)
		if scan.Sequence == volume.T1c || scan.Sequence == volume.FLAIR {
			v.thick = thickerThanVessels(v.contrast, glaring)
		}
		if scan.Sequence == volume.FLAIR {
			s.fluid = v.contrast.Select(-math.MaxFloat32, darkAsFluid)
		}
	}
	if !(scatter > 0) {
		return nil
	}
	v.contrast.Scale(1 / scatter)
	v.typical = v.contrast.Sample(seen, 4000)
	return v
}

// flatten sets s.scratch to im without its shading, and reports whether the
// result is a share of the brain's level and not a difference from it.
func (s *survey) flatten(im field.Image, v *view, seen field.Bits) (relative bool) {
	fit := im.Trend
	if v.sequence == volume.CT {
		fit = im.EvenTrend // no coil shades one side, and a large infarct must not seem to
	}
	trend, level := fit(seen), field.Quantile(im.Sample(seen, 2000), 0.5)
	relative = v.sequence != volume.CT && level > 0
	low, high := level/3, 3*level
	for _, r := range v.rows {
		shade := s.line[:r.End-r.Start]
		trend.Along(shade, r)
		values, out := im.Data[r.Row+r.Start:][:len(shade)], s.scratch.Data[r.Row+r.Start:][:len(shade)]
		for i, expected := range shade {
			if relative {
				out[i] = values[i]/field.Clamp(expected, low, high) - 1
			} else {
				out[i] = values[i] - expected
			}
		}
	}
	return relative
}

func thickerThanVessels(im field.Image, above float32) field.Bits {
	const radius = 2.3 // voxels
	cores := im.Select(above, math.MaxFloat32).Erode(radius)
	if cores.Count() == 0 {
		return cores
	}
	return cores.Dilate(radius + 1)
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
