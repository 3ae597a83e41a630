package rle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
)

func frame(segments ...[]byte) []byte {
	src := make([]byte, headerBytes)
	src[0] = byte(len(segments))
	for i, segment := range segments {
		binary.LittleEndian.PutUint32(src[4+4*i:], uint32(len(src)))
		src = append(src, segment...)
	}
	return src
}

// encode follows G.3.1, with runs of random lengths.
func encode(random *rand.Rand, raw []byte, components, sampleBytes int) []byte {
	var segments [][]byte
	for c := range components {
		for b := sampleBytes - 1; b >= 0; b-- {
			var plane, segment []byte
			for pixel := range slices.Chunk(raw, components*sampleBytes) {
				plane = append(plane, pixel[c*sampleBytes+b])
			}
			for len(plane) > 0 {
				n := min(1+random.IntN(128), len(plane))
				if n > 1 && bytes.Count(plane[:n], plane[:1]) == n {
					segment = append(segment, byte(1-n), plane[0])
				} else {
					segment = append(append(segment, byte(n-1)), plane[:n]...)
				}
				plane = plane[n:]
			}
			segments = append(segments, append(segment, make([]byte, len(segment)%2)...))
		}
	}
	return frame(segments...)
}

// decoder gives Decode the form of the other decoders.
func decoder(precision int) codectest.Decoder {
	return func(dst []uint16, src []byte, shape codec.Shape) (codec.Info, error) {
		p := codectest.Picture{Shape: shape, Precision: precision}
		raw := make([]byte, len(dst)*p.SampleBytes())
		for i := range raw {
			raw[i] = byte(dst[0])
		}
		err := Decode(raw, src, shape, p.SampleBytes())
		if err == nil {
			copy(dst, p.Unpack(raw))
		}
		return codec.Info{Precision: precision}, err
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		p, sampleBytes := codectest.Random(random, 60, 8), 1<<random.IntN(3)
		raw := make([]byte, p.Samples()*sampleBytes)
		for i := range raw[:len(raw)/2] {
			raw[i] = byte(random.Uint32())
		}
		got := bytes.Repeat([]byte{1}, len(raw))
		if err := Decode(got, encode(random, raw, p.Components, sampleBytes), p.Shape, sampleBytes); err != nil || !bytes.Equal(got, raw) {
			t.Fatalf("%v of %d bytes differs: %v", p.Shape, sampleBytes, err)
		}
	}
}

var (
	small       = codec.Shape{Width: 3, Height: 3, Components: 1}
	smallStream = frame([]byte{0xFB, 1, 0x80, 2, 2, 3, 4}, []byte{0, 9, 0xF9, 7})
)

func TestByteOrder(t *testing.T) {
	decoder(16).Expect(t, smallStream, small, []uint16{0x109, 0x107, 0x107, 0x107, 0x107, 0x107, 0x207, 0x307, 0x407}, 0)
}

func TestPadding(t *testing.T) {
	for _, segment := range [][]byte{{0xF8, 5, 0}, {0xF8, 5, 0xFF}, {0xF7, 5}, {0xF8, 5, 0, 0}, {0xF8, 5, 0x80, 0x80}} {
		decoder(8).Expect(t, frame(segment), small, slices.Repeat([]uint16{5}, 9), 0)
	}
}

func TestDamage(t *testing.T) {
	decoder(16).Damage(t, smallStream, small)
	decoder(8).Refuse(t, frame([]byte{0xF0, 5}), small, codec.ErrCorrupt, "passes the end")
	decoder(8).Refuse(t, frame([]byte{0xF8, 5, 0xF8, 5}), small, codec.ErrCorrupt, "more than the frame")
	decoder(8).Refuse(t, smallStream, small, codec.ErrCorrupt, "2 segments")
	if err := Decode(make([]byte, 9*16), smallStream, small, 16); !errors.Is(err, codec.ErrUnsupported) {
		t.Errorf("16 segments: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	codectest.Seed(f, smallStream, small)
	p := codectest.Colour(20, 10, 16)
	codectest.Seed(f, encode(rand.New(rand.NewPCG(1, 2)), make([]byte, 2*p.Samples()), 3, 2), p.Shape)
	decoder(16).Fuzz(f)
}
