package study_test

import (
	"bytes"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/study"
)

func pictureFile(t *testing.T, picture image.Image, format imaging.Format) []byte {
	var out bytes.Buffer
	must(t, imaging.Encode(&out, picture, format))
	return out.Bytes()
}

func TestPicturesComeInNaturalOrderWithoutMasks(t *testing.T) {
	wide := func(width int, format imaging.Format) []byte {
		return pictureFile(t, image.NewGray(image.Rect(0, 0, width, 4)), format)
	}
	s, volumes := open(t, tree(t, map[string]any{
		"slice10.png": wide(10, imaging.PNG), "slice2.JPG": wide(2, imaging.JPEG), "slice3.tif": wide(3, imaging.TIFF),
		"slice2_mask.png": wide(5, imaging.PNG), "masks/slice3.png": wide(6, imaging.PNG), "slice4.png": wide(4, imaging.PNG)[:50],
	}), nil)
	pictures, err := s.Pictures()
	must(t, err)
	var widths []int
	for _, picture := range pictures {
		widths = append(widths, picture.Bounds().Dx())
	}
	if !slices.Equal(widths, []int{2, 3, 10}) || len(volumes) > 0 || len(s.Failures()) != 1 {
		t.Errorf("widths %v, %d volumes, failures %v", widths, len(volumes), s.Failures())
	}
}

func TestSixteenBitsAreWindowed(t *testing.T) {
	ramp := image.NewGray16(image.Rect(0, 0, 201, 10))
	for n := range 2010 {
		ramp.SetGray16(n%201, n/201, color.Gray16{Y: uint16(1000 + n%201)})
	}
	ramp.SetGray16(7, 9, color.Gray16{Y: 60000}) // one hot pixel must not darken the rest
	file := filepath.Join(tree(t, map[string]any{"a.png": pictureFile(t, ramp, imaging.PNG)}), "a.png")
	picture, err := study.ReadPicture(file)
	must(t, err)
	for x, want := range map[int]uint8{0: 0, 100: 128, 200: 255} {
		if got := picture.At(x, 0); got != (color.Gray{Y: want}) {
			t.Errorf("column %d is %v, want %d", x, got, want)
		}
	}
	t.Setenv(limits.Pixels.Env, "2000")
	_, err = study.ReadPicture(file)
	wantError(t, err, "a.png", limits.Pixels.Env)
}
