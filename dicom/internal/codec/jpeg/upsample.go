package jpeg

import "slices"

// addRow adds a multiple of row y of the plane to sums, which has its width.
func (p *plane) addRow(sums []int32, y int, weight int32) {
	y = max(0, min(y, p.height-1))
	blocks, first := p.blocks[y/8*p.stride:], y%8*8
	for x := range sums {
		sums[x] += weight * int32(blocks[x>>3][(first+x&7)&63])
	}
}

// upsample writes a plane at full size to one component of dst. A plane that is
// halved is interpolated between the centres of its samples, with weights of 3
// and 1. Any other is repeated.
func (d *decoder) upsample(dst []uint16, p *plane) {
	wide, tall := d.maxH == 2*p.H, d.maxV == 2*p.V
	if !wide && d.maxH != p.H || !tall && d.maxV != p.V || wide && p.width <= 2 {
		wide, tall = false, false
	}
	d.rows = slices.Grow(d.rows[:0], p.width)
	sums, step := d.rows[:p.width], d.Components
	for y := range d.Height {
		clear(sums)
		if tall {
			p.addRow(sums, y/2, 3)
			p.addRow(sums, y/2+y%2*2-1, 1)
		} else {
			p.addRow(sums, y*p.V/d.maxV, 4)
		}
		// Halves round up and down by turns, so that the mean stays.
		row := dst[y*d.Width*step:]
		switch {
		case wide && tall:
			widen(row, sums, d.Width, step, [2]int32{8, 7})
		case wide:
			widen(row, sums, d.Width, step, [2]int32{4, 8})
		case p.H == d.maxH:
			for x, sum := range sums {
				row[x*step] = uint16((sum + 1 + int32(y&1)) >> 2)
			}
		default:
			for x := range d.Width {
				row[x*step] = uint16(sums[x*p.H/d.maxH] >> 2)
			}
		}
	}
}

// widen doubles a row whose values are four times the samples.
func widen(row []uint16, sums []int32, width, step int, rounding [2]int32) {
	for x := range width {
		neighbour := max(0, min(x>>1+x&1*2-1, len(sums)-1))
		row[x*step] = uint16((3*sums[x>>1] + sums[neighbour] + rounding[x&1]) >> 4)
	}
}
