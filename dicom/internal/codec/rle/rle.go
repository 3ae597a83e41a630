// Package rle decodes DICOM's run-length coding (PS3.5 annex G).
//
// The format has no checksum: damage is noticed if it changes the length that a
// segment decodes to.
package rle

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

const (
	headerBytes = 64
	maxSegments = 15
)

func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: RLE: %s", codec.ErrCorrupt, fmt.Sprintf(format, args...))
}

// Decode fills dst with the frame in src, which must have the given shape. Each
// sample takes sampleBytes, little endian, and components are interleaved.
func Decode(dst, src []byte, shape codec.Shape, sampleBytes int) error {
	segments := shape.Components * sampleBytes
	switch {
	case sampleBytes < 1 || segments < 1 || segments > maxSegments:
		return fmt.Errorf("%w: RLE: %d components of %d bytes", codec.ErrUnsupported, shape.Components, sampleBytes)
	case len(dst) == 0 || len(dst) != shape.Samples()*sampleBytes:
		return corrupt("a buffer of %d bytes for a frame of %d", len(dst), shape.Samples()*sampleBytes)
	case len(src) < headerBytes:
		return corrupt("the header is cut short")
	}
	word := func(i int) int64 { return int64(binary.LittleEndian.Uint32(src[4*i:])) }
	if word(0) != int64(segments) {
		return corrupt("%d segments, where the DICOM header implies %d", word(0), segments)
	}
	for i := range segments {
		start, end := word(1+i), int64(len(src))
		if i+1 < segments {
			end = word(2 + i)
		}
		if start < headerBytes || start > end || end > int64(len(src)) {
			return corrupt("segment %d lies outside the frame", i+1)
		}
		// A segment holds one byte of every pixel, most significant first (G.2).
		first := i - i%sampleBytes + sampleBytes - 1 - i%sampleBytes
		if err := unpack(dst[first:], src[start:end], segments, shape.Width*shape.Height); err != nil {
			return err
		}
	}
	return nil
}

// unpack writes the count bytes of a segment to every stride'th byte of dst (G.3.2).
func unpack(dst, src []byte, stride, count int) error {
	for at := 0; count > 0; {
		if len(src) < 2 {
			return corrupt("a segment is cut short")
		}
		code := int(int8(src[0]))
		src = src[1:]
		if code == -128 {
			continue
		}
		length := max(code, -code) + 1
		// Some writers pad an odd number of pixels before they code it.
		if length > count+1 {
			return corrupt("a run passes the end of the frame")
		}
		n := min(length, count)
		count -= n
		if code < 0 {
			for value := src[0]; n > 0; n-- {
				dst[at] = value
				at += stride
			}
			src = src[1:]
			continue
		}
		if length > len(src) {
			return corrupt("a segment is cut short")
		}
		for _, value := range src[:n] {
			dst[at] = value
			at += stride
		}
		src = src[length:]
	}
	// Padding may be zeros, the code that does nothing, or one byte of any value.
	if len(src)-bytes.Count(src, []byte{0})-bytes.Count(src, []byte{0x80}) > 1 {
		return corrupt("a segment holds more than the frame")
	}
	return nil
}
