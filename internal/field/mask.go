package field

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// A Mask is a box of truth values: a set of voxels.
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

// eightTrue is eight truth values, all set.
const eightTrue = 0x0101010101010101

// combine returns ((m xor a) and (other xor b)) xor c, where each of a, b and c
// is 0 or eightTrue.
func (m Mask) combine(other Mask, a, b, c uint64) Mask {
	out := NewMask(m.Size)
	dst, p, q := raw(out.Data), raw(m.Data), raw(other.Data)
	for ; len(dst) >= 8 && len(p) >= 8 && len(q) >= 8; dst, p, q = dst[8:], p[8:], q[8:] {
		binary.LittleEndian.PutUint64(dst, (binary.LittleEndian.Uint64(p)^a)&(binary.LittleEndian.Uint64(q)^b)^c)
	}
	for i := range dst {
		dst[i] = (p[i]^byte(a))&(q[i]^byte(b)) ^ byte(c)
	}
	return out
}

// Not returns the voxels that are not in m.
func (m Mask) Not() Mask { return m.combine(m, 0, 0, eightTrue) }

// And returns the voxels that are in both m and other.
func (m Mask) And(other Mask) Mask { return m.combine(other, 0, 0, 0) }

// Or returns the voxels that are in m or in other.
func (m Mask) Or(other Mask) Mask { return m.combine(other, eightTrue, eightTrue, eightTrue) }

// Minus returns the voxels of m that are not in other.
func (m Mask) Minus(other Mask) Mask { return m.combine(other, 0, eightTrue, 0) }

// Count returns the number of voxels in m.
func (m Mask) Count() int { return bytes.Count(raw(m.Data), []byte{1}) }

// Each calls visit for every voxel of m, in storage order.
func (m Mask) Each(visit func(index, i, j, k int)) {
	runs, _ := m.runs()
	Component{size: m.Size, runs: runs}.Each(visit)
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

// A Run is a stretch of voxels along the first axis, from Start up to End. Row
// is the index in Data of voxel (0, J, K).
type Run struct{ Start, End, J, K, Row int }

// Runs returns the voxels of m as runs, in storage order, for loops too hot for Each.
func (m Mask) Runs() []Run {
	runs, _ := m.runs()
	out := make([]Run, len(runs))
	for n, r := range runs {
		row := int(r.row)
		out[n] = Run{int(r.start), int(r.end), row % m.Size[1], row / m.Size[1], row * m.Size[0]}
	}
	return out
}

// A run is a Run in less space.
type run struct{ row, start, end int32 }

// runs returns the runs of m in storage order, and the index of the first run
// of each row, with one more entry at the end.
func (m Mask) runs() (runs []run, firsts []int32) {
	rows := m.Size[1] * m.Size[2]
	runs, firsts = make([]run, 0, rows), make([]int32, rows+1)
	for row := range rows {
		line := raw(m.Data[row*m.Size[0]:][:m.Size[0]])
		for start := next(line, 0, 1); start < len(line); {
			end := next(line, start, 0)
			runs = append(runs, run{int32(row), int32(start), int32(end)})
			start = next(line, end, 1)
		}
		firsts[row+1] = int32(len(runs))
	}
	return runs, firsts
}

// next returns the first index from start at which line has value, or len(line).
func next(line []byte, start int, value byte) int {
	if n := bytes.IndexByte(line[start:], value); n >= 0 {
		return start + n
	}
	return len(line)
}

// bit compiles to a move, which keeps loops free of branches.
func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
