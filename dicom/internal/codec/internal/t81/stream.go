// Package t81 reads the syntax of ITU-T T.81 that the JPEG, lossless JPEG and
// JPEG-LS decoders share: marker segments, restart intervals, bits and Huffman
// codes. Clause numbers in the comments are those of T.81.
package t81

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

// Markers (table B.1, and T.87 table C.1).
const (
	Baseline    = 0xC0
	Extended    = 0xC1
	Progressive = 0xC2
	Lossless    = 0xC3
	DHT         = 0xC4
	RST0        = 0xD0
	SOI         = 0xD8
	EOI         = 0xD9
	SOS         = 0xDA
	DQT         = 0xDB
	DNL         = 0xDC
	DRI         = 0xDD
	APP0        = 0xE0
	LS          = 0xF7 // starts a JPEG-LS frame
	LSE         = 0xF8
)

// MaxComponents is the most that a scan can hold, and that a frame may here.
const MaxComponents = 4

// Corrupt returns an error that wraps [codec.ErrCorrupt].
func Corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: JPEG: %s", codec.ErrCorrupt, fmt.Sprintf(format, args...))
}

// Unsupported returns an error that wraps [codec.ErrUnsupported].
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: JPEG: %s", codec.ErrUnsupported, fmt.Sprintf(format, args...))
}

var errShort = Corrupt("the stream is cut short")

// A Process is one of the ways of coding a frame.
type Process interface {
	// Segment is given each marker segment that [Stream] does not read itself.
	Segment(marker byte, body []byte) error
	// Scan decodes a scan, taking its data from [Stream.Interval].
	Scan(scan *Scan) error
}

// A Stream walks the segments of a frame. It keeps its buffer between frames.
type Stream struct {
	Frame
	Restart int // units in a restart interval; 0 if a scan is one interval

	rest      []byte
	scan      Scan
	scanned   [MaxComponents]bool
	intervals int    // read so far in this scan
	unstuffed []byte // the data of the current interval
}

// Read passes the segments and scans of src to p. The frame must have the given
// shape, start with one of the markers in kinds, and be whole.
func (s *Stream) Read(p Process, src []byte, shape codec.Shape, samples int, kinds ...byte) error {
	if samples == 0 || samples != shape.Samples() {
		return Corrupt("a buffer of %d samples for a frame of %d", samples, shape.Samples())
	}
	rest, found := bytes.CutPrefix(src, []byte{0xFF, SOI})
	if !found {
		return Corrupt("no start marker")
	}
	*s = Stream{Frame: Frame{Shape: shape}, rest: rest, unstuffed: s.unstuffed}
	defer func() { s.rest = nil }()
	for {
		marker, err := s.marker()
		if err != nil {
			return err
		}
		if marker == EOI {
			break
		}
		if isFrame(marker) && !slices.Contains(kinds, marker) {
			return Unsupported("a %s frame, which this transfer syntax does not allow", frameName(marker))
		}
		if err := s.segment(p, marker); err != nil {
			return err
		}
	}
	if s.Kind == 0 || slices.Contains(s.scanned[:s.Components], false) {
		return Corrupt("the stream ends before every component is coded")
	}
	return nil
}

// marker reads a marker. Zeros may precede it, where a writer has padded a
// DICOM fragment, and then any number of fill bytes (B.1.1.2).
func (s *Stream) marker() (byte, error) {
	rest := bytes.TrimLeft(s.rest, "\x00")
	fill := 0
	for fill < len(rest) && rest[fill] == 0xFF {
		fill++
	}
	if fill == len(rest) {
		return 0, errShort
	}
	if fill == 0 {
		return 0, Corrupt("data where a marker should be")
	}
	s.rest = rest[fill+1:]
	return rest[fill], nil
}

func (s *Stream) segment(p Process, marker byte) error {
	if marker&^7 == RST0 {
		return nil // some writers end the last interval with one too
	}
	if marker < Baseline || marker == SOI {
		return Corrupt("a stray marker FF%02X", marker)
	}
	if len(s.rest) < 2 || Number(s.rest[:2]) > len(s.rest) {
		return errShort
	}
	length := Number(s.rest[:2])
	if length < 2 {
		return Corrupt("a segment of %d bytes", length)
	}
	body := s.rest[2:length]
	s.rest = s.rest[length:]
	switch {
	case isFrame(marker):
		return s.readFrame(marker, body)
	case marker == SOS:
		if err := s.readScan(body); err != nil {
			return err
		}
		return p.Scan(&s.scan)
	case marker == DRI:
		if len(body) < 2 || len(body) > 4 { // JPEG-LS allows the longer forms
			return Corrupt("a restart interval of %d bytes", len(body))
		}
		s.Restart = Number(body)
	case marker == DNL:
		if len(body) > 4 || Number(body) != s.Height {
			return Corrupt("a number of lines other than the %d of the DICOM header", s.Height)
		}
	default:
		return p.Segment(marker, body)
	}
	return nil
}

// Number returns the big-endian value of up to four bytes.
func Number(b []byte) int {
	n := 0
	for _, digit := range b {
		n = n<<8 | int(digit)
	}
	return n
}
