package slicer

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"github.com/disintegration/imaging"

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
		inside := maskOn(mask, panel.Grid())
		trace(&path, &inside, panel.Bounds.Min)
	}
	return path.String()
}

// trace writes a closed path round each region and each hole, along the edges
// of pixels, with the inside on its right hand.
func trace(path *strings.Builder, r *raster, offset image.Point) {
	inside := func(p image.Point) bool {
		return p.X >= 0 && p.Y >= 0 && p.X < r.width && p.Y < r.height && r.pix[p.Y*r.width+p.X] != 0
	}
	// For east, south, west and north: the step from a corner, and the pixel to its right.
	steps := [4]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	rightOf := [4]image.Point{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}
	isEdge := func(corner image.Point, heading int) bool {
		return inside(corner.Add(rightOf[heading])) && !inside(corner.Add(rightOf[(heading+3)%4]))
	}
	walked := make([]bool, len(r.pix)) // the top edge of each pixel; every loop has one
	for i, grey := range r.pix {
		if grey == 0 || walked[i] {
			continue
		}
		start := image.Pt(i%r.width, i/r.width)
		if !isEdge(start, 0) {
			continue
		}
		fmt.Fprintf(path, "M%d %d", start.X+offset.X, start.Y+offset.Y)
		for corner, heading, run := start, 0, 0; ; {
			if heading == 0 {
				walked[corner.Y*r.width+corner.X] = true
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
func drawOutline(img draw.Image, inside raster) draw.Image {
	away := distances(inside)
	if away == nil {
		return img
	}
	thickness := max(1, float32(max(inside.width, inside.height))/256)
	line := image.NewNRGBA(img.Bounds())
	for i, d := range away {
		if d > thickness/2 && d <= thickness*3/2+0.5 {
			line.SetNRGBA(i%inside.width, i/inside.width, color.NRGBA{R: 255, A: 255})
		}
	}
	return imaging.Overlay(img, line, image.Point{}, 1)
}

// distances returns how many pixels each pixel is from the inside, or nil if
// there is no inside. It is the two-pass chamfer method, good to about 8%.
func distances(inside raster) []float32 {
	const diagonal = 1.4142
	w, found := inside.width, false
	away := make([]float32, len(inside.pix))
	for i, grey := range inside.pix {
		if grey == 0 {
			away[i] = 1e9
		}
		found = found || grey != 0
	}
	if !found {
		return nil
	}
	for range 2 {
		for y := range inside.height {
			row := away[y*w:][:w]
			for x := range row {
				if x > 0 {
					row[x] = min(row[x], row[x-1]+1)
				}
				if y > 0 {
					above := away[(y-1)*w:]
					row[x] = min(row[x], above[x]+1, above[max(x-1, 0)]+diagonal, above[min(x+1, w-1)]+diagonal)
				}
			}
		}
		slices.Reverse(away) // the second pass runs from the opposite corner
	}
	return away
}
