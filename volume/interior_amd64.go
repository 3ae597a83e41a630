//go:build !purego

package volume

import (
	"math"
	"unsafe"

	"github.com/scanbench/scanbench/internal/simd"
)

// A row is what sampleAVX needs to know. Offsets are in bytes.
type row struct {
	start, step Vec
	corners     [8]int // from a cell's first voxel, with the first axis varying fastest
	ahead       [4]int // to the four lines of memory that the next row's cell will need
	stride      [3]int32
	first       int32
	low, high   int32 // the first voxels whose cells can be read, four bytes at least at a time

	// Along an axis, points are stride[0] apart, and lie among four corners with the same weights.
	alongAxis bool
	weights   [2]float32

	// If the points lie close in memory, prefetching for two of every eight is enough.
	close bool

	// Where 16-bit voxels are paired, one load fetches two corners: the first of
	// each of pairs, and the second, which follows it in memory.
	paired bool
	pairs  [4][2]int

	// An integer is ((four bytes & mask) ^ sign) − sign. Floats have no mask.
	mask, sign uint32
	double     bool

	slope, intercept, outside float32
}

// closeBytes is the most that close points are apart: four then share a line of memory.
const closeBytes = 16

// begin describes the voxels' type, and reports whether the assembly can sample count points of them.
func (d stored[T]) begin(r *row, count int, s *sampling) (size int, ok bool) {
	size = int(unsafe.Sizeof(d[0]))
	isFloat := T(1)/2 != 0
	if !simd.Enabled || count < 8 || len(d)*size > math.MaxInt32 || !isFloat && size > 2 {
		return size, false
	}
	r.slope, r.intercept, r.outside = s.slope, s.intercept, s.outside
	r.high, r.double = int32(len(d)*size-max(size, 4)), size == 8
	if !isFloat {
		r.mask = 1<<(8*size) - 1
		zero := T(0)
		if zero-1 < 0 {
			r.sign = 1 << (8*size - 1)
		}
	}
	return size, true
}

// addAxis doubles the corners, with those that lie the given bytes on along axis a.
func (r *row) addAxis(a, bytes int) {
	r.low, r.high = r.low-int32(min(bytes, 0)), r.high-int32(max(bytes, 0))
	for c := range 1 << a {
		r.corners[c+1<<a] = r.corners[c] + bytes
	}
}

// acceleratedInterior does the work of interior eight points at a time, and
// returns the first point that it leaves.
func (d stored[T]) acceleratedInterior(dst []float32, from, to int, l *layout, start, step Vec, s *sampling) int {
	r := row{start: start, step: step}
	size, ok := d.begin(&r, to-from, s)
	if !ok || to > math.MaxInt32 {
		return from
	}
	r.first, r.paired, r.close = int32(l.first*size), size == 2 && l.channels == 1, true
	for a, stride := range l.stride {
		r.stride[a] = int32(stride * size)
		r.addAxis(a, stride*size)
		if a == l.fastest {
			r.close = r.close && math.Abs(step[a]*float64(r.stride[a])) <= closeBytes
		} else {
			r.close = r.close && math.Abs(step[a]) < 0.25
		}
	}
	line, across := 0, 1<<l.fastest
	for c := range r.corners {
		if c&across != 0 {
			continue
		}
		r.ahead[line], r.pairs[line] = r.corners[c]+s.nextRow*size, [2]int{c, c + across}
		if l.stride[l.fastest] < 0 {
			r.pairs[line] = [2]int{c + across, c}
		}
		line++
	}
	return sampleAVX(dst[:to], from, unsafe.Pointer(&d[0]), &r)
}

// acceleratedAlongAxis does the same for alongAxis.
func (d stored[T]) acceleratedAlongAxis(dst []float32, at, stride int, next [2]int, weights [2]float32, s *sampling) int {
	r := row{alongAxis: true, weights: weights}
	size, ok := d.begin(&r, len(dst), s)
	if !ok {
		return 0
	}
	r.first, r.stride[0] = int32(at*size), int32(stride*size)
	r.close = max(stride, -stride)*size <= closeBytes
	r.addAxis(0, next[0]*size)
	r.addAxis(1, next[1]*size)
	for c := range r.ahead {
		r.ahead[c] = r.corners[c] + s.nextRow*size
	}
	return sampleAVX(dst, 0, unsafe.Pointer(&d[0]), &r)
}

//go:noescape
func sampleAVX(dst []float32, from int, data unsafe.Pointer, r *row) int
