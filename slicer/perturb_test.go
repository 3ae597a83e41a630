package slicer

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

func TestPerturbationsHaveTheirStatedSize(t *testing.T) {
	spacing := volume.Vec{1.5, 1.5, 6}
	// Stripes of period 20 mm and amplitude 20 HU about 40.
	s := mustNew(t, nil, drawn(volume.CT, spacing, func(p volume.Vec) float64 {
		return ball(volume.Vec{}, 80, 1040+20*math.Sin(2*math.Pi*p[0]/20))(p) - 1000
	}))
	core := drawn("", spacing, ball(volume.Vec{}, 40, 1))
	render := func(opts Options) []float64 {
		opts.Count, opts.Size, opts.Strategy = 1, 256, Middle
		inside, _ := lesionGreys(mustSlice(t, s, opts)[0], core)
		return inside
	}
	plain := stat.StdDev(render(Options{}), nil)
	for _, c := range []struct {
		opts Options
		want float64
	}{
		{Options{Contrast: 0.5}, plain / 2},
		{Options{Blur: 3}, plain * math.Exp(-2*math.Pi*math.Pi*3*3/(20*20))}, // a Gaussian's transfer function
		{Options{Noise: 0.1}, math.Hypot(plain, 25.5)},
	} {
		if got := stat.StdDev(render(c.opts), nil); math.Abs(got/c.want-1) > 0.03 {
			t.Errorf("%+v: the standard deviation is %.1f, want %.1f", c.opts, got, c.want)
		}
	}
}

func TestPaintOut(t *testing.T) {
	spacing, brain := volume.Vec{2, 2, 2}, ball(volume.Vec{}, 70, 100)
	left, right := ball(volume.Vec{-30, 10, 0}, 12, 150), ball(volume.Vec{30, 10, 0}, 12, 150)
	for name, lesion := range map[string]func(volume.Vec) float64{
		"one side":   left,
		"both sides": func(p volume.Vec) float64 { return left(p) + right(p) },
	} {
		mask := drawn("", spacing, lesion)
		s := mustNew(t, mask, drawn(volume.FLAIR, spacing, func(p volume.Vec) float64 { return brain(p) + lesion(p) }))
		opts := Options{Count: 1, Size: 128, Strategy: Mask}
		before := mustSlice(t, s, opts)[0]
		opts.PaintOut = true
		after := mustSlice(t, s, opts)[0]
		normal, _ := lesionGreys(before, drawn("", spacing, ball(volume.Vec{0, -30, 0}, 10, 1)))
		was, _ := lesionGreys(before, mask)
		now, _ := lesionGreys(after, mask)
		if stat.Mean(was, nil) < normal[0]+50 || slices.Max(now) > normal[0]+3 || slices.Min(now) < normal[0]-10 {
			t.Errorf("%s: tissue is %v; the lesion was %.0f, and is %v to %v", name, normal[0], stat.Mean(was, nil), slices.Min(now), slices.Max(now))
		}
		pixelMM := before.Panels[0].Grid().Affine.Spacing()[0]
		for i, away := range maskOn(mask, before.Panels[0].Grid()).Distance().Data {
			if float64(away)*pixelMM > 8 && greys(before)[i] != greys(after)[i] {
				t.Fatalf("%s: a pixel %.0f mm from the lesion changed", name, float64(away)*pixelMM)
			}
		}
	}
}

func TestOutlineHidesNoneOfTheLesion(t *testing.T) {
	head := tumour()
	s := mustNew(t, head.Mask, scanOf(head, volume.FLAIR))
	slice := mustSlice(t, s, Options{Count: 1, Size: 200, Strategy: Mask, Outline: true})[0]
	red := 0
	for i, away := range maskOn(head.Mask, slice.Panels[0].Grid()).Distance().Data {
		pix := slice.Image.(*image.NRGBA).Pix[4*i:]
		if isRed := pix[0] != pix[1]; isRed && (away == 0 || away > 3) || !isRed && away == 1 {
			t.Fatalf("a pixel %v from the lesion is %v", away, pix[:3])
		} else if isRed {
			red++
		}
	}
	if red == 0 || !strings.HasPrefix(slice.Outline(head.Mask), "M") || slice.Outline(nil) != "" {
		t.Errorf("%d red pixels, and the path %q", red, slice.Outline(head.Mask))
	}
}

// Filling the path by the even-odd rule must give back the mask.
func TestTraceEnclosesExactlyTheMask(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	command := regexp.MustCompile(`M(\d+) (\d+)|([hv])(-?\d+)|z`)
	for range 200 {
		m := field.NewMask([3]int{7, 6, 1})
		for i := range m.Data {
			m.Data[i] = random.IntN(2) == 0
		}
		var path strings.Builder
		trace(&path, m, image.Pt(10, 20))
		filled := field.NewMask(m.Size)
		var start, at image.Point
		lineTo := func(to image.Point) { // an upright edge flips every pixel to its right
			if to.X != at.X && to.Y != at.Y {
				t.Fatalf("%s has a slanting edge", &path)
			}
			for y := min(at.Y, to.Y); y < max(at.Y, to.Y); y++ {
				for x := at.X; x < 7; x++ {
					filled.Data[y*7+x] = !filled.Data[y*7+x]
				}
			}
			at = to
		}
		for _, c := range command.FindAllStringSubmatch(path.String(), -1) {
			number := func(i int) int { n, _ := strconv.Atoi(c[i]); return n }
			if c[1] != "" {
				start = image.Pt(number(1)-10, number(2)-20)
				at = start
			} else {
				lineTo(map[string]image.Point{"h": at.Add(image.Pt(number(4), 0)), "v": at.Add(image.Pt(0, number(4))), "": start}[c[3]])
			}
		}
		if !slices.Equal(filled.Data, m.Data) {
			t.Fatalf("%s does not enclose %v", &path, m.Data)
		}
	}
}

func TestPicturesPassThrough(t *testing.T) {
	small, large := image.NewGray(image.Rect(0, 0, 20, 10)), image.NewNRGBA(image.Rect(0, 0, 400, 200))
	small.Pix[0] = 200
	for i := range large.Pix {
		large.Pix[i] = []uint8{9, 90, 200, 255}[i%4]
	}
	all, err := Pictures([]image.Image{small, large}, Options{Size: 100, Mirror: true})
	if err != nil {
		t.Fatal(err)
	}
	if all[0].Image.Bounds() != small.Rect || greys(all[0])[19] != 200 || all[1].Label != "picture 2 of 2" {
		t.Errorf("got %v, labelled %q", all[0].Image, labels(all))
	}
	if img := all[1].Image; img.Bounds() != image.Rect(0, 0, 100, 50) || img.At(5, 5) != (color.NRGBA{9, 90, 200, 255}) {
		t.Errorf("got %v of %v", img.Bounds(), img.At(5, 5))
	}
}

func TestTensor(t *testing.T) {
	s := mustNew(t, nil, tumour().Scans...)
	all := mustSlice(t, s, Options{Count: 2, Size: 48, Strategy: Uniform})
	backward := slices.Clone(all)
	slices.Reverse(backward)
	colour := mustSlice(t, s, Options{Count: 2, Size: 48, Strategy: Uniform, Windows: []string{"rgb"}})
	for name, c := range map[string]struct {
		batch    []Slice
		channels int
		shared   bool
	}{"whole": {all, 1, true}, "part": {all[2:5], 1, true}, "reordered": {backward, 1, false}, "colour": {colour, 3, false}} {
		dense, err := Tensor(c.batch)
		size, last := c.batch[0].Image.Bounds().Size(), len(c.batch)-1
		if err != nil || !slices.Equal(dense.Shape(), []int{len(c.batch), size.Y, size.X, c.channels}) {
			t.Fatalf("%s: error %v, shape %v", name, err, dense.Shape())
		}
		_, _, blue, _ := c.batch[last].Image.At(17, 25).RGBA()
		if got, _ := dense.At(last, 25, 17, c.channels-1); got != uint8(blue>>8) || blue == 0 {
			t.Errorf("%s: got %v, want %d", name, got, blue>>8)
		}
		if shared := &dense.Uint8s()[0] == &greys(c.batch[0])[0]; shared != c.shared {
			t.Errorf("%s: sharing is %v", name, shared)
		}
	}
	_, err := Tensor(append(all, mustSlice(t, s, Options{Size: 32, Strategy: Uniform})...))
	wantError(t, err, "slice 7 is")
}
