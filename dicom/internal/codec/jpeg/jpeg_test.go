package jpeg

import (
	"bytes"
	"image"
	stdjpeg "image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

var decode codectest.Decoder = Decode

const decompress = "dcmdjpeg +cn +px"

// fixtures are the streams in testdata. DCMTK made them, through
//
//	go test -tags reference -run TestReferenceFixtures -update
var fixtures = codectest.Fixtures{
	"extended.jpg":    {Picture: codectest.Grey(21, 16, 12), Compress: "dcmcjpeg +ee +bt", Decompress: decompress},
	"rgb.jpg":         {Picture: codectest.Colour(11, 8, 8), Compress: "dcmcjpeg +eb +cr +s4", Decompress: decompress},
	"444.jpg":         {Picture: codectest.Colour(9, 5, 8), Compress: "dcmcjpeg +eb +s4", Decompress: decompress},
	"422.jpg":         {Picture: codectest.Colour(19, 8, 8), Compress: "dcmcjpeg +eb +s2", Decompress: decompress},
	"progressive.jpg": {Picture: codectest.Colour(19, 17, 8), Compress: "dcmcjpeg +ep +n1", Decompress: decompress},
}

func TestFixtures(t *testing.T) {
	for name, c := range fixtures {
		t.Run(name, func(t *testing.T) {
			src, want := fixtures.Load(t, name)
			if info := decode.Expect(t, src, c.Shape, want, 0); info.Precision != c.Precision {
				t.Errorf("info %+v", info)
			}
			decode.Damage(t, src, c.Shape)
		})
	}
}

func TestRestarts(t *testing.T) {
	for _, c := range []struct {
		name  string
		frame byte
		units int
	}{{"extended.jpg", t81.Extended, 6}, {"422.jpg", t81.Baseline, 2}} {
		src, want := fixtures.Load(t, c.name)
		shape := fixtures[c.name].Shape
		src = codectest.Repeat(src, c.frame, shape.Height, c.units, 11)
		shape.Height *= 11
		decode.Expect(t, src, shape, slices.Repeat(want, 11), 0)
	}
}

func TestColour(t *testing.T) {
	rename := func(name string, markers ...byte) []byte { // to comments
		src, _ := fixtures.Load(t, name)
		for _, marker := range markers {
			src[codectest.Find(src, marker)+1] = 0xFE
		}
		return src
	}
	adobe := func(transform byte) []byte {
		segment := codectest.Segment(t81.APP0+14, append([]byte("Adobe\x00\x64\x00\x00\x00\x00"), transform)...)
		return codectest.Insert(rename("444.jpg"), t81.DQT, segment...)
	}
	for _, c := range []struct {
		why, name string
		src       []byte
		want      codec.Colour
	}{
		{"JFIF", "444.jpg", rename("444.jpg"), codec.YCbCr},
		{"no sign", "444.jpg", rename("444.jpg", t81.APP0), codec.Unstated},
		{"Adobe over JFIF", "444.jpg", adobe(0), codec.RGB},
		{"Adobe's transform", "444.jpg", adobe(1), codec.YCbCr},
		{"component IDs", "rgb.jpg", rename("rgb.jpg", t81.APP0+14), codec.RGB},
		{"subsampling", "422.jpg", rename("422.jpg", t81.APP0), codec.YCbCr},
		{"grey", "extended.jpg", rename("extended.jpg"), codec.Unstated},
	} {
		if _, info, err := decode.Frame(c.src, fixtures[c.name].Shape); err != nil || info.Colour != c.want {
			t.Errorf("%s: colour %d, want %d: %v", c.why, info.Colour, c.want, err)
		}
	}
}

func TestStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		p := codectest.Grey(1+random.IntN(70), 1+random.IntN(70), 8)
		grey, want := image.NewGray(image.Rect(0, 0, p.Width, p.Height)), p.Values()
		for i, v := range want {
			grey.Pix[i] = byte(v)
		}
		var src bytes.Buffer
		if err := stdjpeg.Encode(&src, grey, &stdjpeg.Options{Quality: 1 + random.IntN(100)}); err != nil {
			t.Fatal(err)
		}
		theirs, err := stdjpeg.Decode(bytes.NewReader(src.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		for i := range want {
			want[i] = uint16(theirs.(*image.Gray).GrayAt(i%p.Width, i/p.Width).Y)
		}
		decode.Expect(t, src.Bytes(), p.Shape, want, 1)
	}
}

// The equation of A.3.3 is the slow twin of invert.
func TestInverseDCT(t *testing.T) {
	basis := func(x, u int) float64 {
		if u == 0 {
			return math.Sqrt2 / 4
		}
		return math.Cos(float64((2*x+1)*u)*math.Pi/16) / 2
	}
	random, steps := rand.New(rand.NewPCG(1, 2)), [64]uint16(slices.Repeat([]uint16{3}, 64))
	for trial := range 400 {
		precision := 8 + trial%2*4
		var coefficients block
		for range random.IntN(64) {
			coefficients[random.IntN(64)] = int16(random.IntN(1<<precision)-1<<(precision-1)) / 4
		}
		samples := coefficients
		samples.invert(&steps, precision)
		for i, got := range samples {
			want := float64(int(1) << (precision - 1))
			for k, c := range coefficients {
				want += 3 * float64(c) * basis(i%8, k%8) * basis(i/8, k/8)
			}
			if want = max(0, min(want, float64(int(1)<<precision-1))); math.Abs(float64(got)-want) > 1.25 {
				t.Fatalf("trial %d: sample %d is %d, want %.2f", trial, i, got, want)
			}
		}
	}
}

func TestSequentialScanIgnoresItsBand(t *testing.T) {
	src, want := fixtures.Load(t, "extended.jpg")
	decode.Expect(t, codectest.Patch(src, t81.SOS, 4, 0), fixtures["extended.jpg"].Shape, want, 0)
}

func TestRefusals(t *testing.T) {
	src, _ := fixtures.Load(t, "progressive.jpg")
	shape := fixtures["progressive.jpg"].Shape
	decode.Refuse(t, codectest.Patch(src, t81.Progressive, 0, 16), shape, codec.ErrUnsupported, "16 bits")
	decode.Refuse(t, codectest.Patch(src, t81.Progressive, 8, 3), shape, codec.ErrCorrupt, "quantisation table is missing")
	decode.Refuse(t, codectest.Patch(src, t81.SOS, 8, 5), shape, codec.ErrCorrupt, "invalid progressive scan")
	decode.Refuse(t, codectest.Patch(src, t81.SOS, 9, 0x21), shape, codec.ErrCorrupt, "out of order")
	shape.Width, shape.Height = 1024, 1024
	decode.Refuse(t, codectest.Patch(src, t81.Progressive, 1, 4, 0, 4, 0), shape, codec.ErrCorrupt, "too short")
}

func FuzzDecode(f *testing.F) {
	for name, c := range fixtures {
		src, _ := fixtures.Load(f, name)
		codectest.Seed(f, src, c.Shape)
	}
	decode.Fuzz(f)
}
