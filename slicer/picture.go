package slicer

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/disintegration/imaging"
)

// pictureMM stands in for the long side of a picture, whose scale is unknown.
const pictureMM = 200

// Pictures passes ready-made images through: scaled down to opts.Size but never
// up, mirrored and perturbed. Blur takes each to be 200 mm long. The options
// that need a volume do nothing.
func Pictures(pictures []image.Image, opts Options) ([]Slice, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	opts = opts.withDefaults(1)
	out := make([]Slice, len(pictures))
	for i, picture := range pictures {
		if picture.Bounds().Empty() {
			return nil, fmt.Errorf("picture %d has no pixels", i+1)
		}
		img := imaging.Fit(picture, opts.Size, opts.Size, imaging.CatmullRom)
		if !img.Opaque() {
			img = imaging.Overlay(imaging.New(img.Rect.Dx(), img.Rect.Dy(), color.Black), img, image.Point{}, 1)
		}
		if opts.Mirror {
			img = imaging.FlipH(img)
		}
		perturb(img, opts, pictureMM/float64(max(img.Rect.Dx(), img.Rect.Dy())))
		out[i] = Slice{Image: simplest(img), Label: fmt.Sprintf("picture %d of %d", i+1, len(pictures))}
	}
	return out, nil
}

// simplest returns an opaque image as grey if it has no colour, which takes a
// third of the bytes.
func simplest(img *image.NRGBA) draw.Image {
	for i := 0; i < len(img.Pix); i += 4 {
		if img.Pix[i] != img.Pix[i+1] || img.Pix[i] != img.Pix[i+2] {
			return img
		}
	}
	return redChannel(img).gray()
}

// Sheet returns a contact sheet for people: a row for each sequence, with each
// image's label under it and why its level was chosen. Never show it to a model.
func Sheet(all []Slice) image.Image {
	const cell, em, mostColumns = 256, 11, 8
	var rows [][]Slice
	columns, size := 1, image.Pt(cell*3/4, 1)
	for i, slice := range all {
		if i == 0 || len(rows[len(rows)-1]) == mostColumns || !sameRow(all[i-1], slice) {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], slice)
		columns = max(columns, len(rows[len(rows)-1]))
		own := slice.Image.Bounds().Size()
		own = own.Mul(cell).Div(max(own.X, own.Y, cell))
		size = image.Pt(max(size.X, own.X), max(size.Y, own.Y))
	}
	pitch := size.Add(image.Pt(em/2, 3*em+em/2))
	sheet := imaging.New(columns*pitch.X, max(len(rows), 1)*pitch.Y, color.Black)
	for r, row := range rows {
		for c, slice := range row {
			at := image.Pt(c*pitch.X, r*pitch.Y)
			paste(sheet, imaging.Fit(slice.Image, size.X, size.Y, imaging.Linear), at)
			lines := []string{slice.Label}
			if len(slice.Panels) == 1 {
				lines = append(lines, slice.Panels[0].Reason)
			}
			for n, line := range lines {
				drawLine(sheet, line, at.Add(image.Pt(em/2, size.Y+em+n*(em+3))), em, size.X-em/2)
			}
		}
	}
	return simplest(sheet)
}

func sameRow(a, b Slice) bool {
	if len(a.Panels) != 1 || len(b.Panels) != 1 {
		return len(a.Panels) != 1 && len(b.Panels) != 1
	}
	return a.Panels[0].Sequence == b.Panels[0].Sequence && a.Panels[0].Window == b.Panels[0].Window
}
