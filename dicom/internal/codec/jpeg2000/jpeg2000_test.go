package jpeg2000

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

// portably runs f without the assembly.
func portably(f func()) {
	defer func(was bool) { accelerated = was }(accelerated)
	accelerated = false
	f()
}

func TestFixtures(t *testing.T) {
	for _, p := range fixtures {
		t.Run(p.name, func(t *testing.T) {
			_, src := fixture(t, p.name)
			want := codec.Info{Precision: p.precision, Signed: p.signed}
			if strings.Contains(p.options, "-mct 1") {
				want.Colour = codec.RGB
			}
			if got := p.expect(t, src, p.samples(), p.tolerance); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			portably(func() { p.expect(t, src, p.samples(), p.tolerance) })
			h, err := ReadHeader(src, p.shape())
			if err != nil || h.Info != want || h.Subsampled != (p.chroma > 1) || h.Codestream[1] != markerSOC&0xFF {
				t.Errorf("ReadHeader gave %+v, subsampled %v, error %v", h.Info, h.Subsampled, err)
			}
		})
	}
}

func TestRewrittenSyntax(t *testing.T) {
	for _, r := range rewrites {
		t.Run(r.name, func(t *testing.T) {
			p, src := edited(t, r.fixture, r.edit)
			before := slices.Clone(src)
			p.expect(t, src, p.samples(), 0)
			if !bytes.Equal(src, before) {
				t.Error("Decode changed its input")
			}
		})
	}
}

func TestLastTilePartWithoutLength(t *testing.T) {
	p, src := fixture(t, "tiles.j2k")
	clear(src[bytes.LastIndex(src, []byte{0xFF, 0x90})+6:][:4])
	p.expect(t, append(src, 0), p.samples(), 0)
}

func TestStatedColour(t *testing.T) {
	p, stream := fixture(t, "chroma.j2k")
	const header = "\x00\x00\x00\x17jp2h\x00\x00\x00\x0fcolr\x01\x00\x00\x00\x00\x00\x12\x00\x00\x00\x00jp2c"
	if info := p.expect(t, append([]byte(jp2Signature+header), stream...), p.samples(), 0); info.Colour != codec.YCbCr {
		t.Errorf("an sYCC file gave colour %d", info.Colour)
	}
}

func TestDerivedStepSizes(t *testing.T) {
	q := quantisation{kind: 1, steps: binary.BigEndian.AppendUint16(nil, 14<<11|300)}
	for band, want := range []int{14, 14, 14, 14, 13, 13, 13, 12} { // by equation E-5
		if exponent, mantissa, valid := q.step(band); exponent != want || mantissa != 300 || !valid {
			t.Errorf("band %d: got %d, %d, %v; want %d, 300", band, exponent, mantissa, valid, want)
		}
	}
}

func TestROIShiftSparesTheBackground(t *testing.T) {
	d := blockDecoder{columns: []column{{magnitudes: [4]uint32{0, 15<<1 | 1, 16<<1 | 1, 80<<1 | 1}}}}
	d.undoROIShift(4)
	if got, want := d.columns[0].magnitudes, [4]uint32{0, 15<<1 | 1, 1 << 1, 5 << 1}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryTruncationFails(t *testing.T) {
	for _, f := range fixtures {
		p, src := fixture(t, f.name)
		for n := range src {
			if _, _, err := p.decode(src[:n]); !errors.Is(err, codec.ErrCorrupt) {
				t.Fatalf("%s cut to %d of %d bytes: error %v", p.name, n, len(src), err)
			}
		}
	}
}

func TestBadStreams(t *testing.T) {
	body := func(edit func([]byte) []byte) func(*draft) {
		return func(d *draft) { d.parts[0].body = edit(d.parts[0].body) }
	}
	for _, c := range []struct {
		fixture string
		edit    func(*draft)
		kind    error
		message string
	}{
		{"plain.j2k", set(markerSIZ, 2, 0x7F), codec.ErrCorrupt, "DICOM header says 33x21x1"},
		{"plain.j2k", set(markerSIZ, 0, 0x80), codec.ErrUnsupported, "part 2"},
		{"plain.j2k", set(markerSIZ, 18, 0, 0, 0, 0), codec.ErrCorrupt, "first tile"},
		{"plain.j2k", set(markerSIZ, 18, 0, 0, 0, 1, 0, 0, 0, 1), codec.ErrCorrupt, "more tiles"},
		{"plain.j2k", set(markerSIZ, 36, 23), codec.ErrUnsupported, "24 bits"},
		{"plain.j2k", set(markerSIZ, 37, 0), codec.ErrCorrupt, "no samples"},
		{"plain.j2k", set(markerCOD, 2, 0xFF, 0xFF), codec.ErrCorrupt, "cut short"},
		{"plain.j2k", set(markerCOD, 5, 33), codec.ErrCorrupt, "invalid parameters"},
		{"plain.j2k", set(markerCOD, 5, 32), codec.ErrCorrupt, "no step size"},
		{"plain.j2k", set(markerCOD, 6, 8, 8), codec.ErrCorrupt, "invalid parameters"},
		{"plain.j2k", set(markerCOD, 8, styleHT), ErrHT, "HTJ2K"},
		{"chroma.j2k", set(markerCOD, 4, 1), codec.ErrCorrupt, "unlike components"},
		{"plain.j2k", body(func(b []byte) []byte { return b[:len(b)-1] }), codec.ErrCorrupt, "cut short"},
		{"plain.j2k", body(func(b []byte) []byte { clear(b[len(b)/8:]); return b }), codec.ErrCorrupt, "no packet"},
		{"plain.j2k", body(func(b []byte) []byte { return append(b[:len(b)-2], 0xFF, 0xD9) }), codec.ErrCorrupt, "marker inside"},
		{"checked.j2k", body(func(b []byte) []byte { b[len(b)/2] ^= 4; return b }), codec.ErrCorrupt, "fails its check"},
		{"markers.j2k", func(d *draft) { d.parts = d.parts[1:] }, codec.ErrCorrupt, "tile is missing"},
		{"tiles.j2k", func(d *draft) { d.parts = slices.Delete(d.parts, 1, 2) }, codec.ErrCorrupt, "cut short"},
		{"markers.j2k", func(d *draft) {
			d.main = append(d.main, segment{markerPOC, []byte{0, 0, 0, 2, 1, 1, 0}})
		}, codec.ErrCorrupt, "leaves packets out"},
		{"plain.j2k", func(d *draft) {
			d.main = append(d.main, segment{markerRGN, []byte{0, 0, 200}})
		}, codec.ErrUnsupported, "bit-planes"},
	} {
		p, src := edited(t, c.fixture, c.edit)
		if _, _, err := p.decode(src); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %v with %q", err, c.kind, c.message)
		}
	}
}

// A packet of one byte can make the parser visit every code-block of a frame.
func TestWorkIsBounded(t *testing.T) {
	_, src := edited(t, "checked.j2k", func(d *draft) {
		side := []byte{0, 0, 2, 0, 0, 0, 2, 0}
		set(markerSIZ, 2, side...)(d)
		set(markerSIZ, 18, side...)(d)
		set(markerCOD, 2, 0xFF, 0xFF, 0, 0, 0, 0)(d)
		d.parts[0].body = bytes.Repeat([]byte{0x80}, 0xFFFF)
	})
	_, _, err := picture{width: 512, height: 512, components: 1}.decode(src)
	if !errors.Is(err, codec.ErrUnsupported) {
		t.Errorf("got %v, want too many layers", err)
	}
}

// FuzzDecode takes the shape from the stream, so as to get past that check.
func FuzzDecode(f *testing.F) {
	for _, p := range fixtures {
		_, src := fixture(f, p.name)
		f.Add(src)
	}
	for _, r := range rewrites {
		_, src := edited(f, r.fixture, r.edit)
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		_, size, _ := bytes.Cut(src, []byte{0xFF, 0x51})
		r := reader{data: size}
		_, x1, y1, x0, y0, _ := r.take(4), r.uint(4), r.uint(4), r.uint(4), r.uint(4), r.take(16)
		p := picture{width: (x1 - x0) & 127, height: (y1 - y0) & 127, components: r.uint(2) & 7}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, _, err := p.decode(src)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20+2000*uint64(len(src)) {
			t.Fatalf("%d bytes allocated for a stream of %d", used, len(src))
		}
		if err == nil {
			portably(func() { p.expect(t, src, got, 0) })
		} else if !errors.Is(err, codec.ErrCorrupt) && !errors.Is(err, codec.ErrUnsupported) {
			t.Fatalf("an error of no kind: %v", err)
		}
	})
}
