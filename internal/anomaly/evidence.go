package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/field"
)

// A control is what the other hemisphere leads one to expect, at half the
// survey's resolution.
type control struct{ mean, precision field.Image }

func newControl(mean, square field.Image, floor, k float32) control {
	sigma := float64(par("cs", 1.25))
	mean, square = mean.Blur(sigma), square.Blur(sigma)
	c := control{field.NewImage(mean.Size), field.NewImage(mean.Size)}
	width := mean.Size[0]
	for row := 0; row < len(mean.Data); row += width {
		for i := range width {
			m := mean.Data[row+i]
			variance := max(0, square.Data[row+i]-m*m)
			c.mean.Data[row+width-1-i] = m
			c.precision.Data[row+width-1-i] = 1 / float32(math.Sqrt(float64(floor*floor+k*variance)))
		}
	}
	return c
}

func squared(im field.Image) field.Image {
	out := field.NewImage(im.Size)
	for i, v := range im.Data {
		out.Data[i] = v * v
	}
	return out
}

// surprise returns, for each voxel, by how many standard deviations it exceeds what is expected.
func (s *survey) surprise(contrast field.Image, seen field.Mask, c cue) (e, t field.Image) {
	ceiling, limit, outside := par("cap", 6), par("cap", 6), par("out", 1.5)
	if c.specific {
		limit, outside = par("lim", 1.5), par("outs", 1)
	}
	dd := uint8(par("dd", 6))
	low := -par("low", 1)
	e, normal := field.NewImage(contrast.Size), field.NewImage(contrast.Size)
	for i, v := range contrast.Data {
		if seen.Data[i] {
			e.Data[i] = field.Clamp(c.sign*v, low, ceiling)
			normal.Data[i] = e.Data[i]
			if s.depth[i] >= dd {
				normal.Data[i] = field.Clamp(c.sign*v, low, limit)
			}
		} else {
			normal.Data[i] = outside
		}
	}
	f0 := par("f0", 0.8)
	if c.specific {
		f0 = par("f0s", 0.6)
	}
	half := normal.Halve()
	fine := newControl(half, squared(normal).Halve(), f0, par("fk", 1))
	sig := float64(par("gs", 0.75))
	smooth := half.Blur(sig)
	coarse := newControl(smooth, squared(smooth), par("g0", 0.4), par("gk", 1))
	broad := e.Halve().Blur(sig)
	for i, v := range broad.Data {
		broad.Data[i] = (v - coarse.mean.Data[i]) * coarse.precision.Data[i]
	}
	t = field.NewImage(e.Size)
	rim := [deep + 1]float32{0, par("r1", 0.4), par("r2", 0.7), par("r3", 0.9), 1, 1, 1, 1}
	if c.specific {
		rim = [deep + 1]float32{0, par("s1", 0.6), par("s2", 0.8), par("s3", 0.9), 1, 1, 1, 1}
	}
	emin, gate := par("emin", 0.5), par("gate", 2)
	seen.Each(func(index, i, j, k int) {
		v := e.Data[index]
		if v < emin {
			return
		}
		x, y, z := float64(i)/2-0.25, float64(j)/2-0.25, float64(k)/2-0.25
		own := (v - fine.mean.At(x, y, z)) * fine.precision.At(x, y, z)
		t.Data[index] = rim[s.depth[index]] * max(own, min(broad.At(x, y, z), gate*v))
	})
	return e, t
}
