package chart

import (
	imagefont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlining is a canvas that draws text as paths. Left to itself, gonum's PDF
// canvas converts a whole font through temporary files, embeds all of it, and
// garbles whatever is not ASCII.
type outlining struct {
	vg.CanvasWriterTo
	buffer sfnt.Buffer
}

func (c *outlining) FillString(face font.Face, pen vg.Point, text string) {
	em := fixed.Int26_6(face.Face.UnitsPerEm()) // so that one step is one font unit
	unit := face.Font.Size / vg.Length(em)
	var path vg.Path
	var previous sfnt.GlyphIndex
	for _, r := range text {
		// The font is built in. A character that it lacks is drawn as glyph 0, a box.
		glyph, _ := face.Face.GlyphIndex(&c.buffer, r)
		kern, _ := face.Face.Kern(&c.buffer, previous, glyph, em, imagefont.HintingNone)
		advance, _ := face.Face.GlyphAdvance(&c.buffer, glyph, em, imagefont.HintingNone)
		segments, _ := face.Face.LoadGlyph(&c.buffer, glyph, em, nil)
		pen.X += vg.Length(kern) * unit
		trace(&path, segments, func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: pen.X + vg.Length(p.X)*unit, Y: pen.Y - vg.Length(p.Y)*unit}
		})
		pen.X += vg.Length(advance) * unit
		previous = glyph
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

func trace(path *vg.Path, segments sfnt.Segments, place func(fixed.Point26_6) vg.Point) {
	var last vg.Point
	for _, s := range segments {
		first, second, third := place(s.Args[0]), place(s.Args[1]), place(s.Args[2])
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(first)
			last = first
		case sfnt.SegmentOpLineTo:
			path.Line(first)
			last = first
		case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
			path.CubeTo(last.Add(first.Sub(last).Scale(2./3)), second.Add(first.Sub(second).Scale(2./3)), second)
			last = second
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(first, second, third)
			last = third
		}
	}
}
