package field

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Bits is a set of voxels packed 64 to a word, so that a whole row moves at once.
// It suits chains of operations on shapes, where a Mask suits looking up voxels.
type Bits struct {
	Size  [3]int
	words int      // in a row
	bits  []uint64 // the unused bits at the end of each row are clear
}

// NewBits returns an empty set.
func NewBits(size [3]int) Bits {
	words := (size[0] + 63) / 64
	return Bits{size, words, make([]uint64, words*size[1]*size[2])}
}

func (b Bits) clone() Bits { return Bits{b.Size, b.words, slices.Clone(b.bits)} }

func (b Bits) rows() int { return b.Size[1] * b.Size[2] }

func (b Bits) row(n int) []uint64 { return b.bits[n*b.words:][:b.words] }

// Select returns the voxels whose value is above low and at most high.
func (im Image) Select(low, high float32) Bits {
	b := NewBits(im.Size)
	for n := range b.rows() {
		between(b.row(n), im.Data[n*im.Size[0]:][:im.Size[0]], low, high)
	}
	return b
}

// Bits returns the voxels of m, packed.
func (m Mask) Bits() Bits {
	b := NewBits(m.Size)
	line := make([]byte, 64*b.words)
	for n := range b.rows() {
		copy(line, raw(m.Data[n*m.Size[0]:][:m.Size[0]]))
		row := b.row(n)
		for at := range uint(m.Size[0]+7) / 8 {
			// The product gathers the lowest bit of each byte in the highest byte.
			row[at/8] |= binary.LittleEndian.Uint64(line[8*at:]) * 0x0102040810204080 >> 56 << (at % 8 * 8)
		}
	}
	return b
}

// Mask returns the voxels of b, unpacked.
func (b Bits) Mask() Mask {
	m := NewMask(b.Size)
	b.addTo(raw(m.Data))
	return m
}

// addTo adds 1 to the count of each voxel of b.
func (b Bits) addTo(counts []uint8) {
	runs, _ := b.runs()
	for _, r := range runs {
		line := counts[int(r.row)*b.Size[0]:][r.start:r.end]
		for ; len(line) >= 8; line = line[8:] {
			binary.LittleEndian.PutUint64(line, binary.LittleEndian.Uint64(line)+0x0101010101010101)
		}
		for i := range line {
			line[i]++
		}
	}
}

// Has reports whether b holds a voxel, which must lie in the box.
func (b Bits) Has(i, j, k int) bool {
	return b.bits[(j+k*b.Size[1])*b.words+i>>6]>>(i&63)&1 == 1
}

// Add puts a voxel into b, in place.
func (b Bits) Add(i, j, k int) { b.bits[(j+k*b.Size[1])*b.words+i>>6] |= 1 << (i & 63) }

func (b Bits) addRun(r run) {
	row := b.row(int(r.row))
	for at := r.start; at < r.end; at = (at | 63) + 1 {
		row[at/64] |= math.MaxUint64 >> (64 - min(64, r.end-at)) << (at % 64)
	}
}

// Not returns the voxels that are not in b.
func (b Bits) Not() Bits { return b.clone().invert() }

// invert is Not in place.
func (b Bits) invert() Bits {
	for i, word := range b.bits {
		b.bits[i] = ^word
	}
	return b.trim()
}

// trim clears the unused bits, in place.
func (b Bits) trim() Bits {
	unusedBits := uint(b.words*64 - b.Size[0])
	for i := b.words - 1; i < len(b.bits) && b.words > 0; i += b.words {
		b.bits[i] &= math.MaxUint64 >> unusedBits
	}
	return b
}

// And returns the voxels that are in both b and other.
func (b Bits) And(other Bits) Bits {
	out := b.clone()
	for i, word := range other.bits {
		out.bits[i] &= word
	}
	return out
}

// Or returns the voxels that are in b or in other.
func (b Bits) Or(other Bits) Bits {
	out := b.clone()
	union(out.bits, other.bits)
	return out
}

// Minus returns the voxels of b that are not in other.
func (b Bits) Minus(other Bits) Bits {
	out := b.clone()
	for i, word := range other.bits {
		out.bits[i] &^= word
	}
	return out
}

// From returns the voxels of b in slice k of the last axis and beyond.
func (b Bits) From(k int) Bits {
	out := b.clone()
	clear(out.bits[:max(0, k)*b.Size[1]*b.words])
	return out
}

// Count returns the number of voxels in b.
func (b Bits) Count() (count int) {
	for _, word := range b.bits {
		count += bits.OnesCount64(word)
	}
	return count
}

// Bounds returns the first and last voxel of b along each axis, and false if b
// is empty.
func (b Bits) Bounds() (first, last [3]int, ok bool) {
	first, last = b.Size, [3]int{-1, -1, -1}
	for k := range b.Size[2] {
		for j := range b.Size[1] {
			for n, word := range b.row(j + k*b.Size[1]) {
				if word != 0 {
					first = [3]int{min(first[0], 64*n+bits.TrailingZeros64(word)), min(first[1], j), min(first[2], k)}
					last = [3]int{max(last[0], 64*n+bits.Len64(word)-1), max(last[1], j), k}
				}
			}
		}
	}
	return first, last, last[2] >= 0
}

// Each calls visit for every voxel of b, in storage order.
func (b Bits) Each(visit func(index, i, j, k int)) {
	runs, _ := b.runs()
	Component{size: b.Size, runs: runs}.Each(visit)
}

// A Run is a stretch of voxels along the first axis, from Start up to End. Row
// is the index in an image's Data of voxel (0, J, K).
type Run struct{ Start, End, J, K, Row int }

// Runs returns the voxels of b as runs, in storage order, for loops too hot for Each.
func (b Bits) Runs() []Run {
	runs, _ := b.runs()
	out := make([]Run, len(runs))
	for n, r := range runs {
		row := int(r.row)
		out[n] = Run{int(r.start), int(r.end), row % b.Size[1], row / b.Size[1], row * b.Size[0]}
	}
	return out
}

// A run is a Run in less space.
type run struct{ row, start, end int32 }

// runs returns the runs of b in storage order, and the index of the first run
// of each row, with one more entry at the end.
func (b Bits) runs() (runs []run, firsts []int32) {
	most := 0
	for _, word := range b.bits {
		most += bits.OnesCount64(word &^ (word << 1))
	}
	runs, firsts = make([]run, 0, most), make([]int32, b.rows()+1)
	for row := range b.rows() {
		open, carry := false, uint64(0)
		for n, word := range b.row(row) {
			for edges := word ^ (word<<1 | carry); edges != 0; edges &= edges - 1 {
				at := int32(64*n + bits.TrailingZeros64(edges))
				open = !open
				if open {
					runs = append(runs, run{int32(row), at, int32(b.Size[0])})
				} else {
					runs[len(runs)-1].end = at
				}
			}
			carry = word >> 63
		}
		firsts[row+1] = int32(len(runs))
	}
	return runs, firsts
}
