package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/field"
)

// Tissue is compared with the other hemisphere at three scales: as it is, and
// blurred by about 3 and 6 mm. Blurs are in voxels of twice the survey's step.
const scales = 3

var (
	scaleBlur = [scales]float64{0, 0.75, 1.6}
	// neighbourhood is how widely the other side is consulted. The two sides'
	// sulci and ventricles match only roughly.
	neighbourhood = [scales]float64{1.25, 1.25, 1}
)

const (
	lowest  = -1  // contrast of the wrong sign is no evidence against a cue
	plain   = 0.5 // the least contrast of a voxel that is part of a spot
	outline = 2   // the least surprise of one
)

// A control is what the other hemisphere leads one to expect, at half the
// survey's resolution.
type control struct{ mean, precision field.Image }

// newControl takes healthy values and their squares, and returns the mean and the
// inverse standard deviation of their neighbourhood, each moved to the other side.
func newControl(values, squares field.Image, scale int, noise, texture float32) control {
	c := control{values.Blur(neighbourhood[scale]), squares.Blur(neighbourhood[scale])}
	for i, mean := range c.mean.Data {
		variance := field.Clamp(c.precision.Data[i]-float32(mean*mean), 0, math.MaxFloat32)
		c.precision.Data[i] = 1 / float32(math.Sqrt(float64(float32(noise*noise)+float32(texture*variance))))
	}
	c.mean.Flip()
	c.precision.Flip()
	return c
}

// surprise sets s.scratch to the number of standard deviations by which each
// voxel exceeds its control, at the scale where that is most, and returns the
// voxels where it is over outline. The caller clears them.
func (s *survey) surprise(v *view, c cue) field.Bits {
	own, healthy, squares := s.pool(v, c)
	fine := newControl(healthy, squares, 0, c.kind.noise[0], c.kind.texture)
	broad := broadSurprise(own, healthy, c.kind)
	belief := [deep + 1]float32{0, 1 - c.kind.rim, 1 - c.kind.rim/2, 1 - c.kind.rim/4, 1, 1}
	marked := field.NewBits(s.grid.Size)
	for _, r := range v.rows {
		half := own.Size[0] * (r.J/2 + own.Size[1]*(r.K/2))
		values := s.signal(v, c, r)
		for i := r.Start; i < r.End; i++ {
			index, n := r.Row+i, half+i/2
			if values[i] < plain {
				continue
			}
			t := (field.Clamp(values[i], lowest, c.kind.ceiling) - fine.mean.Data[n]) * fine.precision.Data[n]
			if broad.Data[n] > outline/2 {
				t = max(t, broad.At(float64(i)/2-0.25, float64(r.J)/2-0.25, float64(r.K)/2-0.25))
			}
			if t *= belief[s.depth[index]]; t > outline {
				s.scratch.Data[index] = t
				marked.Add(i, r.J, r.K)
			}
		}
	}
	return marked
}

// signal returns a run's contrast in the direction of a cue, indexed as its row
// is. It is good until the next call.
func (s *survey) signal(v *view, c cue, r field.Run) []float32 {
	row := v.contrast.Data[r.Row:][:len(s.line)]
	for i, value := range row[r.Start:r.End] {
		s.line[r.Start+i] = c.sign * value
	}
	// The falx, its sinuses and the pineal gland are bright, but lie within 4 mm
	// of the midline. A lesion there reaches farther to one side.
	if middle := len(row) / 2; c.kind == vascular && middle > 2 {
		beside := max(c.sign*row[middle-3], c.sign*row[middle+2])
		for i := middle - 2; i < middle+2; i++ {
			s.line[i] = min(s.line[i], beside)
		}
	}
	return s.line
}

// pool averages a cue's signal over blocks of eight voxels: as it is, and as it
// would be in health, with the squares of that.
func (s *survey) pool(v *view, c cue) (own, healthy, squares field.Image) {
	size := [3]int{s.grid.Size[0] / 2, s.grid.Size[1] / 2, s.grid.Size[2] / 2}
	own, healthy, squares = field.NewImage(size), field.NewImage(size), field.NewImage(size)
	outside, ceiling, normal := c.kind.outside, c.kind.ceiling, c.kind.normal
	for _, r := range v.rows {
		half := size[0] * (r.J/2 + size[1]*(r.K/2))
		for i, value := range s.signal(v, c, r)[r.Start:r.End] {
			value, n := field.Clamp(value, lowest, ceiling), half+(r.Start+i)/2
			own.Data[n] += value
			// Near the surface, artefacts and vessels are as bright as any disease,
			// and only their symmetry tells them from it.
			if value > normal && s.depth[r.Row+r.Start+i] == deep {
				value = normal
			}
			healthy.Data[n] += value - outside
			squares.Data[n] += float32(value*value) - float32(outside*outside)
		}
	}
	for n := range own.Data {
		own.Data[n] /= 8
		healthy.Data[n] = healthy.Data[n]/8 + outside
		squares.Data[n] = squares.Data[n]/8 + float32(outside*outside)
	}
	return own, healthy, squares
}

// broadSurprise returns the greatest surprise over the blurred scales.
func broadSurprise(own, healthy field.Image, k *kind) field.Image {
	most, squares := field.NewImage(own.Size), field.NewImage(own.Size)
	for scale := 1; scale < scales && k.noise[scale] > 0; scale++ {
		smooth := healthy.Blur(scaleBlur[scale])
		for i, v := range smooth.Data {
			squares.Data[i] = v * v
		}
		c := newControl(smooth, squares, scale, k.noise[scale], 1)
		for i, v := range own.BlurInto(smooth, scaleBlur[scale]).Data {
			if t := (v - c.mean.Data[i]) * c.precision.Data[i]; t > most.Data[i] {
				most.Data[i] = t
			}
		}
	}
	return most
}
