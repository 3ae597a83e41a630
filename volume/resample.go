package volume

// Interpolation says how a value between voxel centres is found.
type Interpolation int

// The interpolations. Use Nearest for masks and atlases.
const (
	Linear Interpolation = iota
	Nearest
)

type sampling struct {
	method           Interpolation
	slope, intercept float32
	outside          float32
}

// Sample fills dst, which has grid.Len() elements, with the real-world values
// of the first time point and channel at the centres of grid's voxels. A slice
// is a grid one voxel thick. Points beyond the faces of v's outer voxels, and
// values that are not finite, get the value outside.
func (v *Volume) Sample(dst []float32, grid Grid, method Interpolation, outside float32) {
	l := v.canonical()
	toVoxel, _ := l.Affine.Inverse()
	m := toVoxel.Mul(grid.Affine)
	s := sampling{method, float32(v.slope()), float32(v.Intercept), outside}
	data, width := v.voxels(), grid.Size[0]
	for k := range grid.Size[2] {
		for j := range grid.Size[1] {
			data.sampleRow(dst[:width], &l, m.Apply(Vec{0, float64(j), float64(k)}), m.Column(0), &s)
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

func (d stored[T]) sampleRow(dst []float32, l *layout, start, step Vec, s *sampling) {
	lastX, lastY, lastZ := float64(l.Size[0]-1), float64(l.Size[1]-1), float64(l.Size[2]-1)
	for n := range dst {
		t := float64(n)
		x, y, z := start[0]+t*step[0], start[1]+t*step[1], start[2]+t*step[2]
		dst[n] = s.outside
		if !(x >= -0.5 && x < lastX+0.5 && y >= -0.5 && y < lastY+0.5 && z >= -0.5 && z < lastZ+0.5) {
			continue
		}
		var value float32
		if s.method == Nearest {
			value = float32(d[l.first+int(x+0.5)*l.stride[0]+int(y+0.5)*l.stride[1]+int(z+0.5)*l.stride[2]])
		} else {
			i, di, fx := cell(x, lastX, l.stride[0])
			j, dj, fy := cell(y, lastY, l.stride[1])
			k, dk, fz := cell(z, lastZ, l.stride[2])
			a := l.first + i + j + k
			b := a + dk
			value = lerp(
				lerp(lerp(float32(d[a]), float32(d[a+di]), fx), lerp(float32(d[a+dj]), float32(d[a+dj+di]), fx), fy),
				lerp(lerp(float32(d[b]), float32(d[b+di]), fx), lerp(float32(d[b+dj]), float32(d[b+dj+di]), fx), fy), fz)
		}
		if value-value == 0 { // finite
			dst[n] = s.slope*value + s.intercept
		}
	}
}

// cell returns the offset of the voxel centre below x, the offset from there to
// the one above, and the weight of the latter.
func cell(x, last float64, stride int) (offset, next int, weight float32) {
	if x <= 0 {
		return 0, 0, 0
	}
	i := int(x)
	if x >= last {
		return i * stride, 0, 0
	}
	return i * stride, stride, float32(x - float64(i))
}

func lerp(a, b, t float32) float32 { return a + t*(b-a) }
