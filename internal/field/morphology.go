package field

import (
	"encoding/binary"
	"math"
	"slices"
)

// Dilate returns the voxels within radius of a voxel of m.
func (m Mask) Dilate(radius float64) Mask { return pack(m).dilate(radius).unpack() }

// Erode returns the voxels of m that are farther than radius from every other
// voxel of the box. What lies beyond the box wears nothing away, so a head cut
// by the edge of a scan keeps its cut face.
func (m Mask) Erode(radius float64) Mask { return pack(m).erode(radius).unpack() }

// Open removes the parts of m that a ball of the given radius does not fit in.
func (m Mask) Open(radius float64) Mask { return pack(m).erode(radius).dilate(radius).unpack() }

// Close fills the gaps in m that a ball of the given radius does not fit in.
// The ball may reach beyond the box, so m does not stick to a nearby face.
func (m Mask) Close(radius float64) Mask {
	margin := int(radius)
	return packWithin(m, margin).dilate(radius).erode(radius).unpackWithin(margin)
}

// Depth returns 0 for a voxel outside m, and otherwise 1 plus the number of the
// radii, at most 254, whose erosion it outlasts.
func (m Mask) Depth(radii ...float64) []uint8 {
	depth, outside := slices.Clone(raw(m.Data)), pack(m).not()
	for _, radius := range radii {
		layer := raw(outside.dilate(radius).not().unpack().Data)
		i := 0
		for ; i+8 <= len(depth); i += 8 {
			binary.LittleEndian.PutUint64(depth[i:], binary.LittleEndian.Uint64(depth[i:])+binary.LittleEndian.Uint64(layer[i:]))
		}
		for ; i < len(depth); i++ {
			depth[i] += layer[i]
		}
	}
	return depth
}

// bitmap is a mask with 64 voxels to a word, in which a whole row moves at once.
type bitmap struct {
	size  [3]int
	words int // in a row
	bits  []uint64
}

func newBitmap(size [3]int) bitmap {
	words := (size[0] + 63) / 64
	return bitmap{size, words, make([]uint64, words*size[1]*size[2])}
}

func (b bitmap) row(j, k int) []uint64 { return b.bits[(j+k*b.size[1])*b.words:][:b.words] }

func pack(m Mask) bitmap { return packWithin(m, 0) }

// packWithin leaves an empty margin on every side of m.
func packWithin(m Mask, margin int) bitmap {
	b := newBitmap([3]int{m.Size[0] + 2*margin, m.Size[1] + 2*margin, m.Size[2] + 2*margin})
	line := make([]byte, 64*b.words)
	for k := range m.Size[2] {
		for j := range m.Size[1] {
			copy(line[margin:], raw(m.Data[(j+k*m.Size[1])*m.Size[0]:][:m.Size[0]]))
			row := b.row(j+margin, k+margin)
			for n := range (b.size[0] + 7) / 8 {
				// The product gathers the lowest bit of each byte in the highest byte.
				row[n/8] |= binary.LittleEndian.Uint64(line[8*n:]) * 0x0102040810204080 >> 56 << (n % 8 * 8)
			}
		}
	}
	return b
}

func (b bitmap) unpack() Mask { return b.unpackWithin(0) }

func (b bitmap) unpackWithin(margin int) Mask {
	m := NewMask([3]int{b.size[0] - 2*margin, b.size[1] - 2*margin, b.size[2] - 2*margin})
	line := make([]byte, 64*b.words)
	for k := range m.Size[2] {
		for j := range m.Size[1] {
			row := b.row(j+margin, k+margin)
			for n := range (b.size[0] + 7) / 8 {
				// Each byte gets a copy of the eight bits, keeps its own, and carries it to the top.
				spread := row[n/8] >> (n % 8 * 8) & 0xff * eightTrue & 0x8040201008040201
				binary.LittleEndian.PutUint64(line[8*n:], (spread+0x7f*eightTrue)>>7&eightTrue)
			}
			copy(raw(m.Data[(j+k*m.Size[1])*m.Size[0]:][:m.Size[0]]), line[margin:])
		}
	}
	return m
}

// not leaves the spare bits at the end of each row clear.
func (b bitmap) not() bitmap {
	out := newBitmap(b.size)
	for i, word := range b.bits {
		out.bits[i] = ^word
	}
	spare := uint(b.words*64 - b.size[0])
	for i := b.words - 1; i < len(out.bits) && b.words > 0; i += b.words {
		out.bits[i] &= math.MaxUint64 >> spare
	}
	return out
}

func (b bitmap) erode(radius float64) bitmap { return b.not().dilate(radius).not() }

// dilate treats the ball as a union of rectangles, one for each layer and each
// half-length along the first axis. The longest are added first, and the whole
// result is widened by a voxel between one length and the next.
func (b bitmap) dilate(radius float64) bitmap {
	reach := int(radius)
	tall := []bitmap{b} // b dilated along the second axis by 0, 1, 2...
	for d := 1; d <= reach; d++ {
		next := bitmap{b.size, b.words, slices.Clone(tall[d-1].bits)}
		next.addShifted(b, -d, 0)
		next.addShifted(b, d, 0)
		tall = append(tall, next)
	}
	height := func(half, dk int) int {
		if rest := radius*radius - float64(half*half+dk*dk); rest >= 0 {
			return int(math.Sqrt(rest))
		}
		return -1
	}
	out := newBitmap(b.size)
	for half := reach; half >= 0; half-- {
		for dk := -reach; dk <= reach; dk++ {
			if h := height(half, dk); h > height(half+1, dk) {
				out.addShifted(tall[h], 0, dk)
			}
		}
		if half > 0 {
			out.widen()
		}
	}
	return out
}

func (b bitmap) addShifted(src bitmap, dj, dk int) {
	first, rows := max(0, -dj), b.size[1]-max(dj, -dj)
	for k := max(0, -dk); k < min(b.size[2], b.size[2]-dk) && rows > 0; k++ {
		to := b.bits[(first+k*b.size[1])*b.words:][:rows*b.words]
		from := src.bits[(first+dj+(k+dk)*b.size[1])*b.words:][:len(to)]
		for ; len(to) >= 4 && len(from) >= 4; to, from = to[4:], from[4:] {
			to[0], to[1], to[2], to[3] = to[0]|from[0], to[1]|from[1], to[2]|from[2], to[3]|from[3]
		}
		for i := range to {
			to[i] |= from[i]
		}
	}
}

func (b bitmap) widen() {
	for at := 0; at < len(b.bits); at += b.words {
		row, carry := b.bits[at:at+b.words], uint64(0)
		for i, word := range row {
			row[i] = word | word<<1 | word>>1 | carry
			if i+1 < len(row) {
				row[i] |= row[i+1] << 63
			}
			carry = word >> 63
		}
	}
}
