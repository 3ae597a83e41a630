package anatomy

import (
	"math"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A box is a range of RAS millimetres. The zero box holds nothing.
type box struct {
	min, max volume.Vec
	filled   bool
}

func (b *box) join(other box) {
	if !b.filled {
		*b = other
		return
	}
	for a := 0; a < 3 && other.filled; a++ {
		b.min[a], b.max[a] = min(b.min[a], other.min[a]), max(b.max[a], other.max[a])
	}
}

func (b box) clip(limit box) box {
	for a := range 3 {
		b.min[a], b.max[a] = max(b.min[a], limit.min[a]), min(b.max[a], limit.max[a])
	}
	return b
}

func (b box) grow(mm float64) box {
	margin := volume.Vec{mm, mm, mm}
	return box{b.min.Sub(margin), b.max.Add(margin), b.filled}
}

func (b box) size() volume.Vec { return b.max.Sub(b.min) }

// grid returns cubes of the given side that cover b. They are centred on it, so
// that the mirror image of a scan is sampled at the mirror images of the points.
func (b box) grid(step float64) volume.Grid {
	var g volume.Grid
	for a, length := range b.size() {
		// The allowance keeps rounding error from adding a voxel.
		g.Size[a] = max(1, int(math.Ceil(length/step-1e-3)))
		g.Affine[a][a] = step
		g.Affine[a][3] = (b.min[a] + b.max[a] - step*float64(g.Size[a]-1)) / 2
	}
	return g
}

// extentOf returns the box round the outer faces of a grid's voxels.
func extentOf(g volume.Grid) box {
	return span(g.Affine, [3]int{}, [3]int{g.Size[0] - 1, g.Size[1] - 1, g.Size[2] - 1})
}

// boundsOf returns the box round the outer faces of a mask's voxels.
func boundsOf(m field.Bits, g volume.Grid) box {
	first, last, ok := m.Bounds()
	if !ok {
		return box{}
	}
	return span(g.Affine, first, last)
}

func span(affine volume.Affine, first, last [3]int) box {
	var b box
	for corner := range 8 {
		var index volume.Vec
		for a := range index {
			index[a] = float64(first[a]) - 0.5
			if corner>>a&1 == 1 {
				index[a] = float64(last[a]) + 0.5
			}
		}
		p := affine.Apply(index)
		b.join(box{p, p, true})
	}
	return b
}
