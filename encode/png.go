package encode

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"slices"
	"sync"

	"github.com/scanbench/scanbench/internal/deflate"
	"github.com/scanbench/scanbench/internal/simd"
)

// Constants of the PNG specification, sections 9.2 and 11.2.
const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	pngGrey      = 0
	pngRGB       = 2
	pngFilterUp  = 2
)

// pngBuffers are what one encoding works in.
type pngBuffers struct{ rows, stream []byte }

var pngPool = sync.Pool{New: func() any { return new(pngBuffers) }}

// encodePNG filters every row with Up. On slices that is about as small as
// trying all five filters, as image/png does, and many times faster.
func encodePNG(img image.Image) []byte {
	size := img.Bounds().Size()
	pix, stride, rowLen, colour := samples(img)
	w := pngPool.Get().(*pngBuffers)
	defer pngPool.Put(w)
	w.rows = slices.Grow(w.rows[:0], size.Y*(1+rowLen))
	for y := range size.Y {
		w.rows = append(append(w.rows, pngFilterUp), pix[y*stride:][:rowLen]...)
		if y > 0 {
			subtract(w.rows[len(w.rows)-rowLen:], pix[(y-1)*stride:][:rowLen])
		}
	}
	w.stream = deflate.AppendZlib(w.stream[:0], w.rows)

	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	out := append(make([]byte, 0, len(w.stream)+64), pngSignature...)
	out = appendChunk(out, "IHDR", append(header, 8, colour, 0, 0, 0))
	out = appendChunk(out, "IDAT", w.stream)
	return appendChunk(out, "IEND", nil)
}

// subtract takes each byte of above from that of row, modulo 256. It does eight
// at a time, with each byte's top bit set aside so that none borrows.
func subtract(row, above []byte) {
	const top = 0x8080_8080_8080_8080
	done := simd.Subtract(row, above)
	row, above = row[done:], above[done:]
	for len(row) >= 8 && len(above) >= 8 {
		a, b := binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(above)
		binary.LittleEndian.PutUint64(row, ((a|top)-(b&^top))^((a^^b)&top))
		row, above = row[8:], above[8:]
	}
	for x := range row {
		row[x] -= above[x]
	}
}

// samples returns the rows of img as 8-bit grey or RGB.
func samples(img image.Image) (pix []byte, stride, rowLen int, colour byte) {
	bounds := img.Bounds()
	if grey, ok := img.(*image.Gray); ok {
		return grey.Pix, grey.Stride, bounds.Dx(), pngGrey
	}
	rgba := image.NewRGBA(bounds)
	draw.Draw(rgba, bounds, img, bounds.Min, draw.Src)
	pix = rgba.Pix[:0] // alpha is premultiplied, so dropping it puts the picture on black
	for i := 0; i < len(rgba.Pix); i += 4 {
		pix = append(pix, rgba.Pix[i], rgba.Pix[i+1], rgba.Pix[i+2])
	}
	return pix, 3 * bounds.Dx(), 3 * bounds.Dx(), pngRGB
}

func appendChunk(out []byte, name string, data []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(data)))
	start := len(out)
	out = append(append(out, name...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}
