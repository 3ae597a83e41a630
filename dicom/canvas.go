package dicom

import (
	"context"
	"math"
	"runtime"
	"sort"

	"github.com/scanbench/scanbench/internal/memory"
)

// A canvas is a volume being filled. Slices are put in slots, one after
// another, and then spread to their true depths in place, so that a tilted or
// uneven stack needs no second copy.
type canvas interface {
	// slot returns the memory of a stored slice.
	slot(time, level int) []byte
	// put copies a slice into its slot, at its shift. The rows of src are stride
	// values apart.
	put(time, level int, src []byte, stride int)
	// finish returns the voxels.
	finish(ctx context.Context) (any, error)
}

type canvasOf[T number] struct {
	*layout
	data            []T
	channels, times int
	slots           int // for each time point: enough for the stored slices and for the grid's
	outside         T
}

func (typed[T]) newCanvas(l *layout, channels, times int, outside float64, allocate func(int) []byte) canvas {
	c := &canvasOf[T]{layout: l, channels: channels, times: times, slots: max(len(l.depths), l.size[2]), outside: saturate[T](outside)}
	c.data = valuesOf[T](allocate(c.area() * c.slots * times * typed[T]{}.size()))
	return c
}

func (c *canvasOf[T]) area() int { return c.size[0] * c.size[1] * c.channels }

func (c *canvasOf[T]) slice(time, k int) []T { return c.data[(time*c.slots+k)*c.area():][:c.area()] }

func (c *canvasOf[T]) slot(time, level int) []byte { return bytesOf(c.slice(time, level)) }

func (c *canvasOf[T]) put(time, level int, src []byte, stride int) {
	dst, values := c.slice(time, level), valuesOf[T](src)
	rowLen, dstLen := c.width*c.channels, c.size[0]*c.channels
	row := func(y int) []T { return values[y*stride:][:rowLen] }
	if c.shifts == nil {
		for y := range c.height {
			copy(dst[y*dstLen:], row(y))
		}
		return
	}
	// A stored pixel covers half a pixel on each side, and beyond is outside.
	shift := c.shifts[level]
	left, top := int(math.Round(shift[0])), int(math.Round(shift[1]))
	dx, dy := float64(left)-shift[0], float64(top)-shift[1]
	if c.labels {
		dx, dy = 0, 0
	}
	if rowLen == dstLen {
		fill(dst[:top*dstLen], c.outside)
		fill(dst[(top+c.height)*dstLen:], c.outside)
	} else {
		fill(dst, c.outside)
	}
	mixed := make([]T, rowLen)
	for y := range c.height {
		out := dst[(top+y)*dstLen+left*c.channels:][:rowLen]
		blend(out, row(y), row(max(0, min(y+int(math.Copysign(1, dy)), c.height-1))), math.Abs(dy))
		if dx == 0 {
			continue
		}
		copy(mixed, out)
		before, after := mixed[:rowLen-c.channels], mixed[c.channels:]
		if dx > 0 {
			blend(out[:len(before)], before, after, dx)
		} else {
			blend(out[c.channels:], after, before, -dx)
		}
	}
}

func (c *canvasOf[T]) finish(ctx context.Context) (any, error) {
	if !c.uneven {
		return c.data, nil
	}
	// Each column through the stack stands alone, so a band of them can be
	// copied out and written back over itself.
	band := max(256, 1<<17/len(c.depths))
	bands := (c.area() + band - 1) / band
	mixes := c.mixes()
	err := parallel(ctx, runtime.GOMAXPROCS(0), bands*c.times, func(i int) error {
		time, start := i/bands, i%bands*band
		c.spread(time, start, min(band, c.area()-start), mixes)
		return nil
	})
	length := c.area() * c.size[2]
	for time := 1; time < c.times && c.slots > c.size[2]; time++ {
		copy(c.data[time*length:], c.data[time*c.slots*c.area():][:length])
	}
	return c.data[:length*c.times], err
}

// A mix makes one slice of the grid from two stored ones. If near is negative
// the slice is empty.
type mix struct {
	near, far int
	weight    float64 // of far
}

func (l *layout) mixes() []mix {
	mixes := make([]mix, l.size[2])
	for k := range mixes {
		depth := float64(k)
		far := max(1, min(sort.SearchFloat64s(l.depths, depth), len(l.depths)-1))
		near := far - 1
		if depth-l.depths[near] > l.depths[far]-depth {
			near, far = far, near
		}
		mixes[k] = mix{near: near, far: far}
		distance := math.Abs(depth - l.depths[near])
		switch {
		case l.labels && distance > l.reach:
			mixes[k].near = -1
		case !l.labels && distance > 1e-6:
			mixes[k].weight = min(0.5, distance/math.Abs(l.depths[far]-l.depths[near]))
		}
	}
	return mixes
}

func (c *canvasOf[T]) spread(time, start, n int, mixes []mix) {
	scratch, release := memory.Borrow(len(c.depths) * n * typed[T]{}.size())
	defer release()
	stored := valuesOf[T](scratch)
	for level := range c.depths {
		copy(stored[level*n:][:n], c.slice(time, level)[start:])
	}
	for k, m := range mixes {
		dst := c.slice(time, k)[start:][:n]
		if m.near < 0 {
			fill(dst, c.outside)
		} else {
			blend(dst, stored[m.near*n:][:n], stored[m.far*n:][:n], m.weight)
		}
	}
}
