//go:build !purego

package jpegls

import "golang.org/x/sys/cpu"

// accelerated says whether acceleratedStretch may be used. Every processor with
// BMI2 has LZCNT and MOVBE too.
var accelerated = cpu.X86.HasBMI2

// acceleratedStretch repeats decodeRegular from x, for lossless coding whose
// span is a power of two. It returns the position of the first sample that it
// leaves to portable code: one that starts a run, or has a long or invalid code.
func (d *decoder) acceleratedStretch(p *plane, x int) int {
	// With a parameter of at most 17, such a code lies within one window.
	zeros := min(d.limit-d.errorBits-1, 32)
	stop := 8 * (len(d.bits.Data) - 7)
	left := stretchBMI(&d.model, &p.above[d.Width+1], &p.line[d.Width+1], x-d.Width-1, zeros, &d.bits.Data[0], &d.bits.At, stop)
	return d.Width + 1 + left
}

// stretchBMI counts x up to zero, from the ends of the two lines. It stops at a
// code with as many leading zeros as given, or that starts at bit stop or later.
//
//go:noescape
func stretchBMI(m *model, above, line *uint16, x, zeros int, data *byte, at *uint, stop int) int
