package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

var P = map[string]float32{}

func par(name string, def float32) float32 {
	if v, ok := P[name]; ok {
		return v
	}
	return def
}

// A survey is a grid in the head's own frame. It is centred on the mirror plane,
// so the voxel opposite another is found by counting its row from the other end.
type survey struct {
	grid   volume.Grid // every size is even
	step   float64     // mm
	inside field.Mask
	depth  []uint8 // voxels from the outside, up to deep
}

const deep = 7

func newSurvey(brain *anatomy.Brain) *survey {
	s := &survey{step: 0.8 * brain.Grid.Affine[0][0]}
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
	s.inside = brain.MaskOn(s.grid)
	s.depth = make([]uint8, s.grid.Len())
	layer := s.inside
	for d := range deep {
		layer.Each(func(index, _, _, _ int) { s.depth[index]++ })
		layer = s.inside.Erode(float64(d) + 1.2)
	}
	return s
}

// contrast returns how far each voxel of a scan lies above the brain round it,
// in robust standard deviations of brain tissue, and the voxels that have a value.
func (s *survey) contrast(scan *volume.Volume, stripped bool) (field.Image, field.Mask) {
	im := anatomy.Sample(scan, s.grid)
	seen := im.Between(-math.MaxFloat32, math.MaxFloat32)
	if stripped {
		seen = seen.Minus(im.Between(-math.SmallestNonzeroFloat32, 0).Dilate(1))
	}
	if scan.Sequence == volume.CT {
		seen = seen.Minus(im.Between(-30, 100).Not().And(seen).Dilate(1.5))
	}
	seen = seen.And(s.inside)
	trend := im.Trend(seen)
	level := field.Quantile(im.Sample(seen, 2000), 0.5)
	relative := scan.Sequence != volume.CT && level > 0
	shade := make([]float32, im.Size[0])
	for row := range im.Size[1] * im.Size[2] {
		trend.Row(shade, row%im.Size[1], row/im.Size[1])
		line, valid := im.Data[row*len(shade):][:len(shade)], seen.Data[row*len(shade):][:len(shade)]
		for i, v := range line {
			switch {
			case !valid[i]:
				line[i] = 0
			case relative:
				line[i] = v/field.Clamp(shade[i], level/3, 3*level) - 1
			default:
				line[i] = v - shade[i]
			}
		}
	}
	im = im.Blur(float64(par("blur", 0.5)))
	_, spread := field.MedianSpread(im.Sample(seen, 4000))
	if relative {
		spread = field.Clamp(spread, par("minsp", 0.06), par("maxsp", 0.2))
	} else {
		spread = max(spread, 3)
	}
	for i := range im.Data {
		im.Data[i] /= spread
	}
	return im, seen
}
