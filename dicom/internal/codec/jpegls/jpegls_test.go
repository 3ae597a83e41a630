package jpegls

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

var decode = codectest.Twins(Decode, &accelerated)

const decompress = "dcmdjpls +px"

// fixtures are the streams in testdata. DCMTK made them, through
//
//	go test -tags reference -run TestReferenceFixtures -update
var fixtures = codectest.Fixtures{
	"grey.jls":      {Picture: codectest.Grey(25, 14, 16), Compress: "dcmcjpls"},
	"component.jls": {Picture: codectest.Colour(14, 9, 8), Compress: "dcmcjpls +pc +in"},
	"line.jls":      {Picture: codectest.Colour(14, 9, 8), Compress: "dcmcjpls +pc +il +t1 5 +t2 9 +t3 40"},
	"sample.jls":    {Picture: codectest.Colour(14, 9, 8), Compress: "dcmcjpls +pc +is"},
	"near.jls":      {Picture: codectest.Colour(14, 9, 8), Compress: "dcmcjpls +en +md 3 +is", Decompress: decompress},
}

func TestFixtures(t *testing.T) {
	for name, c := range fixtures {
		t.Run(name, func(t *testing.T) {
			src, want := fixtures.Load(t, name)
			decode.Expect(t, src, c.Shape, want, 0)
			decode.Damage(t, src, c.Shape)
			if name != "component.jls" {
				tall := codec.Shape{Width: c.Width, Height: 10 * c.Height, Components: c.Components}
				decode.Expect(t, codectest.Repeat(src, t81.LS, c.Height, c.Height, 10), tall, slices.Repeat(want, 10), 0)
			}
		})
	}
}

// The worked example of H.3.
func TestStandardExample(t *testing.T) {
	p := codectest.Grey(4, 4, 8)
	data := "\xC0\x00\x00\x6C\x80\x20\x8E\x01\xC0\x00\x00\x57\x40\x00\x00\x6E\xE6\x00\x00\x01\xBC\x18\x00\x00\x05\xD8\x00\x00\x91\x60"
	src := codectest.Stream(p.Header(t81.LS), codectest.Segment(t81.SOS, 1, 1, 0, 0, 0, 0), []byte(data))
	decode.Expect(t, src, p.Shape, []uint16{0, 0, 90, 74, 68, 50, 43, 205, 64, 145, 145, 145, 100, 145, 145, 145}, 0)
}

func TestDefaultThresholds(t *testing.T) {
	for _, c := range []struct {
		precision, near int
		want            [3]int
	}{{8, 0, [3]int{3, 7, 21}}, {8, 3, [3]int{12, 22, 42}}, {12, 0, [3]int{18, 67, 276}}, {16, 0, [3]int{18, 67, 276}}, {6, 0, [3]int{2, 3, 5}}, {2, 0, [3]int{2, 3, 3}}} {
		var p preset
		if !p.complete(c.precision, c.near) || p.thresholds != c.want {
			t.Errorf("%d bits within %d: %v, want %v", c.precision, c.near, p.thresholds, c.want)
		}
	}
}

func randomEncoder(random *rand.Rand, precision int) encoder {
	e := encoder{Picture: codectest.Grey(1+random.IntN(120), 1+random.IntN(60), precision)}
	e.maxValue = 1<<precision - 1 - random.IntN(2)*random.IntN(1<<precision-2)
	e.near = random.IntN(2) * random.IntN(min(e.maxValue/2, 20)+1)
	e.reset = []int{3, 31, 64, 255}[random.IntN(4)]
	floor := e.near + 1
	for i := range e.thresholds {
		floor = min(floor+random.IntN(1<<(precision/2+i)), e.maxValue)
		e.thresholds[i] = floor
	}
	return e
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		e := randomEncoder(random, 2+i%15)
		t.Run(fmt.Sprint(e.Picture, e.preset, e.near), func(t *testing.T) {
			values := e.Values()
			for j, v := range values {
				if i%4 == 0 { // noise over the whole range
					v = uint16(random.Uint32())
				}
				values[j] = uint16(int(v) % (e.maxValue + 1))
			}
			src, want := e.encode(values)
			decode.Expect(t, src, e.Shape, want, 0)
			decode.Expect(t, src, e.Shape, values, e.near)
		})
	}
}

// A steep ramp drives corrections to both their limits, and blank lines drive the
// run index to its own.
func TestLimitsOfAdaptation(t *testing.T) {
	e := encoder{Picture: codectest.Grey(65535, 6, 16), preset: preset{65535, [3]int{18, 67, 276}, 64}}
	values := make([]uint16, e.Samples())
	for x := range e.Width {
		values[3*e.Width+x], values[5*e.Width+x] = uint16(300*x), uint16(-500*x)
	}
	src, _ := e.encode(values)
	decode.Expect(t, src, e.Shape, values, 0)
}

func TestRefusals(t *testing.T) {
	src, _ := fixtures.Load(t, "line.jls")
	shape := fixtures["line.jls"].Shape
	decode.Refuse(t, codectest.Patch(src, t81.SOS, 8, 3), shape, codec.ErrCorrupt, "interleave mode 3")
	decode.Refuse(t, codectest.Patch(src, t81.SOS, 7, 200), shape, codec.ErrCorrupt, "out of range")
	decode.Refuse(t, codectest.Patch(src, t81.LSE, 1, 1, 0), shape, codec.ErrCorrupt, "out of range")
	for words, src := range map[string][]byte{
		"mapping table":    codectest.Patch(src, t81.SOS, 2, 1),
		"point transform":  codectest.Patch(src, t81.SOS, 9, 1),
		"colour transform": codectest.Insert(src, t81.LS, codectest.Segment(t81.APP0+8, []byte("mrfx\x01")...)...),
	} {
		decode.Refuse(t, src, shape, codec.ErrUnsupported, words)
	}
}

func FuzzDecode(f *testing.F) {
	for name, c := range fixtures {
		src, _ := fixtures.Load(f, name)
		codectest.Seed(f, src, c.Shape)
	}
	decode.Fuzz(f)
}
