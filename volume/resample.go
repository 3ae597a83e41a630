package volume

import (
	"math"
	"sort"
)

// Interpolation says how a value between voxel centres is found.
type Interpolation int

// The interpolations. Use Nearest for masks and atlases.
const (
	Linear Interpolation = iota
	Nearest
)

// rowsAhead is how far on the voxels are prefetched.
const rowsAhead = 2

type sampling struct {
	method           Interpolation
	slope, intercept float32
	outside          float32
	nextRow          int // roughly how far on in Data it lies
}

// Sample fills dst, which has grid.Len() elements, with the real-world values
// of the first time point and channel at the centres of grid's voxels. A slice
// is a grid one voxel thick. Points beyond the faces of v's outer voxels, and
// values that are not finite, get the value outside.
func (v *Volume) Sample(dst []float32, grid Grid, method Interpolation, outside float32) {
	l := v.canonical()
	toVoxel, _ := l.Affine.Inverse()
	m := toVoxel.Mul(grid.Affine)
	s := sampling{method, float32(v.slope()), float32(v.Intercept), outside, 0}
	data, width := v.voxels(), grid.Size[0]
	if width < 1 {
		return
	}
	step := m.Column(0)
	for k := range grid.Size[2] {
		for j := range grid.Size[1] {
			start := m.Apply(Vec{0, float64(j), float64(k)})
			s.nextRow = 0
			for a, stride := range l.stride {
				s.nextRow += (int(start[a]+rowsAhead*m[a][1]) - int(start[a])) * stride
			}
			data.sampleRow(dst[:width], &l, start, step, &s)
			dst = dst[width:]
		}
	}
}

// Resample returns v on another grid, as float32. See Sample.
func (v *Volume) Resample(grid Grid, method Interpolation, outside float32) *Volume {
	data := make([]float32, grid.Len())
	v.Sample(data, grid, method, outside)
	return &Volume{Grid: grid, Data: data, Sequence: v.Sequence, Inverted: v.Inverted, Unoriented: v.Unoriented}
}

// sampleRow settles once which part of the row is inside the volume, so that the
// loops over that part need no test of their own.
func (d stored[T]) sampleRow(dst []float32, l *layout, start, step Vec, s *sampling) {
	from, to := span(len(dst), start, step, -0.5, l.last().Add(Vec{0.5, 0.5, 0.5}))
	fill(dst[:from], s.outside)
	fill(dst[to:], s.outside)
	axis := latticeAxis(start, step, len(dst))
	switch {
	case from == to:
	case s.method == Nearest:
		d.nearest(dst, from, to, l, start, step, s)
	case axis >= 0:
		d.alongAxis(dst[from:to], l, along(start, step, from), axis, int(math.Round(step[axis])), s)
	default:
		first, end := span(len(dst), start, step, 0, l.last())
		if first == end {
			first, end = to, to
		}
		d.linear(dst, from, first, l, start, step, s)
		d.interior(dst, first, end, l, start, step, s)
		d.linear(dst, end, to, l, start, step, s)
	}
}

// along returns point n of a row. The conversions forbid a fused multiply-add,
// so that every caller gets the very point that span tested.
func along(start, step Vec, n int) Vec {
	t := float64(n)
	return Vec{start[0] + float64(t*step[0]), start[1] + float64(t*step[1]), start[2] + float64(t*step[2])}
}

// span returns the points of a row, from the first to before the second, at
// which every coordinate is at least low and less than high.
func span(n int, start, step Vec, low float64, high Vec) (from, to int) {
	from, to = 0, n
	for a := range start {
		at := func(i int) float64 { return start[a] + float64(float64(i)*step[a]) }
		first, last := at(0), at(n-1)
		switch {
		case first >= low && first < high[a] && last >= low && last < high[a]:
		case step[a] > 0 && last-last == 0:
			from = max(from, sort.Search(n, func(i int) bool { return at(i) >= low }))
			to = min(to, sort.Search(n, func(i int) bool { return at(i) >= high[a] }))
		case step[a] < 0 && last-last == 0:
			from = max(from, sort.Search(n, func(i int) bool { return at(i) < high[a] }))
			to = min(to, sort.Search(n, func(i int) bool { return at(i) < low }))
		default:
			return 0, 0
		}
	}
	return min(from, to), to
}

// onCentre is how near to a voxel's centre, in voxels, counts as on it. NIfTI
// stores its affine in float32, which is about this exact across a scan.
const onCentre = 1e-4

// latticeAxis returns the voxel axis along which a row of n points goes from
// centre to centre, or −1.
func latticeAxis(start, step Vec, n int) int {
	axis := -1
	for a := range step {
		whole := math.Round(step[a])
		if math.Abs(step[a]-whole)*float64(n) > onCentre {
			return -1
		}
		if whole != 0 {
			if axis >= 0 || math.Abs(whole) > 1<<20 || math.Abs(start[a]-math.Round(start[a])) > onCentre {
				return -1
			}
			axis = a
		}
	}
	return axis
}

func fill(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

// real returns the real-world value for a stored one.
func (s *sampling) real(value float32) float32 {
	if value-value != 0 { // not finite
		return s.outside
	}
	return float32(s.slope*value) + s.intercept
}

func (d stored[T]) nearest(dst []float32, from, to int, l *layout, start, step Vec, s *sampling) {
	lastX, lastY, lastZ := l.Size[0]-1, l.Size[1]-1, l.Size[2]-1 // adding 0.5 can round up to the size
	for n := from; n < to; n++ {
		t := float64(n)
		i, j, k := int(start[0]+float64(t*step[0])+0.5), int(start[1]+float64(t*step[1])+0.5), int(start[2]+float64(t*step[2])+0.5)
		dst[n] = s.real(float32(d[l.first+min(i, lastX)*l.stride[0]+min(j, lastY)*l.stride[1]+min(k, lastZ)*l.stride[2]]))
	}
}

// alongAxis samples a row that starts at p and runs through voxel centres. The
// weights across it are the same all the way, and often 0.
func (d stored[T]) alongAxis(dst []float32, l *layout, p Vec, axis, voxels int, s *sampling) {
	at, stride := l.first+int(p[axis]+0.5)*l.stride[axis], voxels*l.stride[axis]
	var next [2]int
	var weight [2]float32
	for n, a := range [2]int{(axis + 1) % 3, (axis + 2) % 3} {
		whole := math.Round(p[a])
		if math.Abs(p[a]-whole) < onCentre {
			p[a] = whole
		}
		var offset int
		offset, next[n], weight[n] = cell(p[a], float64(l.Size[a]-1), l.stride[a])
		at += offset
	}
	done := d.acceleratedAlongAxis(dst, at, stride, next, weight, s)
	dst, at = dst[done:], at+done*stride
	if weight == [2]float32{} {
		for n := range dst {
			dst[n] = s.real(float32(d[at]))
			at += stride
		}
		return
	}
	for n := range dst {
		far := at + next[1]
		dst[n] = s.real(lerp(lerp(float32(d[at]), float32(d[at+next[0]]), weight[0]), lerp(float32(d[far]), float32(d[far+next[0]]), weight[0]), weight[1]))
		at += stride
	}
}

// interior is linear for points that have a voxel centre on every side.
func (d stored[T]) interior(dst []float32, from, to int, l *layout, start, step Vec, s *sampling) {
	di, dj, dk := l.stride[0], l.stride[1], l.stride[2]
	for n := d.acceleratedInterior(dst, from, to, l, start, step, s); n < to; n++ {
		t := float64(n)
		x, y, z := start[0]+float64(t*step[0]), start[1]+float64(t*step[1]), start[2]+float64(t*step[2])
		i, j, k := int(x), int(y), int(z)
		fx, fy, fz := float32(x-float64(i)), float32(y-float64(j)), float32(z-float64(k))
		a := l.first + i*di + j*dj + k*dk
		b := a + dk
		dst[n] = s.real(lerp(
			lerp(lerp(float32(d[a]), float32(d[a+di]), fx), lerp(float32(d[a+dj]), float32(d[a+dj+di]), fx), fy),
			lerp(lerp(float32(d[b]), float32(d[b+di]), fx), lerp(float32(d[b+dj]), float32(d[b+dj+di]), fx), fy), fz))
	}
}

// linear interpolates anywhere inside the volume, holding the outer voxels'
// values out to their faces.
func (d stored[T]) linear(dst []float32, from, to int, l *layout, start, step Vec, s *sampling) {
	last := l.last()
	for n := from; n < to; n++ {
		p := along(start, step, n)
		i, di, fx := cell(p[0], last[0], l.stride[0])
		j, dj, fy := cell(p[1], last[1], l.stride[1])
		k, dk, fz := cell(p[2], last[2], l.stride[2])
		plane := func(a int) float32 {
			return lerp(lerp(float32(d[a]), float32(d[a+di]), fx), lerp(float32(d[a+dj]), float32(d[a+dj+di]), fx), fy)
		}
		a := l.first + i + j + k
		dst[n] = s.real(lerp(plane(a), plane(a+dk), fz))
	}
}

// last returns the index of the last voxel.
func (l *layout) last() Vec {
	return Vec{float64(l.Size[0] - 1), float64(l.Size[1] - 1), float64(l.Size[2] - 1)}
}

// cell returns the offset of the voxel centre below x, the offset from there to
// the one above, and the weight of the latter.
func cell(x, last float64, stride int) (offset, next int, weight float32) {
	if x <= 0 {
		return 0, 0, 0
	}
	i := int(x)
	if x >= last || x == float64(i) {
		return i * stride, 0, 0
	}
	return i * stride, stride, float32(x - float64(i))
}

// lerp forbids a fused multiply-add, so that every processor gives the same bits.
func lerp(a, b, t float32) float32 { return a + float32(t*(b-a)) }
