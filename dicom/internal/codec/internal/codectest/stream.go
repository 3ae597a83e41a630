package codectest

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

// Segment returns a marker segment.
func Segment(marker byte, body ...byte) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(2+len(body))), body...)
}

// Stream returns the parts between a start and an end marker.
func Stream(parts ...[]byte) []byte {
	return slices.Concat([]byte{0xFF, t81.SOI}, slices.Concat(parts...), []byte{0xFF, t81.EOI})
}

// Header returns a frame header whose components are numbered from 1.
func (p Picture) Header(marker byte) []byte {
	body := []byte{byte(p.Precision), byte(p.Height >> 8), byte(p.Height), byte(p.Width >> 8), byte(p.Width), byte(p.Components)}
	for c := range p.Components {
		body = append(body, byte(c+1), 0x11, 0)
	}
	return Segment(marker, body...)
}

// Find returns the offset of the first such marker.
func Find(src []byte, marker byte) int { return bytes.Index(src, []byte{0xFF, marker}) }

// Patch returns src with bytes replaced at an offset in the body of a segment.
func Patch(src []byte, marker byte, offset int, with ...byte) []byte {
	src = slices.Clone(src)
	copy(src[Find(src, marker)+4+offset:], with)
	return src
}

// Insert returns src with parts before the first such marker.
func Insert(src []byte, marker byte, parts ...byte) []byte {
	return slices.Insert(slices.Clone(src), Find(src, marker), parts...)
}

// Repeat turns a stream of one scan, which holds so many units, into a frame
// with a copy of the picture in each restart interval.
func Repeat(src []byte, frame byte, height, units, copies int) []byte {
	height *= copies
	src = Patch(src, frame, 1, byte(height>>8), byte(height))
	src = Insert(src, t81.SOS, Segment(t81.DRI, byte(units>>8), byte(units))...)
	scan, end := Find(src, t81.SOS)+2, Find(src, t81.EOI)
	data, out := src[scan+t81.Number(src[scan:scan+2]):end], slices.Clone(src[:end])
	for i := range copies - 1 {
		out = append(append(out, 0xFF, t81.RST0+byte(i%8)), data...)
	}
	return append(out, 0xFF, t81.EOI)
}

// A Writer collects entropy-coded data, stuffed as in JPEG or in JPEG-LS.
type Writer struct {
	LS   bool
	data []byte
	free int // bits left in the last byte
}

// Put writes the low n bits of value.
func (w *Writer) Put(value, n int) {
	for n--; n >= 0; n-- {
		if w.free == 0 {
			w.free = 8
			if w.LS && bytes.HasSuffix(w.data, []byte{0xFF}) {
				w.free = 7
			}
			w.data = append(w.data, 0)
		}
		w.free--
		w.data[len(w.data)-1] |= byte(value >> n & 1 << w.free)
	}
}

// Bytes pads and returns the data.
func (w *Writer) Bytes() []byte {
	if !w.LS {
		w.Put(-1, w.free)
		return bytes.ReplaceAll(w.data, []byte{0xFF}, []byte{0xFF, 0})
	}
	if bytes.HasSuffix(w.data, []byte{0xFF}) {
		w.Put(0, 1)
	}
	return w.data
}
