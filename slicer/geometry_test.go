package slicer

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/scanbench/scanbench/volume"
)

// restored returns v with its axes in another order, and some reversed.
func restored(v *volume.Volume, order [3]int, reversed int) *volume.Volume {
	var size [3]int
	var toOld volume.Affine
	for a, old := range order {
		size[a], toOld[old][a] = v.Size[old], 1
		if reversed>>a&1 == 1 {
			toOld[old][a], toOld[old][3] = -1, float64(size[a]-1)
		}
	}
	return v.Resample(volume.Grid{Size: size, Affine: v.Affine.Mul(toOld)}, volume.Nearest, 0)
}

func TestEveryAxisOrderGivesTheSamePicture(t *testing.T) {
	head := tumour()
	coarse := head.Mask.Grid // a different size and spacing along each axis, and quick
	coarse.Affine = coarse.Affine.Mul(volume.Affine{{1.5, 0, 0}, {0, 1.7, 0}, {0, 0, 2}})
	coarse.Size = [3]int{coarse.Size[0] * 2 / 3, coarse.Size[1] * 10 / 17, coarse.Size[2] / 2}
	straight := scanOf(head, volume.FLAIR).Resample(coarse, volume.Linear, 0)
	for name, scan := range map[string]*volume.Volume{"straight": straight, "oblique": turned(straight, 0.2)} {
		var want []Slice
		for n := range 48 {
			order := [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}[n/8]
			s := mustNew(t, nil, restored(scan, order, n%8))
			var got []Slice
			for _, opts := range []Options{{Strategy: Uniform}, {Strategy: Middle, Plane: Sagittal}, {Strategy: Uniform, Plane: Coronal, AsAcquired: true}} {
				opts.Count, opts.Size = 2, 128
				got = append(got, mustSlice(t, s, opts)...)
			}
			if name == "straight" && n%7 == 0 { // the lesion strategy is too slow for all 48
				got = append(got, mustSlice(t, s, Options{Count: 2, Size: 128})...)
			}
			if n == 0 {
				want = got
			}
			if !slices.EqualFunc(got, want[:len(got)], func(a, b Slice) bool { return a.Label == b.Label && bytes.Equal(greys(a), greys(b)) }) {
				t.Errorf("%s: order %v with reversals %03b gives another picture", name, order, n%8)
			}
		}
	}
}

func TestLeftIsOnTheRight(t *testing.T) {
	head := tumour()
	s := mustNew(t, head.Mask, scanOf(head, volume.FLAIR))
	for _, plane := range []Plane{Axial, Coronal} {
		opts := Options{Count: 1, Size: 128, Strategy: Mask, Plane: plane, NoMarks: true}
		plain := mustSlice(t, s, opts)[0]
		opts.Mirror = true
		mirrored := mustSlice(t, s, opts)[0]
		middle := float64(plain.Image.Bounds().Dx()) / 2
		if _, column := lesionGreys(plain, head.Mask); column < middle {
			t.Errorf("%s: the left lesion is at column %.0f of %.0f", plane, column, 2*middle)
		}
		if _, column := lesionGreys(mirrored, head.Mask); column > middle {
			t.Errorf("%s, mirrored: PixelToRAS puts the lesion at column %.0f of %.0f", plane, column, 2*middle)
		}
		if worst := worstDifference(redChannel(imaging.FlipH(plain.Image)).pix, greys(mirrored)); worst > 1 {
			t.Errorf("%s: the mirror image differs from the flipped image by %d", plane, worst)
		}
	}
	opts := Options{Count: 1, Size: 64, Strategy: Mask, Plane: Sagittal}
	for _, side := range []string{"left", "right"} {
		if label := mustSlice(t, s, opts)[0].Label; !bytes.HasSuffix([]byte(label), []byte("patient's "+side)) {
			t.Errorf("got %q, want the %s", label, side)
		}
		opts.Mirror = true
	}
}

func worstDifference(a, b []uint8) (worst int) {
	for i := range a {
		worst = max(worst, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	return worst
}

// Any interpolation keeps a ramp, so each pixel's grey tells where it was taken
// from. One grey is a third of a millimetre here.
func TestPixelToRASSaysWhereEachPixelCameFrom(t *testing.T) {
	slope := volume.Vec{0.7, -0.5, 0.4}
	for _, angle := range []float64{0, 0.3} {
		place := turned(&volume.Volume{Grid: volume.Grid{Affine: rasAxes}}, angle).Affine
		scan := turned(drawn(volume.CT, volume.Vec{2, 3, 5}, func(p volume.Vec) float64 {
			if p.Norm() > 80 {
				return -1000
			}
			return 40 + slope.Dot(place.Apply(p))
		}), angle)
		s := mustNew(t, nil, scan)
		for _, opts := range []Options{
			{Size: 300}, {Size: 61, Plane: Coronal}, {Size: 200, Plane: Sagittal, Mirror: true},
			{Size: 200, Mirror: true, AsAcquired: true}, {Size: 301, Layout: Grid},
		} {
			opts.Strategy, opts.Count = Middle, 3
			checked := 0
			for _, slice := range mustSlice(t, s, opts) {
				if size := slice.Image.Bounds().Size(); max(size.X, size.Y) != opts.Size {
					t.Fatalf("%+v: the image is %v", opts, size)
				}
				for _, panel := range slice.Panels {
					grid := panel.Grid()
					if right, down := grid.Affine.Column(0), grid.Affine.Column(1); math.Abs(right.Norm()-down.Norm())+math.Abs(right.Dot(down)) > 1e-9 {
						t.Fatalf("%+v: the pixels are not square", opts)
					}
					for n := range grid.Len() {
						at := index(grid, n)
						if p := grid.Affine.Apply(at); p.Norm() < 30 {
							got := slice.Image.(*image.Gray).GrayAt(panel.Bounds.Min.X+int(at[0]), panel.Bounds.Min.Y+int(at[1])).Y
							if want := (40 + slope.Dot(p)) * 255 / 80; math.Abs(float64(got)-want) > 1.6 {
								t.Fatalf("angle %v, %+v: at %v the grey is %d, want %.1f", angle, opts, p, got, want)
							}
							checked++
						}
					}
				}
			}
			if checked < 100 {
				t.Errorf("%+v: only %d pixels lie near the centre", opts, checked)
			}
		}
	}
}

func TestSequencesOnDifferentGridsShareTheirPlanes(t *testing.T) {
	thin := drawn(volume.T1, volume.Vec{2, 2, 2}, ball(volume.Vec{}, 70, 100))
	thick := drawn(volume.FLAIR, volume.Vec{1.5, 1.5, 7}, ball(volume.Vec{}, 70, 100))
	all := mustSlice(t, mustNew(t, nil, thin, thick), Options{Strategy: Uniform, Size: 64})
	for i, slice := range all[:5] {
		if slice.Panels[0].Grid() != all[5+i].Panels[0].Grid() {
			t.Errorf("level %d differs between sequences", i+1)
		}
		if k := (slice.Panels[0].Position - thick.Affine[2][3]) / 7; math.Abs(k-math.Round(k)) > 1e-6 {
			t.Errorf("level %d blends two thick slices: it is at slice %.2f", i+1, k)
		}
	}
}

func TestASlabIsShownInItsOwnPlane(t *testing.T) {
	scan := scanOf(tumour(), volume.FLAIR).Reorient()
	grid := scan.Grid
	grid.Size[0], grid.Affine = 2, grid.Affine.Mul(volume.Affine{{1, 0, 0, 20}, {0, 1, 0}, {0, 0, 1}})
	s := mustNew(t, nil, turned(scan.Resample(grid, volume.Nearest, 0), 0.1))
	if all := mustSlice(t, s, Options{Size: 64}); len(all) != 2 || all[0].Panels[0].Plane != Sagittal {
		t.Errorf("got %d slices, the first %q", len(all), all[0].Label)
	}
	wantWarning(t, s, "only a few sagittal slices")
	wantWarning(t, s, "have only 2")
}

func TestResizeAgreesWithImaging(t *testing.T) {
	var source raster
	source.reshape(83, 61)
	for i := range source.pix {
		source.pix[i] = uint8(128 + 90*math.Sin(float64(i%83)*0.7)*math.Cos(float64(i/83)*0.4))
	}
	for _, size := range []image.Point{{200, 150}, {83, 61}, {40, 23}, {9, 7}} {
		kernel := func(to, from int) *kernel {
			step := float64(from) / float64(to)
			return newKernel(to, step/2-0.5, step, from)
		}
		var a, b raster
		transpose(&a, &source)
		kernel(size.X, source.width).resize(&b, &a)
		transpose(&a, &b)
		kernel(size.Y, source.height).resize(&b, &a)
		want := redChannel(imaging.Resize(source.gray(), size.X, size.Y, imaging.CatmullRom))
		if worst := worstDifference(b.pix, want.pix); worst > 2 {
			t.Errorf("%v: a grey differs by %d", size, worst)
		}
	}
}
