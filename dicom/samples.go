package dicom

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/internal/simd"
)

// normalise clears the unused bits of samples that are just as the header
// describes them, and converts their colour to RGB.
func (f *format) normalise(b []byte) {
	keepBits(b, f.sampleBytes(), f.stored, f.highBit, f.signed)
	if f.luminanceChroma() {
		f.toRGB(b)
	}
}

// swapBytes reverses each whole value of the given width.
func swapBytes(b []byte, width int) {
	for ; width > 1 && len(b) >= width; b = b[width:] {
		slices.Reverse(b[:width])
	}
}

// unpackBits sets each byte of dst to one bit of src, lowest first. Frames
// follow each other without padding, so start need not be a multiple of 8.
func unpackBits(dst, src []byte, start int64) {
	for i := range dst {
		bit := start + int64(i)
		dst[i] = src[bit>>3] >> (bit & 7) & 1
	}
}

// keepBits moves the stored bits of each value down to bit 0, and replaces what
// lies above them, which may be junk or an overlay, with zeros or the sign.
// It works on eight bytes at once.
func keepBits(b []byte, width, stored, highBit int, signed bool) {
	bits := 8 * width
	if stored >= bits {
		return
	}
	if width == 2 {
		b = b[simd.Field16(b, highBit+1-stored, stored, signed):]
	}
	ones := uint64(math.MaxUint64) / (1<<bits - 1) // bit 0 of each value
	mask, shift := ones*(1<<stored-1), uint(highBit+1-stored)&63
	// Multiplying a sign bit by extend sets all the bits above it.
	var signs, extend uint64
	if signed {
		signs, extend = ones<<(stored-1), 1<<(bits-stored+1)-2
	}
	for ; len(b) >= 8; b = b[8:] {
		x := binary.LittleEndian.Uint64(b) >> shift & mask
		binary.LittleEndian.PutUint64(b, x|x&signs*extend)
	}
	if len(b) > 0 {
		var last [8]byte
		copy(last[:], b)
		keepBits(last[:], width, stored, highBit, signed)
		copy(b, last[:])
	}
}

// interleave turns three planes into pixels of three samples.
func interleave(b []byte, width int) {
	planes, release := memory.Borrow(len(b))
	defer release()
	copy(planes, b)
	for i, n := 0, len(b)/3; i < n; i += width {
		for c := range 3 {
			copy(b[3*i+c*width:][:width], planes[c*n+i:])
		}
	}
}

// expandChroma turns Y Y Cb Cr, in the first two thirds of b, into two whole pixels.
func expandChroma(b []byte) {
	for pair := len(b)/6 - 1; pair >= 0; pair-- {
		y0, y1, cb, cr := b[4*pair], b[4*pair+1], b[4*pair+2], b[4*pair+3]
		copy(b[6*pair:], []byte{y0, cb, cr, y1, cb, cr})
	}
}

// luminanceChroma reports whether the header calls the samples YCbCr. YBR_RCT
// and YBR_ICT name a transform that a JPEG 2000 decoder has already undone.
func (f *format) luminanceChroma() bool {
	return f.Components == 3 && f.photometric != "RGB" && f.photometric != "YBR_RCT" && f.photometric != "YBR_ICT"
}

func (f *format) toRGB(b []byte) {
	partial := f.photometric == "YBR_PARTIAL_422" || f.photometric == "YBR_PARTIAL_420"
	if f.sampleBytes() == 1 {
		toRGB(b, f.stored, partial)
	} else {
		toRGB(valuesOf[uint16](b), f.stored, partial)
	}
}

// toRGB inverts the equations of PS3.3 C.7.6.3.1.2.
func toRGB[T uint8 | uint16](pixels []T, bits int, partial bool) {
	top, middle := float64(int(1)<<bits-1), float64(int(1)<<(bits-1))
	black, luma, chroma := 0.0, 1.0, 1.0
	if partial {
		black, luma, chroma = middle/8, 255.0/219, 255.0/224
	}
	clamp := func(x float64) T { return T(max(0, min(x+0.5, top))) }
	for ; len(pixels) >= 3; pixels = pixels[3:] {
		y, cb, cr := (float64(pixels[0])-black)*luma, (float64(pixels[1])-middle)*chroma, (float64(pixels[2])-middle)*chroma
		pixels[0], pixels[1], pixels[2] = clamp(y+1.402*cr), clamp(y-0.344136*cb-0.714136*cr), clamp(y+1.772*cb)
	}
}

func (f *format) applyPalette(dst, indices []byte) {
	for i := range f.Samples() {
		index := int(indices[i])
		if f.sampleBytes() == 2 {
			index = int(binary.LittleEndian.Uint16(indices[2*i:]))
		}
		span := 1 << (8 * f.sampleBytes())
		if f.signed && index >= span/2 {
			index -= span
		}
		for c := range f.palette {
			dst[3*i+c] = byte(f.palette[c].at(index))
		}
	}
}
