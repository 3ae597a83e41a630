package jpeg2000

import (
	"bytes"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

const jp2Signature = "\x00\x00\x00\x0cjP  \r\n\x87\n"

// unwrap returns the codestream of a JP2 file (annex I) and the colour space
// that it states. DICOM forbids the wrapper, but some writers add it.
func unwrap(src []byte) ([]byte, codec.Colour, error) {
	colour := codec.Unstated
	if !bytes.HasPrefix(src, []byte(jp2Signature)) {
		return src, colour, nil
	}
	for r := (reader{data: src}); len(r.data) > 0; {
		length, kind, head := r.uint(4), string(r.take(4)), 8
		if length == 1 {
			length, head = r.uint(8), 16
		}
		if kind == "jp2h" {
			continue // a box of boxes: step inside
		}
		if kind == "jp2c" {
			return r.data, colour, nil // a codestream marks its own end
		}
		box := reader{data: r.take(length - head)}
		if r.short {
			break
		}
		if kind == "colr" && colour == codec.Unstated {
			colour = statedColour(box)
		}
		if kind == "cdef" && reordersChannels(box) {
			return nil, colour, unsupported("a JP2 file with reordered channels")
		}
	}
	return nil, colour, corrupt("a JP2 file with no codestream")
}

// statedColour reads a colour specification box (I.5.3.3).
func statedColour(box reader) codec.Colour {
	const enumerated, sRGB, sYCC = 1, 16, 18
	method, _, space := box.uint(1), box.take(2), box.uint(4)
	switch {
	case method == enumerated && space == sRGB:
		return codec.RGB
	case method == enumerated && space == sYCC:
		return codec.YCbCr
	}
	return codec.Unstated
}

// reordersChannels reads a channel definition box (I.5.3.6).
func reordersChannels(box reader) bool {
	for box.take(2); len(box.data) >= 6; {
		channel, kind, colour := box.uint(2), box.uint(2), box.uint(2)
		if kind == 0 && colour != 0 && colour != 0xFFFF && colour != channel+1 {
			return true
		}
	}
	return false
}
