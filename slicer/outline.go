package slicer

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"

	"github.com/disintegration/imaging"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// Outline returns the edge of the mask in every panel as SVG path data, in
// pixels from the image's top left corner. It is "" if no panel meets the mask.
func (s Slice) Outline(mask *volume.Volume) string {
	if mask == nil {
		return ""
	}
	var path strings.Builder
	for _, panel := range s.Panels {
		trace(&path, maskOn(mask, panel.Grid()), panel.Bounds.Min)
	}
	return path.String()
}

// trace writes a closed path round each region and each hole, along the edges
// of pixels, with the inside on its right hand.
func trace(path *strings.Builder, m field.Mask, offset image.Point) {
	width, bounds := m.Size[0], image.Rect(0, 0, m.Size[0], m.Size[1])
	inside := func(p image.Point) bool { return p.In(bounds) && m.Data[p.Y*width+p.X] }
	// For east, south, west and north: the step from a corner, and the pixel to its right.
	steps := [4]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	rightOf := [4]image.Point{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}
	isEdge := func(corner image.Point, heading int) bool {
		return inside(corner.Add(rightOf[heading])) && !inside(corner.Add(rightOf[(heading+3)%4]))
	}
	walked := make([]bool, len(m.Data)) // the top edge of each pixel; every loop has one
	for i, in := range m.Data {
		if !in || walked[i] {
			continue
		}
		start := image.Pt(i%width, i/width)
		if !isEdge(start, 0) {
			continue
		}
		fmt.Fprintf(path, "M%d %d", start.X+offset.X, start.Y+offset.Y)
		for corner, heading, run := start, 0, 0; ; {
			if heading == 0 {
				walked[corner.Y*width+corner.X] = true
			}
			corner, run = corner.Add(steps[heading]), run+1
			next := (heading + 1) % 4 // right, else straight on, else left
			for !isEdge(corner, next) {
				next = (next + 3) % 4
			}
			if corner == start && next == 0 {
				break
			}
			if next != heading {
				fmt.Fprintf(path, "%c%d", "hv"[heading%2], run*(steps[heading].X+steps[heading].Y))
				heading, run = next, 0
			}
		}
		path.WriteByte('z')
	}
}

// drawOutline returns img with a red line just outside the mask, where it hides
// none of the lesion. An image that the mask misses is returned as it is.
func drawOutline(img draw.Image, inside field.Mask) draw.Image {
	if inside.Count() == 0 {
		return img
	}
	width := inside.Size[0]
	thickness := max(1, float32(max(width, inside.Size[1]))/256)
	line := image.NewNRGBA(img.Bounds())
	for i, away := range inside.Distance().Data {
		if away > thickness/2 && away <= thickness*3/2+0.5 {
			line.SetNRGBA(i%width, i/width, color.NRGBA{R: 255, A: 255})
		}
	}
	return imaging.Overlay(img, line, image.Point{}, 1)
}
