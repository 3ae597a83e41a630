package encode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/draw"
	"sync"

	"github.com/klauspost/compress/zlib"
)

// Constants of the PNG specification, sections 9.2 and 11.2.
const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	pngGrey      = 0
	pngRGB       = 2
	pngFilterUp  = 2
)

// A pngWriter holds the buffers of one encoding.
type pngWriter struct {
	rows   []byte
	stream bytes.Buffer
	zlib   *zlib.Writer
}

var pngWriters = sync.Pool{New: func() any {
	w := new(pngWriter)
	w.zlib, _ = zlib.NewWriterLevel(&w.stream, zlib.BestSpeed)
	return w
}}

// encodePNG filters every row with Up. On slices that is as small as trying all
// five filters, as image/png does, and several times faster.
func encodePNG(img image.Image) []byte {
	size := img.Bounds().Size()
	pix, stride, rowLen, colour := samples(img)
	w := pngWriters.Get().(*pngWriter)
	defer pngWriters.Put(w)
	w.rows = w.rows[:0]
	for y := range size.Y {
		w.rows = append(append(w.rows, pngFilterUp), pix[y*stride:][:rowLen]...)
		if y > 0 {
			row, above := w.rows[len(w.rows)-rowLen:], pix[(y-1)*stride:]
			for x := range row {
				row[x] -= above[x]
			}
		}
	}
	w.stream.Reset()
	w.zlib.Reset(&w.stream)
	_, _ = w.zlib.Write(w.rows)
	_ = w.zlib.Close()

	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	out := append(make([]byte, 0, w.stream.Len()+64), pngSignature...)
	out = appendChunk(out, "IHDR", append(header, 8, colour, 0, 0, 0))
	out = appendChunk(out, "IDAT", w.stream.Bytes())
	return appendChunk(out, "IEND", nil)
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
