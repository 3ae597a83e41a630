package volume

// voxels is the work that depends on the stored type.
type voxels interface {
	at(index int) float64
	float32s(slope, intercept float64) []float32
	gather(l layout, times int) any
	extremes() (low, high float64)
	nextOther(from, step int, value float64) int
	sampleRow(dst []float32, l *layout, start, step Vec, s *sampling)
}

type stored[T number] []T

// voxels returns nil for an unsupported type.
func (v *Volume) voxels() voxels {
	switch data := v.Data.(type) {
	case []uint8:
		return stored[uint8](data)
	case []int8:
		return stored[int8](data)
	case []uint16:
		return stored[uint16](data)
	case []int16:
		return stored[int16](data)
	case []uint32:
		return stored[uint32](data)
	case []int32:
		return stored[int32](data)
	case []uint64:
		return stored[uint64](data)
	case []int64:
		return stored[int64](data)
	case []float32:
		return stored[float32](data)
	case []float64:
		return stored[float64](data)
	}
	return nil
}

// A layout addresses the stored voxels in the axis order closest to RAS. Work
// done through it cannot depend on the order in which a file was written.
type layout struct {
	Grid
	first    int // index in Data of voxel (0, 0, 0)
	stride   [3]int
	fastest  int // the axis of the shortest stride
	channels int
}

func (v *Volume) canonical() layout {
	l := layout{channels: max(v.Channels, 1)}
	strides := [3]int{l.channels, l.channels * v.Size[0], l.channels * v.Size[0] * v.Size[1]}
	axis, reversed := v.Affine.Axes()
	var steps [3]Vec
	var corner Vec
	for w, a := range axis {
		l.Size[w], l.stride[w], steps[w] = v.Size[a], strides[a], v.Affine.Column(a)
		if a == 0 {
			l.fastest = w
		}
		if reversed[w] {
			corner[a] = float64(v.Size[a] - 1)
			l.first += (v.Size[a] - 1) * strides[a]
			l.stride[w], steps[w] = -strides[a], steps[w].Scale(-1)
		}
	}
	l.Affine = NewAffine(steps[0], steps[1], steps[2], v.Affine.Apply(corner))
	return l
}

// stored returns one value of Data. It spares the usual types the allocation that voxels makes.
func (v *Volume) stored(index int) float64 {
	switch data := v.Data.(type) {
	case []uint8:
		return float64(data[index])
	case []int16:
		return float64(data[index])
	case []uint16:
		return float64(data[index])
	case []float32:
		return float64(data[index])
	case []float64:
		return data[index]
	}
	return v.voxels().at(index)
}

func (d stored[T]) at(index int) float64 { return float64(d[index]) }

func (d stored[T]) float32s(slope, intercept float64) []float32 {
	values := make([]float32, len(d))
	for i, x := range d {
		values[i] = float32(slope*float64(x) + intercept)
	}
	return values
}

func (d stored[T]) gather(l layout, times int) any {
	out := make([]T, 0, len(d))
	for t := range times {
		for k := range l.Size[2] {
			for j := range l.Size[1] {
				at := t*len(d)/times + l.first + j*l.stride[1] + k*l.stride[2]
				for range l.Size[0] {
					for c := range l.channels {
						out = append(out, d[at+c])
					}
					at += l.stride[0]
				}
			}
		}
	}
	return out
}
