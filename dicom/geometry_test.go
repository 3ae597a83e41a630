package dicom

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/volume"
)

func TestAnyOrientationInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() volume.Vec {
		return volume.Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Unit()
	}
	for range 40 {
		across := direction()
		down := across.Cross(direction()).Unit()
		var images []object
		for instance, k := range random.Perm(5) {
			c := cut{origin: across.Cross(down).Scale(3 * float64(k)), across: across.Scale(0.7), down: down.Scale(1.9)}
			images = append(images, c.image(instance))
		}
		random.Shuffle(len(images), func(i, j int) { images[i], images[j] = images[j], images[i] })
		s := stacksOf(t, 1, images...)[0]
		wantField(t, load(t, s), slicesDeep(5), 0)
		wantWarnings(t, s)
	}
}

func TestFirstPixelSpacingIsBetweenRows(t *testing.T) {
	s := stacksOf(t, 1, axial(0).image(1).With(object{"PixelSpacing": `2\0.5`, "SliceThickness": 4}))[0]
	if want := volume.NewAffine(volume.Vec{-0.5, 0, 0}, volume.Vec{0, -2, 0}, volume.Vec{0, 0, 4}, volume.Vec{5, 7, 0}); s.Grid.Affine != want {
		t.Errorf("affine %v, want %v", s.Grid.Affine, want)
	}
}

func TestSpacing(t *testing.T) {
	for name, c := range map[string]struct {
		heights  []float64
		slices   int
		warnings []string
	}{
		"one missing":       {[]float64{0, 2, 4, 8, 10}, 6, []string{"slices are missing (1), leaving a gap of up to 4 mm"}},
		"most missing":      {[]float64{0, 2, 8}, 5, []string{"slices are missing (2)"}},
		"thickness changes": {[]float64{0, 2, 4, 6, 11, 16, 21}, 12, []string{"unevenly spaced"}},
		"a narrow seam":     {[]float64{0, 4, 8, 8.5, 12.5, 16.5}, 5, []string{"unevenly spaced"}},
		"rounded positions": {[]float64{0, 0.62, 1.25, 1.88, 2.5}, 5, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := stacksOf(t, 1, axials(c.heights...)...)[0]
			v := load(t, s)
			wantField(t, v, slicesDeep(c.slices), 0)
			wantWarnings(t, s, c.warnings...)
			if _, kept := v.Data.([]uint16); !kept {
				t.Errorf("voxels became %T", v.Data)
			}
		})
	}
}

func TestUnevenTimePoints(t *testing.T) {
	var images []object
	for time := range 2 {
		for _, z := range []float64{0, 4, 8, 8.5, 12.5, 16.5} {
			c := axial(z)
			c.offset = 1000 * float64(time)
			images = append(images, c.image(len(images)))
		}
	}
	v := load(t, stacksOf(t, 1, images...)[0])
	wantField(t, v.Time(0), slicesDeep(5), 0)
	wantField(t, v.Time(1), slicesDeep(5), 1000)
}

func TestCTWhoseExposureChangesIsOneVolume(t *testing.T) {
	images := each(axials(0, 2, 4, 6), object{"Modality": "CT", "ImageType": `ORIGINAL\PRIMARY\AXIAL`, "Exposure": 200, "SliceThickness": 2})
	copy(images[2:], each(images[2:], object{"Exposure": 350, "KVP": 140, "SliceThickness": 5, "AcquisitionNumber": 2}))
	wantField(t, load(t, stacksOf(t, 1, images...)[0]), slicesDeep(4), 0)
}

func TestGantryTilt(t *testing.T) {
	for _, tilt := range [][2]float64{{0, 20}, {0, -20}, {15, 10}, {-15, 0}} {
		for _, heights := range [][]float64{{0, 3, 6, 9}, {0, 3, 6, 12}} {
			across := volume.Vec{1, 0, math.Tan(tilt[0] * math.Pi / 180)}.Unit()
			down := volume.Vec{0, 1, math.Tan(tilt[1] * math.Pi / 180)}
			down = down.Sub(across.Scale(down.Dot(across))).Unit()
			var images []object
			for i, z := range heights {
				images = append(images, cut{origin: volume.Vec{0, 0, z}, across: across.Scale(2), down: down.Scale(2), offset: 2000}.image(i))
			}
			// The tag has the same sign both ways, as it would from two vendors.
			s := stacksOf(t, 1, each(images, object{"Modality": "CT", "GantryDetectorTilt": 20, "RescaleSlope": 1, "RescaleIntercept": -2000})...)[0]
			v := load(t, s)
			if skew := v.Affine.Column(0).Cross(v.Affine.Column(1)).Unit().Cross(v.Affine.Column(2)).Norm(); skew > 1e-6 || len(s.Warnings) == 0 {
				t.Errorf("tilt %v: skew %v, warnings %q", tilt, skew, s.Warnings)
			}
			for _, z := range heights {
				lps := volume.Vec{0, 0, z}.Add(across.Scale(11)).Add(down.Scale(9))
				if got := valueAt(v, volume.Vec{-lps[0], -lps[1], lps[2]}, volume.Linear); math.Abs(got-field(lps)) > 1.5 {
					t.Errorf("tilt %v: %v at %v, want %v", tilt, got, lps, field(lps))
				}
			}
			if low := slices.Min(v.Float32()); low != -1024 {
				t.Errorf("tilt %v: outside is %v, want air", tilt, low)
			}
		}
	}
}

func TestEnhancedMultiFrame(t *testing.T) {
	o := enhanced([]cut{axial(6), axial(0), axial(3)})
	// A position at the top level, as some writers leave, must lose to the frames' own.
	wantField(t, load(t, stacksOf(t, 1, o.With(axial(50).position()))[0]), slicesDeep(3), 0)
}

func TestNoAffineIsInvented(t *testing.T) {
	for name, o := range map[string]object{
		"no groups":      axial(0).image(1).With(object{"NumberOfFrames": 2, "PixelData": slices.Repeat(axial(0).pixels(), 2), "SpacingBetweenSlices": 3}),
		"no position":    axial(0).image(1).With(object{"ImagePositionPatient": nil}),
		"no spacing":     axial(0).image(1).With(object{"PixelSpacing": nil}),
		"zero direction": axial(0).image(1).With(object{"ImageOrientationPatient": `0\0\0\0\0\0`}),
	} {
		if s := stacksOf(t, 1, o)[0]; !load(t, s).Unoriented {
			t.Errorf("%s: the stack is oriented", name)
		} else {
			wantWarnings(t, s, "left cannot be told from right")
		}
	}
}

func TestStationsSideBySide(t *testing.T) {
	images := axials(0, 3, 6)
	for i := range 3 {
		c := axial(3 * float64(i))
		c.origin[1] += 100
		images = append(images, c.image(10+i))
	}
	for _, s := range stacksOf(t, 2, images...) {
		wantField(t, load(t, s), slicesDeep(3), 0)
	}
}

// tiled lays five slices out in three columns and the given number of rows.
func tiled(rows int, step float64) object {
	pixels := make([]uint16, 3*rows*cutWidth*cutHeight)
	for k := range 5 {
		for y, row := range slices.Collect(slices.Chunk(axial(step*float64(k)).pixels(), cutWidth)) {
			copy(pixels[(k/3*cutHeight+y)*3*cutWidth+k%3*cutWidth:], row)
		}
	}
	return axial(0).image(1).With(object{"Columns": 3 * cutWidth, "Rows": rows * cutHeight, "PixelData": pixels})
}

func csaEntry(name string, values ...float64) []byte {
	entry := append([]byte(name), make([]byte, 64-len(name))...)
	entry, _ = binary.Append(entry, binary.LittleEndian, []uint32{1, 0, 0, uint32(len(values)), 77})
	for _, x := range values {
		text := fmt.Sprintf("%-9v\x00", x)
		entry, _ = binary.Append(entry, binary.LittleEndian, []uint32{10, 10, 77, 10})
		entry = append(entry, text+"\x00\x00"...)
	}
	return entry
}

func mosaic(direction float64) object {
	return tiled(3, 4*direction).With(object{
		"ImageType": `ORIGINAL\PRIMARY\M\ND\MOSAIC`, "SpacingBetweenSlices": 4,
		"ImagePositionPatient": []float64{-5 - 1.5*cutWidth, -7 - 2*cutHeight, 0},
		"00290011 LO":          "SIEMENS CSA HEADER",
		"00291110 OB": slices.Concat([]byte("SV10\x04\x03\x02\x01\x03\x00\x00\x00M\x00\x00\x00"), csaEntry("EchoLinePosition", 32),
			csaEntry("NumberOfImagesInMosaic", 5), csaEntry("SliceNormalVector", 0, 0, direction)),
	})
}

func TestMosaic(t *testing.T) {
	for _, direction := range []float64{1, -1} {
		s := stacksOf(t, 1, mosaic(direction))[0]
		wantField(t, load(t, s), slicesDeep(5), 0)
		wantWarnings(t, s)
	}
	stripped := mosaic(1).With(object{"00291110 OB": nil})
	if c := index(t, folderOf(style{}, stripped)); len(c.Stacks) > 0 || !c.Skipped[0].Damaged {
		t.Errorf("a mosaic without its count gave %+v", c)
	}
	wantWarnings(t, stacksOf(t, 1, stripped.With(object{"0019100A US": 5}))[0], "REVERSED")
}

func TestUnitedImagingGrid(t *testing.T) {
	var positions []object
	for k := range 5 {
		positions = append(positions, axial(-3*float64(k)).position())
	}
	o := tiled(2, -3).With(object{"ImageType": `ORIGINAL\PRIMARY\M\VFRAME`, "ImagePositionPatient": nil, "00651051 SQ": positions})
	wantField(t, load(t, stacksOf(t, 1, o)[0]), slicesDeep(5), 0)
}

func TestTwoThousandSlices(t *testing.T) {
	var heights []float64
	for k := range 2000 {
		heights = append(heights, 0.625*float64(k))
	}
	wantField(t, load(t, stacksOf(t, 1, axials(slices.Delete(heights, 700, 701)...)...)[0]), slicesDeep(2000), 0)
}
