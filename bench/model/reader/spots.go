package reader

import "github.com/scanbench/scanbench/volume"

// A detector finds spots that differ both from the brain and from the other
// side. Greys are shares of the view's typical grey.
type detector struct {
	sequence  volume.Sequence
	direction float32 // bright or dark
	contrast  float32 // how far from typical a pixel must be
	asymmetry float32 // and how far from its mirror image
	radiusMM  float32 // the least half-thickness: cortex, sulci and vessels are thinner
	marginMM  float32 // how much of the brain's surface is left out
	weight    float64 // how far its spots are trusted, in choosing the main lesion
	fallback  bool    // fluid misleads it, so it is used only where there is no FLAIR
}

var detectors = []detector{
	{volume.FLAIR, bright, 0.3, 0.15, 2, 3, 1, false},
	{volume.DWI, bright, 0.4, 0.25, 2, 2, 2, false},
	{volume.T1c, bright, 0.33, 0.2, 2.5, 3, 2, false},
	{volume.T1, bright, 0.33, 0.2, 3, 5, 1, false},
	{volume.CT, bright, 0.55, 0.3, 3, 4, 2, false},
	{volume.CT, dark, 0.22, 0.17, 5.5, 3, 1, false},
	{volume.T2, dark, 0.38, 0.25, 4, 5, 1, false},
	{volume.ADC, dark, 0.3, 0.25, 4, 5, 1, false},
	{volume.T2, bright, 0.4, 0.3, 5, 2, 1, true},
	{volume.T1, dark, 0.22, 0.18, 6, 3, 1, true},
	{volume.T1c, dark, 0.22, 0.18, 6, 3, 0.5, true},
}

// A spot is one detection, with its holes filled.
type spot struct {
	detector
	area   region
	hollow float64 // the share of area that is hole
}

// plainlyBright is a contrast on FLAIR that is abnormal deep in the brain even
// when the other side has it too, as it often has in white matter disease.
const plainlyBright = 0.5

func (d detector) find(v *view) []spot {
	mm := v.place.mm()
	grey := v.plane
	if d.radiusMM > 4 { // thick, faint things
		grey = grey.smooth()
	}
	var candidates region
	for _, i := range v.area {
		contrast := d.direction * (grey.pix[i]/v.typical - 1)
		if contrast < d.contrast || v.beneath.pix[i] <= d.marginMM {
			continue
		}
		plain := d.sequence == volume.FLAIR && contrast > plainlyBright && v.beneath.pix[i] > 15
		if plain || v.place.orientation == "sagittal" || d.beatsMirror(v, grey, i) {
			candidates = append(candidates, i)
		}
	}
	if float32(len(candidates))*mm*mm < 3*d.radiusMM*d.radiusMM {
		return nil
	}
	parts := v.shape(candidates).components(0)
	filled := make([]region, len(parts))
	solid := v.blank()
	for n, part := range parts {
		if filled[n] = part; d.direction == bright && !d.fallback && len(part) > 8 {
			filled[n] = v.fill(part)
		}
		solid.set(filled[n])
	}
	thickness := solid.depth(mm)
	var spots []spot
	for n, part := range parts {
		if thickness.peak(part) >= d.radiusMM || thickness.peak(filled[n]) >= 2*d.radiusMM {
			spots = append(spots, spot{d, filled[n], 1 - float64(len(part))/float64(len(filled[n]))})
		}
	}
	return spots
}

// beatsMirror reports whether pixel i outdoes most of what lies round its mirror image.
func (d detector) beatsMirror(v *view, grey plane, i int) bool {
	opposite, w := v.mirror(v.plane, i), 2*v.width
	rivals := 0
	for _, offset := range [...]int{-w - 2, -w, -w + 2, -2, 0, 2, w - 2, w, w + 2} {
		if d.direction*(grey.pix[i]-grey.pix[opposite+offset]) < d.asymmetry*v.typical {
			rivals++
		}
	}
	return rivals <= 2
}
