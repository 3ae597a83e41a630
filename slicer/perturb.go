package slicer

import (
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"

	"github.com/disintegration/imaging"
)

// perturb changes the contrast of a grey or NRGBA image, blurs it and adds
// noise, in place.
func perturb(img draw.Image, opts Options, pixelMM float64) {
	if opts.Contrast == 0 && opts.Blur == 0 && opts.Noise == 0 {
		return
	}
	changed := imaging.Clone(img)
	if opts.Contrast != 0 {
		changed = scaleContrast(changed, opts.Contrast)
	}
	if opts.Blur != 0 {
		changed = imaging.Blur(changed, min(opts.Blur/pixelMM, float64(img.Bounds().Dx())))
	}
	if opts.Noise != 0 {
		addNoise(changed, 255*opts.Noise)
	}
	switch img := img.(type) {
	case *image.Gray:
		copy(img.Pix, redChannel(changed).pix)
	case *image.NRGBA:
		copy(img.Pix, changed.Pix)
	}
}

// scaleContrast scales greys about the tissue's mean. Lowering it would turn
// the air grey, so the darkest greys are only partly raised.
func scaleContrast(img *image.NRGBA, factor float64) *image.NRGBA {
	const air = 16
	var sum, share float64
	for grey, part := range imaging.Histogram(img) {
		if grey >= air {
			sum, share = sum+float64(grey)*part, share+part
		}
	}
	if share == 0 {
		return img
	}
	mean := sum / share
	var table [256]uint8
	for grey := range table {
		scaled := mean + factor*(float64(grey)-mean)
		table[grey] = toByte(scaled * min(1, 3*float64(grey)/mean))
	}
	return imaging.AdjustFunc(img, func(c color.NRGBA) color.NRGBA {
		return color.NRGBA{table[c.R], table[c.G], table[c.B], c.A}
	})
}

// addNoise seeds itself from the pixels: slices get unrelated noise, and the
// same slice always gets the same.
func addNoise(img *image.NRGBA, deviation float64) {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(img.Pix)), 0))
	for i := 0; i < len(img.Pix); i += 4 {
		noise := deviation * random.NormFloat64()
		for c := i; c < i+3; c++ {
			img.Pix[c] = toByte(float64(img.Pix[c]) + noise)
		}
	}
}

func toByte(x float64) uint8 { return uint8(min(max(x+0.5, 0), 255)) }

// redChannel returns the greys of an image that has no colour.
func redChannel(img *image.NRGBA) *raster {
	r := new(raster)
	r.reshape(img.Rect.Dx(), img.Rect.Dy())
	for i := range r.pix {
		r.pix[i] = img.Pix[4*i]
	}
	return r
}

// paste is imaging.Paste in place, where that copies the canvas for each tile.
func paste(canvas *image.NRGBA, img image.Image, at image.Point) {
	tile := imaging.Clone(img)
	for y := range tile.Rect.Dy() {
		copy(canvas.Pix[canvas.PixOffset(at.X, at.Y+y):], tile.Pix[y*tile.Stride:][:tile.Stride])
	}
}
