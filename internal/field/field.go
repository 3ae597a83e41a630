// Package field has operations on three-dimensional images of numbers and of
// truth values: blur, morphology, distance, connected components and robust
// statistics.
//
// The first axis varies fastest, as in package volume. Voxels are taken to be
// cubes, and lengths are in voxels. Operations return a new image and leave
// their receiver as it was.
package field

// An Image is a box of numbers.
type Image struct {
	Size [3]int
	Data []float32
}

// A Mask is a box of truth values: a set of voxels.
type Mask struct {
	Size [3]int
	Data []bool
}

// NewImage returns an image of zeros.
func NewImage(size [3]int) Image { return Image{size, make([]float32, size[0]*size[1]*size[2])} }

// NewMask returns an empty mask.
func NewMask(size [3]int) Mask { return Mask{size, make([]bool, size[0]*size[1]*size[2])} }

// Voxel returns the coordinates of the voxel with the given index in Data.
func Voxel(size [3]int, index int) [3]int {
	return [3]int{index % size[0], index / size[0] % size[1], index / (size[0] * size[1])}
}

// Between returns the voxels whose value is above low and at most high.
func (im Image) Between(low, high float32) Mask {
	m := NewMask(im.Size)
	for i, v := range im.Data {
		m.Data[i] = v > low && v <= high
	}
	return m
}

// Values returns the values of the voxels of m, in storage order.
func (im Image) Values(m Mask) []float32 {
	values := make([]float32, 0, m.Count())
	for i, in := range m.Data {
		if in {
			values = append(values, im.Data[i])
		}
	}
	return values
}

// Count returns the number of voxels in m.
func (m Mask) Count() int {
	n := 0
	for _, in := range m.Data {
		n += int(bit(in))
	}
	return n
}

// Not returns the voxels that are not in m.
func (m Mask) Not() Mask {
	out := NewMask(m.Size)
	for i, in := range m.Data {
		out.Data[i] = !in
	}
	return out
}

// And returns the voxels that are in both m and other.
func (m Mask) And(other Mask) Mask {
	out := NewMask(m.Size)
	for i, in := range m.Data {
		out.Data[i] = bit(in)&bit(other.Data[i]) != 0
	}
	return out
}

// Or returns the voxels that are in m or in other.
func (m Mask) Or(other Mask) Mask {
	out := NewMask(m.Size)
	for i, in := range m.Data {
		out.Data[i] = bit(in)|bit(other.Data[i]) != 0
	}
	return out
}

// Each calls visit for every voxel of m, in storage order.
func (m Mask) Each(visit func(index, i, j, k int)) {
	index := 0
	for k := range m.Size[2] {
		for j := range m.Size[1] {
			for i, in := range m.Data[index : index+m.Size[0]] {
				if in {
					visit(index+i, i, j, k)
				}
			}
			index += m.Size[0]
		}
	}
}

// Bounds returns the first and last voxel of m along each axis, and false if m
// is empty.
func (m Mask) Bounds() (first, last [3]int, ok bool) {
	first, last = m.Size, [3]int{-1, -1, -1}
	runs, _ := m.runs()
	for _, r := range runs {
		j, k := int(r.row)%m.Size[1], int(r.row)/m.Size[1]
		first = [3]int{min(first[0], int(r.start)), min(first[1], j), min(first[2], k)}
		last = [3]int{max(last[0], int(r.end)-1), max(last[1], j), max(last[2], k)}
	}
	return first, last, len(runs) > 0
}

// bit compiles to a move, which keeps loops over masks free of branches.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
