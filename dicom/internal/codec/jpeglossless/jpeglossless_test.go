package jpeglossless

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

var decode = codectest.Twins(Decode, &accelerated)

// A coding is one way to write a picture.
type coding struct {
	codectest.Picture
	predictor, shift int
	rows             int  // in a restart interval
	separate         bool // a scan for each component
}

// Each component has its own table. Its nth code is n ones and a zero, for n up
// to 14, and then there are two of 16 bits. The first is for category n+component.
func table(component int) []byte {
	body := append([]byte{byte(component)}, append(slices.Repeat([]byte{1}, 15), 2)...)
	for n := range 17 {
		body = append(body, byte((n+component)%17))
	}
	return codectest.Segment(t81.DHT, body...)
}

func putDifference(w *codectest.Writer, component int, difference int16) {
	d := int(difference)
	category := bits.Len(uint(max(d, -d)))
	if n := (category - component + 17) % 17; n < 16 {
		w.Put(-2, n+1)
	} else {
		w.Put(-1, 16)
	}
	if d < 0 {
		d--
	}
	w.Put(d, category%16)
}

// interval codes the rows of values by H.1.2.1.
func (e coding) interval(values []uint16, components []int) []byte {
	var w codectest.Writer
	for pixel := range len(values) / e.Components {
		for _, component := range components {
			back := func(n int) int { return int(values[max(0, pixel-n)*e.Components+component] >> e.shift) }
			a, b, c := back(1), back(e.Width), back(e.Width+1)
			prediction := []int{a, b, c, a + b - c, a + (b-c)>>1, b + (a-c)>>1, (a + b) / 2}[e.predictor-1]
			switch {
			case pixel == 0:
				prediction = 1 << (e.Precision - e.shift - 1)
			case pixel < e.Width:
				prediction = a
			case pixel%e.Width == 0:
				prediction = b
			}
			putDifference(&w, component, int16(back(0)-prediction))
		}
	}
	return w.Bytes()
}

func (e coding) encode(values []uint16) []byte {
	units, all := e.rows*e.Width, []int{0, 1, 2}[:e.Components]
	parts := [][]byte{e.Header(t81.Lossless), codectest.Segment(t81.DRI, byte(units>>8), byte(units))}
	if units == 0 {
		units = len(values)
	}
	together := len(all)
	if e.separate {
		together = 1
	}
	for components := range slices.Chunk(all, together) {
		header := []byte{byte(len(components))}
		for _, c := range components {
			parts, header = append(parts, table(c)), append(header, byte(c+1), byte(c<<4))
		}
		parts = append(parts, codectest.Segment(t81.SOS, append(header, byte(e.predictor), 0, byte(e.shift))...))
		for i, rows := range slices.Collect(slices.Chunk(values, units*e.Components)) {
			if i > 0 {
				parts = append(parts, []byte{0xFF, t81.RST0 + byte(i-1)%8})
			}
			parts = append(parts, e.interval(rows, components))
		}
	}
	return codectest.Stream(parts...)
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 15 * 7 * 4 {
		e := coding{Picture: codectest.Random(random, 40, 2+i%15), predictor: 1 + i%7, rows: random.IntN(4), separate: random.IntN(2) == 0}
		e.shift = random.IntN(2) * random.IntN(e.Precision)
		t.Run(fmt.Sprint(e), func(t *testing.T) {
			want := e.Values()
			for i := range want {
				want[i] &^= 1<<e.shift - 1
			}
			if info := decode.Expect(t, e.encode(e.Values()), e.Shape, want, 0); info != (codec.Info{Precision: e.Precision}) {
				t.Errorf("info %+v", info)
			}
		})
	}
}

func TestCategory16(t *testing.T) {
	e, values := coding{Picture: codectest.Grey(6, 1, 16), predictor: 1}, []uint16{0, 0x8000, 0xFFFF, 0x7FFF, 0, 0xFFFF}
	decode.Expect(t, e.encode(values), e.Shape, values, 0)
}

var (
	grey   = coding{Picture: codectest.Grey(13, 9, 16), predictor: 1}
	colour = coding{Picture: codectest.Colour(7, 6, 8), predictor: 6, rows: 2}
	planar = coding{Picture: codectest.Colour(5, 4, 12), predictor: 4, separate: true}
)

func TestDamage(t *testing.T) {
	for _, e := range []coding{grey, colour, planar} {
		decode.Damage(t, e.encode(e.Values()), e.Shape)
	}
}

func TestHabitsOfWriters(t *testing.T) {
	src := grey.encode(grey.Values())
	for name, src := range map[string][]byte{
		"fill bytes":          codectest.Insert(codectest.Insert(src, t81.EOI, 0xFF, 0xFF), t81.DHT, 0xFF),
		"padded fragments":    codectest.Insert(codectest.Insert(src, t81.EOI, 0), t81.SOS, 0),
		"a last restart":      codectest.Insert(src, t81.EOI, 0xFF, t81.RST0),
		"a comment":           codectest.Insert(src, t81.DHT, codectest.Segment(0xFE, 0xFF, t81.EOI)...),
		"bytes after the end": append(slices.Clone(src), 1, 2, 3),
		"sampling of 2 x 2":   codectest.Patch(src, t81.Lossless, 7, 0x22),
		"height in DNL":       codectest.Insert(codectest.Patch(src, t81.Lossless, 1, 0, 0), t81.EOI, codectest.Segment(t81.DNL, 0, 9)...),
	} {
		t.Run(name, func(t *testing.T) { decode.Expect(t, src, grey.Shape, grey.Values(), 0) })
	}
}

func TestRefusals(t *testing.T) {
	src := colour.encode(colour.Values())
	for words, src := range map[string][]byte{
		"predictor 0":               codectest.Patch(src, t81.SOS, 7, 0),
		"point transform":           codectest.Patch(src, t81.SOS, 9, 8),
		"the frame lacks":           codectest.Patch(src, t81.SOS, 3, 1),
		"table is missing":          codectest.Patch(src, t81.SOS, 2, 0x30),
		"not whole rows":            codectest.Patch(src, t81.DRI, 1, 5),
		"samples of 17 bits":        codectest.Patch(src, t81.Lossless, 0, 17),
		"too many codes":            codectest.Patch(src, t81.DHT, 1, 2, 0),
		"differences of 17 bits":    codectest.Patch(src, t81.DHT, 17, 17),
		"restart marker is missing": codectest.Insert(src, t81.RST0, 0xFF, t81.RST0+1),
		"more than the frame":       codectest.Insert(src, t81.EOI, 0x12),
		"two frame headers":         codectest.Insert(src, t81.SOS, colour.Header(t81.Lossless)...),
		"two scans":                 codectest.Insert(src, t81.EOI, codectest.Segment(t81.SOS, 1, 1, 0, 1, 0, 0)...),
		"number of lines":           codectest.Insert(src, t81.EOI, codectest.Segment(t81.DNL, 0, 5)...),
	} {
		decode.Refuse(t, src, colour.Shape, codec.ErrCorrupt, words)
	}
	decode.Refuse(t, codectest.Patch(src, t81.Lossless, 7, 0x21), colour.Shape, codec.ErrUnsupported, "subsampled")
	decode.Refuse(t, codectest.Stream(colour.Header(0xCB)), colour.Shape, codec.ErrUnsupported, "arithmetic")
}

func FuzzDecode(f *testing.F) {
	for _, e := range []coding{grey, colour, planar} {
		codectest.Seed(f, e.encode(e.Values()), e.Shape)
	}
	decode.Fuzz(f)
}
