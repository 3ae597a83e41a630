package dicom

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/internal/simd"
	"github.com/scanbench/scanbench/volume"
)

var styles = []style{
	{}, {Delimited: true}, {Implicit: true}, {Implicit: true, Delimited: true}, {BigEndian: true}, {BigEndian: true, Delimited: true},
	{Deflate: true}, {Unknown: true}, {Unknown: true, Delimited: true}, {Bare: true}, {Bare: true, Implicit: true}, {Bare: true, BigEndian: true},
	{Implicit: true, Syntax: "1.2.840.10008.1.2.1"}, // the meta group is stale
}

func zipped(t *testing.T, fsys fs.FS) fs.FS {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	if err := errors.Join(w.AddFS(fsys), w.Close()); err != nil {
		t.Fatal(err)
	}
	r, err := zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryWayOfWriting(t *testing.T) {
	// The private value makes the header outgrow the scanner's first read.
	o := enhanced([]cut{axial(6), axial(0), axial(3)}).With(object{"00091001 OB": make([]byte, 50_000)})
	for _, s := range styles {
		t.Run(fmt.Sprintf("%+v", s), func(t *testing.T) {
			for _, fsys := range []fs.FS{folderOf(s, o), zipped(t, folderOf(s, o)), folderOf(s, axials(0, 3, 6)...)} {
				wantField(t, load(t, stacksIn(t, 1, fsys)[0]), slicesDeep(3), 0)
			}
		})
	}
}

func framesOf(t *testing.T, s style, o object) *volume.Volume {
	t.Helper()
	v, err := Frames(folderOf(s, o), "IM0000")
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestPixelFormats(t *testing.T) {
	bits := func(allocated, stored, high, signed int) object {
		return object{"BitsAllocated": allocated, "BitsStored": stored, "HighBit": high, "PixelRepresentation": signed}
	}
	colour := func(photometric string, planar int) object {
		return bits(8, 8, 7, 0).With(object{"SamplesPerPixel": 3, "PhotometricInterpretation": photometric, "PlanarConfiguration": planar})
	}
	palette := bits(8, 8, 7, 0).With(object{"PhotometricInterpretation": "PALETTE COLOR"})
	for i, channel := range []string{"Red", "Green", "Blue"} {
		palette[channel+"PaletteColorLookupTableDescriptor"] = []int{2, 5, 16}
		palette[channel+"PaletteColorLookupTableData"] = []uint16{0x0100 * uint16(i), 0xFFFF}
	}
	for name, c := range map[string]struct {
		header       object
		stored, want any
	}{
		"signed":            {bits(16, 16, 15, 1), []int16{-1000, 7}, []int16{-1000, 7}},
		"junk above":        {bits(16, 12, 11, 0), []uint16{0xF123, 0x0FFF}, []uint16{0x123, 0xFFF}},
		"signed junk above": {bits(16, 12, 11, 1), []uint16{0xA123, 0x5FFE}, []int16{0x123, -2}},
		"high bits":         {bits(16, 12, 15, 1), []uint16{0x123F, 0xFFE1}, []int16{0x123, -2}},
		"signed bytes":      {bits(8, 8, 7, 1), []byte{0xFF, 3}, []int8{-1, 3}},
		"32 bits":           {bits(32, 32, 31, 1), []int32{-70000, 70000}, []int32{-70000, 70000}},
		"single bits":       {bits(1, 1, 0, 0).With(object{"NumberOfFrames": 3}), []byte{0b100110}, []uint8{0, 1, 1, 0, 0, 1}},
		"float":             {object{"BitsAllocated": 32, "FloatPixelData": []float32{0.25, -3}}, nil, []float32{0.25, -3}},
		"RGB":               {colour("RGB", 0), []byte{1, 2, 3, 4, 5, 6}, []uint8{1, 2, 3, 4, 5, 6}},
		"planar":            {colour("RGB", 1), []byte{1, 4, 2, 5, 3, 6}, []uint8{1, 2, 3, 4, 5, 6}},
		"YBR":               {colour("YBR_FULL", 0), []byte{76, 85, 255, 90, 128, 128}, []uint8{254, 0, 0, 90, 90, 90}},
		"YBR 422":           {colour("YBR_FULL_422", 0), []byte{10, 200, 128, 138}, []uint8{24, 3, 10, 214, 193, 200}},
		"YBR partial":       {colour("YBR_PARTIAL_422", 0), []byte{16, 235, 128, 128}, []uint8{0, 0, 0, 255, 255, 255}},
		"palette":           {palette, []byte{0, 6}, []uint8{0, 1, 2, 255, 255, 255}},
		"modality LUT": {bits(16, 16, 15, 1).With(object{"ModalityLUTSequence": object{"LUTDescriptor": []int{3, -1, 16}, "LUTData": []uint16{10, 20, 40000}}}),
			[]int16{0, 9}, []float32{20, 40000}},
	} {
		for _, s := range []style{{}, {Implicit: true}, {BigEndian: true}} {
			if got := framesOf(t, s, bareImage(1, c.stored).With(object{"Rows": 1, "Columns": 2}).With(c.header)).Data; !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s, %+v: got %T%v, want %T%v", name, s, got, got, c.want, c.want)
			}
		}
	}
}

func TestKeepBitsAgreesWithPlainShifts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		values := make([]uint16, random.IntN(60))
		stored, signed := 1+random.IntN(16), random.IntN(2) == 0
		high := stored - 1 + random.IntN(17-stored)
		var want []uint16
		for i := range values {
			values[i] = uint16(random.Uint32())
			if top := values[i] << (15 - high); signed {
				want = append(want, uint16(int16(top)>>(16-stored)))
			} else {
				want = append(want, top>>(16-stored))
			}
		}
		simd.EachPath(func() {
			got := slices.Clone(values)
			if keepBits(bytesOf(got), 2, stored, high, signed); !slices.Equal(got, want) {
				t.Fatalf("%d bits up to %d, signed %v: got %x, want %x", stored, high, signed, got, want)
			}
		})
	}
}

func TestBlendAgreesWithFloatingPoint(t *testing.T) {
	t.Run("signed", testBlend[int16])
	t.Run("unsigned", testBlend[uint16])
	t.Run("bytes", testBlend[uint8])
}

func testBlend[T int16 | uint16 | uint8](t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1000 {
		n, weight := random.IntN(60), min(1, 1.1*random.Float64())
		a, b := make([]T, n), make([]T, n)
		for i := range a {
			a[i], b[i] = T(random.Uint32()), T(random.Uint32())
		}
		var got []T
		simd.EachPath(func() {
			portable := got
			got = make([]T, n)
			if blend(got, a, b, weight); portable != nil && !slices.Equal(got, portable) {
				t.Fatalf("the kernel gave %v, and portable code %v", got, portable)
			}
		})
		for i := range got {
			// Half for rounding the result, and half for rounding the weight.
			if want := (1-weight)*float64(a[i]) + weight*float64(b[i]); math.Abs(float64(got[i])-want) > 1 {
				t.Fatalf("%v of the way from %d to %d gave %d", weight, a[i], b[i], got[i])
			}
		}
	}
}

func TestRescale(t *testing.T) {
	uniform := load(t, stacksOf(t, 1, each(axials(0, 2), object{"RescaleSlope": 2, "RescaleIntercept": -1024})...)[0])
	if _, kept := uniform.Data.([]uint16); !kept || uniform.Slope != 2 || uniform.Intercept != -1024 {
		t.Errorf("a uniform rescale gave %T, %v and %v", uniform.Data, uniform.Slope, uniform.Intercept)
	}
	raised := axial(2)
	raised.offset = 500
	undo := object{"RescaleSlope": 1, "RescaleIntercept": -500}
	wantField(t, load(t, stacksOf(t, 1, axial(0).image(1), raised.image(2).With(undo))[0]), slicesDeep(2), 0)
	byFrame := enhanced([]cut{axial(0), raised}, object{}, object{"PixelValueTransformationSequence": undo})
	wantField(t, load(t, stacksOf(t, 1, byFrame)[0]), slicesDeep(2), 0)
}

func TestMonochrome1IsFlaggedAndNotInverted(t *testing.T) {
	v := load(t, stacksOf(t, 1, axial(0).image(1).With(object{"PhotometricInterpretation": "MONOCHROME1"}))[0])
	if wantField(t, v, slicesDeep(1), 0); !v.Inverted {
		t.Error("Inverted is not set")
	}
}

// segmentation returns a SEG with one frame for each height and segment number.
// Its pixels are 3 × 1.
func segmentation(heights []float64, segments []int, more object) object {
	var (
		cuts   []cut
		groups []object
	)
	for i, z := range heights {
		cuts = append(cuts, axial(z))
		groups = append(groups, object{
			"SegmentIdentificationSequence": object{"ReferencedSegmentNumber": segments[i]},
			"PixelMeasuresSequence":         object{"SliceThickness": 2},
		})
	}
	return enhanced(cuts, groups...).With(object{"SOPClassUID": "1.2.840.10008.5.1.4.1.1.66.4", "Modality": "SEG",
		"Rows": 1, "Columns": 3, "BitsAllocated": 8, "BitsStored": 8, "HighBit": 7}).With(more)
}

func TestSegmentationIsALabelMap(t *testing.T) {
	for name, c := range map[string]struct {
		o    object
		want []uint16
	}{
		"binary, with an overlap and empty slices": {segmentation([]float64{6, 0, 0}, []int{1, 2, 1},
			object{"SegmentationType": "BINARY", "BitsAllocated": 1, "BitsStored": 1, "HighBit": 0, "PixelData": []byte{0b11_010_100, 0}}),
			[]uint16{1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}},
		"fractional": {segmentation([]float64{0}, []int{3},
			object{"SegmentationType": "FRACTIONAL", "MaximumFractionalValue": 100, "PixelData": []byte{49, 50, 100}}), []uint16{0, 3, 3}},
		"label map": {segmentation([]float64{0}, []int{0}, object{"SegmentationType": "LABELMAP", "PixelData": []byte{0, 7, 2}}), []uint16{0, 7, 2}},
	} {
		s := stacksOf(t, 1, c.o)[0]
		if got := load(t, s).Data; !s.Segmentation || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestUnevenSegmentationIsNotBlended(t *testing.T) {
	v := load(t, stacksOf(t, 1, segmentation([]float64{0, 2, 11}, []int{4, 8, 2},
		object{"SegmentationType": "FRACTIONAL", "PixelData": bytes.Repeat([]byte{255}, 9)}))[0])
	for z, want := range map[float64]float64{0: 4, 2: 8, 6: 0, 11: 2} {
		if got := valueAt(v, volume.Vec{5, 7, z}, volume.Nearest); got != want {
			t.Errorf("label at %v mm is %v, want %v", z, got, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	fsys := folderOf(style{}, axials(0, 2)...)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, indexErr := Index(ctx, fsys, namesIn(t, fsys))
	if _, loadErr := stacksIn(t, 1, fsys)[0].Load(ctx); !errors.Is(indexErr, context.Canceled) || !errors.Is(loadErr, context.Canceled) {
		t.Errorf("got %v and %v", indexErr, loadErr)
	}
}
