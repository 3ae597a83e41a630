package slicer

import (
	"flag"
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/volume"
)

var update = flag.Bool("update", false, "draw the pictures of docs/slices.md")

// A figure's cell is the first image that its options give.
type cell struct {
	caption string
	slicer  *Slicer
	opts    Options
}

func TestDrawPictures(t *testing.T) {
	if !*update {
		t.Skip("run with -update to draw the pictures of docs/slices.md")
	}
	open := func(disease phantom.Disease, sequences ...volume.Sequence) *Slicer {
		head := phantom.New(1, phantom.Options{Disease: disease, VoxelMM: 1.25, Sequences: sequences})
		return mustNew(t, head.Mask, head.Scans...)
	}
	mets := open(phantom.Metastases, volume.T1c, volume.FLAIR)
	mass := open(phantom.Glioblastoma, volume.T1, volume.T1c, volume.T2, volume.FLAIR)
	bleed := open(phantom.Haemorrhage, volume.CT)
	one := func(caption string, s *Slicer, opts Options) cell {
		opts.Count, opts.Size, opts.Strategy, opts.Without = 1, 200, Mask, []volume.Sequence{volume.T1, volume.T1c, volume.T2}
		return cell{caption, s, opts}
	}
	windows := func(s *Slicer, names ...string) (cells []cell) {
		for _, name := range names {
			cells = append(cells, one(name, s, Options{Windows: []string{name}}))
		}
		return cells
	}
	var strategies []cell
	for _, strategy := range []Strategy{Lesion, Uniform, Middle, Mask} {
		strategies = append(strategies, cell{string(strategy), mets, Options{Strategy: strategy, Count: 4, Size: 280, Layout: Grid, Outline: true}})
	}
	for name, cells := range map[string][]cell{
		"strategies":  strategies,
		"planes":      {one("axial", mass, Options{}), one("coronal", mass, Options{Plane: Coronal}), one("sagittal", mass, Options{Plane: Sagittal})},
		"windows-mri": windows(mass, "tissue", "percentile", "zscore", "minmax"),
		"windows-ct":  windows(bleed, "brain", "stroke", "subdural", "soft", "bone", "rgb"),
		"layouts": {
			{"separate", mass, Options{Count: 1, Size: 320}},
			{"side-by-side", mass, Options{Count: 1, Size: 320, Layout: SideBySide}},
			{"grid", mass, Options{Count: 4, Size: 320, Layout: Grid}},
		},
		"perturbations": {
			one("--blur 3", mass, Options{Blur: 3}), one("--noise 0.15", mass, Options{Noise: 0.15}), one("--contrast 0.4", mass, Options{Contrast: 0.4}),
			one("--outline", mass, Options{Outline: true}), one("--paint-out", mass, Options{PaintOut: true}), one("--mirror", mass, Options{Mirror: true}),
		},
	} {
		path := filepath.Join(testenv.Root(), "docs", "images", "slices-"+name+".jpg")
		if err := imaging.Save(figure(t, cells), path, imaging.JPEGQuality(80)); err != nil {
			t.Fatal(err)
		}
	}
}

// figure puts cells in a row, with a caption under each.
func figure(t *testing.T, cells []cell) image.Image {
	const em, gap = 15, 20
	height, x := cells[0].opts.Size, 0
	canvas := imaging.New(len(cells)*(height+gap), height+2*em, color.Black)
	for _, c := range cells {
		img := mustSlice(t, c.slicer, c.opts)[0].Image
		paste(canvas, img, image.Pt(x, (height-img.Bounds().Dy())/2))
		drawLine(canvas, c.caption, image.Pt(x+(img.Bounds().Dx()-stencil(c.caption, em).Rect.Dx())/2, height+em*4/3), em, height)
		x += img.Bounds().Dx() + gap
	}
	return imaging.Crop(canvas, image.Rect(0, 0, x-gap, canvas.Rect.Dy()))
}
