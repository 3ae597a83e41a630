package dicom

import (
	"bytes"
	"encoding/binary"
	"errors"
	picture "image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/fixture"
)

// packRLE writes 16-bit values as two segments of literal runs (PS3.5 G).
func packRLE(values []uint16) []byte {
	frame := make([]byte, 64)
	frame[0] = 2
	for segment, shift := range []int{8, 0} {
		binary.LittleEndian.PutUint32(frame[4+4*segment:], uint32(len(frame)))
		for _, x := range values {
			frame = append(frame, 0, byte(x>>shift))
		}
	}
	return frame
}

func TestCompressedFrames(t *testing.T) {
	cuts := []cut{axial(4), axial(0), axial(2)}
	fragments := fixture.Fragments{nil}
	for _, c := range cuts {
		fragments = append(fragments, packRLE(c.pixels()))
	}
	fsys := folderOf(style{Syntax: syntaxRLE}, enhanced(cuts).With(object{"PixelData": fragments}))
	wantField(t, load(t, stacksIn(t, 1, fsys)[0]), slicesDeep(3), 0)
	wantField(t, load(t, stacksIn(t, 1, zipped(t, fsys))[0]), slicesDeep(3), 0)

	fragments[2] = fragments[2][:400]
	fsys = folderOf(style{Syntax: syntaxRLE}, enhanced(cuts).With(object{"PixelData": fragments}))
	if _, err := stacksIn(t, 1, fsys)[0].Load(t.Context()); !errors.Is(err, codec.ErrCorrupt) || !strings.HasPrefix(err.Error(), "IM0000: ") {
		t.Errorf("a short frame gave %v", err)
	}
}

// The stream is stood in for, so that it can disagree with the header in every way.
func TestHeaderDecidesSignAndBits(t *testing.T) {
	const syntax = "1.2.999"
	defer delete(compressions, syntax)
	for name, c := range map[string]struct {
		stream       codec.Info
		lossy        bool
		stored, sign int
		samples      []uint16
		want         any
	}{
		"unsigned stream":       {codec.Info{Precision: 13}, false, 13, 1, []uint16{0x1FFE, 5}, []int16{-2, 5}},
		"narrower stream":       {codec.Info{Precision: 12}, false, 16, 1, []uint16{0x0FFE, 5}, []int16{-2, 5}},
		"signed stream":         {codec.Info{Precision: 12, Signed: true}, true, 12, 0, []uint16{0xFFFE, 5}, []uint16{0xFFE, 5}},
		"junk, coded lossless":  {codec.Info{Precision: 16}, false, 12, 0, []uint16{0x8001, 5}, []uint16{1, 5}},
		"overshoot after lossy": {codec.Info{Precision: 12}, true, 10, 0, []uint16{1025, 5}, []uint16{1025, 5}},
	} {
		compressions[syntax] = compression{lossy: c.lossy, decode: func(dst []uint16, _ []byte, _ codec.Shape) (codec.Info, error) {
			copy(dst, c.samples)
			return c.stream, nil
		}}
		o := bareImage(1, fixture.Fragments{nil, {0, 0}}).
			With(object{"Rows": 1, "Columns": 2, "BitsStored": c.stored, "HighBit": c.stored - 1, "PixelRepresentation": c.sign})
		if got := framesOf(t, style{Syntax: syntax}, o).Data; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestColourJPEGBecomesRGB(t *testing.T) {
	flat := picture.NewRGBA(picture.Rect(0, 0, cutWidth, cutHeight))
	draw.Draw(flat, flat.Rect, picture.NewUniform(color.RGBA{200, 40, 90, 255}), picture.Point{}, draw.Src)
	var stream bytes.Buffer
	if err := jpeg.Encode(&stream, flat, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	o := bareImage(1, fixture.Fragments{nil, stream.Bytes()[:100], stream.Bytes()[100:]}).
		With(object{"SamplesPerPixel": 3, "PhotometricInterpretation": "YBR_FULL_422", "BitsAllocated": 8, "BitsStored": 8, "HighBit": 7})
	got := framesOf(t, style{Syntax: "1.2.840.10008.1.2.4.50"}, o).Float32()
	if !slices.EqualFunc(got, slices.Repeat([]float64{200, 40, 90}, cutWidth*cutHeight), func(a float32, b float64) bool { return math.Abs(float64(a)-b) <= 2 }) {
		t.Errorf("got %v", got[:6])
	}
}

func TestUnknownCompressionIsNamed(t *testing.T) {
	s := stacksIn(t, 1, folderOf(style{Syntax: "1.2.840.10008.1.2.4.110"}, bareImage(1, fixture.Fragments{nil, {1, 2}})))[0]
	if !errors.Is(s.Err, codec.ErrUnsupported) || !strings.Contains(s.Err.Error(), "1.2.840.10008.1.2.4.110") {
		t.Errorf("got %v", s.Err)
	}
}
