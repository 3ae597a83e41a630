package field

import (
	"bytes"
	"unsafe"
)

// A Mask is a box of truth values: a set of voxels. Its operations are those of Bits.
type Mask struct {
	Size [3]int
	Data []bool
}

// NewMask returns an empty mask.
func NewMask(size [3]int) Mask { return Mask{size, make([]bool, size[0]*size[1]*size[2])} }

// raw views truth values as bytes of 0 and 1, so that eight can be handled at once.
func raw(data []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data))
}

// Count returns the number of voxels in m.
func (m Mask) Count() int { return bytes.Count(raw(m.Data), []byte{1}) }

// Not returns the voxels that are not in m.
func (m Mask) Not() Mask { return m.Bits().Not().Mask() }

// Or returns the voxels that are in m or in other.
func (m Mask) Or(other Mask) Mask { return m.Bits().Or(other.Bits()).Mask() }

// Dilate returns the voxels within radius of a voxel of m.
func (m Mask) Dilate(radius float64) Mask { return m.Bits().Dilate(radius).Mask() }

// Components returns the connected parts of m, largest first.
func (m Mask) Components() []Component { return m.Bits().Components() }

// Each calls visit for every voxel of m, in storage order.
func (m Mask) Each(visit func(index, i, j, k int)) { m.Bits().Each(visit) }

// Bounds returns the first and last voxel of m along each axis, and false if m
// is empty.
func (m Mask) Bounds() (first, last [3]int, ok bool) { return m.Bits().Bounds() }

// Lattice calls visit for about count evenly spaced voxels of m.
func (m Mask) Lattice(count int, visit func(index, i, j, k int)) { m.Bits().Lattice(count, visit) }

// bit compiles to a move, which keeps loops free of branches.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
