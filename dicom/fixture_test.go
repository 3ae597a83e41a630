package dicom

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scanbench/scanbench/dicom/internal/fixture"
	"github.com/scanbench/scanbench/volume"
)

type (
	object = fixture.Object
	style  = fixture.Style
)

// field is the signal at a point in DICOM's axes. It is linear, so that
// interpolation reproduces it, and steep, so that a misplaced voxel shows.
func field(lps volume.Vec) float64 { return 9000 + lps.Dot(volume.Vec{11, 23, 37}) }

// A cut is a slice through the field.
type cut struct {
	origin, across, down volume.Vec // the directions are as long as a pixel
	offset               float64    // added to the signal
}

const cutWidth, cutHeight = 12, 10

func axial(z float64) cut {
	return cut{origin: volume.Vec{-5, -7, z}, across: volume.Vec{1.5, 0, 0}, down: volume.Vec{0, 2, 0}}
}

func (c cut) pixels() (values []uint16) {
	for y := range cutHeight {
		for x := range cutWidth {
			at := c.origin.Add(c.across.Scale(float64(x))).Add(c.down.Scale(float64(y)))
			values = append(values, uint16(math.Round(field(at)+c.offset)))
		}
	}
	return values
}

func (c cut) position() object { return object{"ImagePositionPatient": c.origin[:]} }

func (c cut) orientation() object {
	across, down := c.across.Unit(), c.down.Unit()
	return object{"ImageOrientationPatient": slices.Concat(across[:], down[:])}
}

func (c cut) measures() object {
	return object{"PixelSpacing": []float64{c.down.Norm(), c.across.Norm()}}
}

// bareImage has pixels, but no place.
func bareImage(instance int, pixels any) object {
	return object{
		"SOPClassUID": "1.2.840.10008.5.1.4.1.1.4", "SOPInstanceUID": fmt.Sprint("1.2.3.4.", instance), "InstanceNumber": instance,
		"PatientName": "Marker^Name", "PatientID": "MarkerID", "StudyInstanceUID": "1.2.3", "SeriesInstanceUID": "1.2.3.1",
		"SeriesNumber": 1, "Modality": "MR", "ImageType": `ORIGINAL\PRIMARY\M\ND`,
		"Rows": cutHeight, "Columns": cutWidth, "SamplesPerPixel": 1, "PhotometricInterpretation": "MONOCHROME2",
		"BitsAllocated": 16, "BitsStored": 16, "HighBit": 15, "PixelRepresentation": 0, "PixelData": pixels,
	}
}

func (c cut) image(instance int) object {
	return bareImage(instance, c.pixels()).With(c.position()).With(c.orientation()).With(c.measures())
}

// axials returns an axial image at each height.
func axials(heights ...float64) (images []object) {
	for i, z := range heights {
		images = append(images, axial(z).image(i+1))
	}
	return images
}

// enhanced returns one multi-frame image, with more groups for each frame if given.
func enhanced(cuts []cut, more ...object) object {
	var (
		pixels []uint16
		frames []object
	)
	for i, c := range cuts {
		pixels, frames = append(pixels, c.pixels()...), append(frames, object{"PlanePositionSequence": c.position()})
		if more != nil {
			frames[i] = frames[i].With(more[i])
		}
	}
	return bareImage(1, pixels).With(object{
		"SOPClassUID": "1.2.840.10008.5.1.4.1.1.4.1", "NumberOfFrames": len(cuts), "PerFrameFunctionalGroupsSequence": frames,
		"SharedFunctionalGroupsSequence": object{"PlaneOrientationSequence": cuts[0].orientation(), "PixelMeasuresSequence": cuts[0].measures()},
	})
}

func each(images []object, more object) []object {
	images = slices.Clone(images)
	for i := range images {
		images[i] = images[i].With(more)
	}
	return images
}

func folderOf(s style, images ...object) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i, o := range images {
		fsys[fmt.Sprintf("IM%04d", i)] = &fstest.MapFile{Data: s.File(o)}
	}
	return fsys
}

// stacksOf indexes images, which must make the given number of stacks.
func stacksOf(t testing.TB, want int, images ...object) []*Stack {
	t.Helper()
	return stacksIn(t, want, folderOf(style{}, images...))
}

func stacksIn(t testing.TB, want int, fsys fs.FS) []*Stack {
	t.Helper()
	c := index(t, fsys)
	if len(c.Stacks) != want || len(c.Skipped) > 0 {
		t.Fatalf("got %d stacks, want %d; skipped %v", len(c.Stacks), want, c.Skipped)
	}
	return c.Stacks
}

// wantField checks that every voxel holds the field at its place, plus an offset.
func wantField(t testing.TB, v *volume.Volume, size [3]int, offset float64) {
	t.Helper()
	if v.Size != size {
		t.Fatalf("size %v, want %v", v.Size, size)
	}
	for n := range v.Len() {
		i, j, k := n%size[0], n/size[0]%size[1], n/size[0]/size[1]
		ras := v.Affine.Apply(volume.Vec{float64(i), float64(j), float64(k)})
		if got, want := v.At(i, j, k), field(volume.Vec{-ras[0], -ras[1], ras[2]})+offset; math.Abs(got-want) > 1.01 {
			t.Fatalf("voxel (%d, %d, %d) is %v, want %v", i, j, k, got, want)
		}
	}
}

func slicesDeep(n int) [3]int { return [3]int{cutWidth, cutHeight, n} }

// wantWarnings checks that there is one warning for each part, which it contains.
func wantWarnings(t testing.TB, s *Stack, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(s.Warnings, parts, strings.Contains) {
		t.Errorf("warnings %q, want %q", s.Warnings, parts)
	}
}

func namesIn(t testing.TB, fsys fs.FS) (names []string) {
	t.Helper()
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func index(t testing.TB, fsys fs.FS) *Catalogue {
	t.Helper()
	c, err := Index(t.Context(), fsys, namesIn(t, fsys))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func load(t testing.TB, s *Stack) *volume.Volume {
	t.Helper()
	v, err := s.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := v.Validate(); err != nil {
		t.Fatal(err)
	}
	if v.Grid != s.Grid || v.Times != s.Times || v.Channels != s.Channels || v.Unoriented != s.Unoriented {
		t.Fatalf("the stack promised %v, but the volume is %v", s.Grid, v.Grid)
	}
	return v
}

func valueAt(v *volume.Volume, at volume.Vec, method volume.Interpolation) float64 {
	var value [1]float32
	point := volume.Grid{Size: [3]int{1, 1, 1}, Affine: volume.NewAffine(volume.Vec{1, 0, 0}, volume.Vec{0, 1, 0}, volume.Vec{0, 0, 1}, at)}
	v.Sample(value[:], point, method, -1e6)
	return float64(value[0])
}
