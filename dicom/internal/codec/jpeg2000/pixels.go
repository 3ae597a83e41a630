package jpeg2000

import "math"

// full returns the resolution that is the whole component.
func (c *tileComponent) full() *resolution { return &c.resolutions[c.levels] }

// toRGB undoes the colour transform of the first three components (annex G).
func (d *decoder) toRGB() error {
	a, b, c := &d.components[0], &d.components[1], &d.components[2]
	if d.sampling[0] != d.sampling[1] || d.sampling[0] != d.sampling[2] ||
		a.reversible != b.reversible || a.reversible != c.reversible {
		return corrupt("a colour transform of unlike components")
	}
	if a.reversible {
		inverseRCT(a.ints.at(a.full()), b.ints.at(b.full()), c.ints.at(c.full()))
	} else {
		inverseICT(a.floats.at(a.full()), b.floats.at(b.full()), c.floats.at(c.full()))
	}
	return nil
}

// inverseRCT is the reversible transform (G.2.2), in place.
func inverseRCT(y, cb, cr []int32) {
	for i := range y {
		green := y[i] - (cb[i]+cr[i])>>2
		y[i], cb[i], cr[i] = cr[i]+green, green, cb[i]+green
	}
}

// inverseICT is the irreversible transform (G.3.2), in place. The conversions
// forbid fused multiply-adds.
func inverseICT(y, cb, cr []float32) {
	for i, luma := range y {
		y[i], cb[i], cr[i] = luma+float32(1.402*cr[i]),
			luma-float32(0.34413*cb[i])-float32(0.71414*cr[i]),
			luma+float32(1.772*cb[i])
	}
}

// store writes one component of the tile into the frame, rounded, clipped to
// its range, and shifted up if unsigned (G.1.2).
func (d *decoder) store(dst []uint16, index int) {
	c := &d.components[index]
	limit := int32(1) << (d.info.Precision - 1)
	shift := limit
	if d.info.Signed {
		shift = 0
	}
	var samples []int32
	if c.reversible {
		samples = c.ints.at(c.full())
	} else {
		c.ints.samples = zeroed(c.ints.samples, c.bounds.area())
		samples = c.ints.samples
		for i, v := range c.floats.at(c.full()) {
			samples[i] = round(v)
		}
	}
	for i, v := range samples {
		samples[i] = max(-limit, min(v, limit-1)) + shift
	}
	if d.sampling[index] != (point{1, 1}) {
		d.replicate(dst, samples, index)
		return
	}
	width, components := c.bounds.width(), len(d.sampling)
	for y := range c.bounds.height() {
		out := dst[d.pixel(c.bounds.x0, c.bounds.y0+y)+index:]
		for x, v := range samples[y*width:][:width] {
			out[x*components] = uint16(v)
		}
	}
}

// round returns the nearest integer, or the even one of two, for magnitudes
// below 1<<22. Adding the bias leaves that integer in the low bits of a float.
func round(v float32) int32 {
	const bias = 3 << 22
	return int32(math.Float32bits(v+bias) - math.Float32bits(bias))
}

// pixel returns where a point of the reference grid begins in the frame.
func (s *codestream) pixel(x, y int) int {
	return ((y-s.image.y0)*s.image.width() + x - s.image.x0) * len(s.sampling)
}

// replicate gives each sample of a subsampled component to the pixels from its
// own up to the next sample's. The first row and column also take any before.
func (d *decoder) replicate(dst []uint16, samples []int32, index int) {
	bounds, step := d.components[index].bounds, d.sampling[index]
	whole := d.image.divide(step)
	for i, v := range samples {
		x, y := bounds.x0+i%bounds.width(), bounds.y0+i/bounds.width()
		pixels := rect{x * step.x, y * step.y, (x + 1) * step.x, (y + 1) * step.y}.intersect(d.image)
		if x == whole.x0 {
			pixels.x0 = d.image.x0
		}
		if y == whole.y0 {
			pixels.y0 = d.image.y0
		}
		for y := pixels.y0; y < pixels.y1; y++ {
			for x := pixels.x0; x < pixels.x1; x++ {
				dst[d.pixel(x, y)+index] = uint16(v)
			}
		}
	}
}
