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

// coarse holds images at half the survey's resolution, which every cue reuses.
type coarse struct {
	own              field.Image // a cue's signal
	healthy, squares field.Image // the same as it would be in health, and its squares
	smooth           field.Image
	// The control, for the voxel opposite: the mean and the mean square of the
	// healthy values round each voxel.
	mean, square field.Image
	broad        field.Image // the greatest surprise over the blurred scales
}

func newCoarse(full [3]int) coarse {
	next := func() field.Image { return field.NewImage([3]int{full[0] / 2, full[1] / 2, full[2] / 2}) }
	return coarse{next(), next(), next(), next(), next(), next(), next()}
}

// deviations returns how many standard deviations a value lies above the control
// at an index, or 0 if that is surely less than one.
func (c *coarse) deviations(value float32, index int, noise, texture float32) float32 {
	mean := c.mean.Data[index]
	if value-mean <= noise {
		return 0
	}
	variance := field.Clamp(c.square.Data[index]-float32(mean*mean), 0, math.MaxFloat32)
	return (value - mean) / float32(math.Sqrt(float64(float32(noise*noise)+float32(texture*variance))))
}

// surprise sets s.scratch to the number of standard deviations by which each
// voxel exceeds its control, at the scale where that is most, and returns the
// voxels where it is over outline. The caller clears them.
func (s *survey) surprise(v *view, c cue) field.Bits {
	k := c.kind
	s.pool(v, c)
	s.compareBlurred(k)
	s.healthy.BlurInto(s.mean, neighbourhood[0])
	s.squares.BlurInto(s.square, neighbourhood[0])
	belief := [deep + 1]float32{0, 1 - k.rim, 1 - k.rim/2, 1 - k.rim/4, 1, 1}
	marked, size := field.NewBits(s.grid.Size), s.own.Size
	for _, r := range v.rows {
		half := size[0] * (r.J/2 + size[1]*(r.K/2))
		for n, value := range s.signal(v, c, r)[r.Start:r.End] {
			if value < plain {
				continue
			}
			i := r.Start + n
			t := s.deviations(value, half+size[0]-1-i/2, k.noise[0], k.texture)
			if s.broad.Data[half+i/2] > outline/2 {
				t = max(t, s.broad.At(float64(i)/2-0.25, float64(r.J)/2-0.25, float64(r.K)/2-0.25))
			}
			t *= belief[s.depth[r.Row+i]]
			if t > outline {
				s.scratch.Data[r.Row+i] = t
				marked.Add(i, r.J, r.K)
			}
		}
	}
	return marked
}

// signal returns a run's contrast in the direction of a cue, from lowest to the
// cue's ceiling, and indexed as its row is. It is good until the next call.
func (s *survey) signal(v *view, c cue, r field.Run) []float32 {
	row := v.contrast.Data[r.Row:][:len(s.line)]
	field.Rescale(s.line[r.Start:], row[r.Start:r.End], 0, c.sign, lowest, c.kind.ceiling)
	// The falx, its sinuses and the pineal gland are bright, but lie within 4 mm
	// of the midline. A lesion there reaches farther to one side.
	middle := len(row) / 2
	if c.kind == vascular && middle > 2 {
		offMidline := max(c.sign*row[middle-3], c.sign*row[middle+2], lowest)
		for i := middle - 2; i < middle+2; i++ {
			s.line[i] = min(s.line[i], offMidline)
		}
	}
	return s.line
}

// pool averages a cue's signal over blocks of eight voxels: as it is, and as it
// would be in health, with the squares of that.
func (s *survey) pool(v *view, c cue) {
	clear(s.own.Data)
	clear(s.healthy.Data)
	clear(s.squares.Data)
	size, outside, normal := s.own.Size, c.kind.outside, c.kind.normal
	for _, r := range v.rows {
		half := size[0] * (r.J/2 + size[1]*(r.K/2))
		own, healthy, squares := s.own.Data[half:], s.healthy.Data[half:], s.squares.Data[half:]
		for n, value := range s.signal(v, c, r)[r.Start:r.End] {
			i := r.Start + n
			own[i>>1] += value
			switch {
			case value <= normal:
			case c.kind != asymmetric && v.thick.Has(i, r.J, r.K):
				value = plain // or a mass on the midline would be its own control
			case s.depth[r.Row+i] == deep:
				// Nearer the surface, artefacts and vessels are as bright as any
				// disease, and only their symmetry tells them from it.
				value = normal
			}
			healthy[i>>1] += value - outside
			squares[i>>1] += float32(value*value) - float32(outside*outside)
		}
	}
	s.own.Scale(1.0 / 8)
	for n, sum := range s.healthy.Data {
		s.healthy.Data[n] = float32(sum/8) + outside
		s.squares.Data[n] = float32(s.squares.Data[n]/8) + float32(outside*outside)
	}
}

// compareBlurred sets c.broad.
func (c *coarse) compareBlurred(k *kind) {
	clear(c.broad.Data)
	width := c.own.Size[0]
	for scale := 1; scale < scales && k.noise[scale] > 0; scale++ {
		c.healthy.BlurInto(c.smooth, scaleBlur[scale]).BlurInto(c.mean, neighbourhood[scale])
		for i, v := range c.smooth.Data {
			c.smooth.Data[i] = v * v
		}
		c.smooth.BlurInto(c.square, neighbourhood[scale])
		c.own.BlurInto(c.smooth, scaleBlur[scale])
		for row := 0; row < len(c.broad.Data); row += width {
			for i, v := range c.smooth.Data[row:][:width] {
				t := c.deviations(v, row+width-1-i, k.noise[scale], 1)
				if t > c.broad.Data[row+i] {
					c.broad.Data[row+i] = t
				}
			}
		}
	}
}
