package encode

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/internal/simd"
)

func TestPNGDecodesToTheSamePixels(t *testing.T) { simd.EachPath(func() { checkPNGs(t) }) }

func checkPNGs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		bounds := image.Rect(0, 0, 2+random.IntN(70), 2+random.IntN(70))
		grey, colour := image.NewGray(bounds), image.NewNRGBA(bounds)
		for _, pix := range [][]byte{grey.Pix, colour.Pix} {
			for i := random.IntN(len(pix)); i < len(pix); i++ {
				pix[i] = byte(random.Uint32())
			}
		}
		inner := bounds.Add(image.Pt(1, 1))
		for _, img := range []image.Image{grey, colour, grey.SubImage(inner), colour.SubImage(inner)} {
			encoded, err := NewImage(img, Format{})
			if err != nil {
				t.Fatal(err)
			}
			got, err := png.Decode(bytes.NewReader(encoded.Data))
			if err != nil || got.Bounds().Size() != img.Bounds().Size() || got.Bounds().Size() != image.Pt(encoded.Width, encoded.Height) {
				t.Fatalf("%T of %v: error %v", img, img.Bounds(), err)
			}
			for y := range encoded.Height {
				for x := range encoded.Width {
					want := color.RGBAModel.Convert(img.At(x+img.Bounds().Min.X, y+img.Bounds().Min.Y)).(color.RGBA)
					if want.A = 255; color.RGBAModel.Convert(got.At(x, y)) != want {
						t.Fatalf("%T: pixel %d, %d is %v, want %v", img, x, y, got.At(x, y), want)
					}
				}
			}
		}
	}
}

func TestPNGHasNoMetadata(t *testing.T) {
	encoded, _ := NewImage(image.NewGray(image.Rect(0, 0, 9, 9)), Format{})
	var names []string
	for rest := encoded.Data[8:]; len(rest) > 0; rest = rest[12+binary.BigEndian.Uint32(rest):] {
		names = append(names, string(rest[4:8]))
	}
	if !slices.Equal(names, []string{"IHDR", "IDAT", "IEND"}) {
		t.Errorf("the chunks are %q", names)
	}
}

func TestJPEG(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 40, 24))
	for i := range img.Pix {
		img.Pix[i] = byte(i * i)
	}
	low, _ := NewImage(img, Format{JPEGQuality: 10})
	high, _ := NewImage(img, Format{JPEGQuality: 95})
	got, err := jpeg.Decode(bytes.NewReader(high.Data))
	if err != nil || got.Bounds() != img.Rect || high.MIME != "image/jpeg" || len(low.Data) >= len(high.Data) {
		t.Errorf("%s of %d and %d bytes, error %v", high.MIME, len(low.Data), len(high.Data), err)
	}
	if _, err := NewImage(img, Format{JPEGQuality: 101}); err == nil {
		t.Error("a quality of 101 was accepted")
	}
	if _, err := NewImage(&image.Gray{}, Format{}); err == nil {
		t.Error("an empty picture was accepted")
	}
}
