package baseline

import (
	"bytes"
	"cmp"
	"fmt"
	"image"

	"github.com/scanbench/scanbench/internal/lazy"

	_ "image/jpeg"

	// the two formats that a prompt holds
	_ "image/png"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/volume"
)

const (
	workingSize = 128 // pixels along the long side, about 1.5 mm each
	leastSize   = 16  // no head can be made out in fewer
	// pictureMM is what a picture of a head is taken to span. A prompt gives
	// no scale, so sizes may be a fifth out.
	pictureMM = 200
)

// A view is one slice of one sequence.
type view struct {
	plane
	place    place
	sequence volume.Sequence
	sideways string  // for a sagittal view, the side that its label gives
	typical  float32 // the brain's median grey
	*brain
}

// A place is what views share when they show the same pixels of the patient.
type place struct {
	orientation   string // axial, coronal or sagittal
	width, height int
	level         int
}

// mm returns the size of a pixel.
func (p place) mm() float32 { return pictureMM / float32(max(p.width, p.height)) }

var (
	sequenceName = lazy.Regexp(`\b(?:T1c|T1|T2star|T2|FLAIR|DWI|ADC|SWI|BOLD|CT|other)\b`)
	levelNumbers = lazy.Regexp(`\blevels? (\d{1,3})(?: to (\d{1,3}))?`)
	orientation  = lazy.Regexp(`coronal|sagittal`)
)

// decodeViews returns the slices in which a brain can be found.
func decodeViews(images []labelledImage) ([]*view, error) {
	var views []*view
	for n, labelled := range images {
		picture, err := decode(labelled.image.Data)
		if err != nil {
			return nil, fmt.Errorf("the built-in reader cannot read image %d; send PNG or JPEG: %w", n+1, err)
		}
		for _, v := range cutViews(picture, labelled.label) {
			if v.sequence == "" && v.looksLikeCT() {
				v.sequence = volume.CT
			}
			twin := func(o *view) bool { return o.place == v.place && o.sequence == v.sequence }
			for v.place.level <= 0 && slices.ContainsFunc(views, twin) {
				v.place.level -= 2 // unnumbered pictures are not taken for neighbours
			}
			at := slices.IndexFunc(views, twin)
			if at < 0 {
				views = append(views, v)
			} else if strings.Contains(labelled.label, "brain window") { // of several windows, one is read
				views[at] = v
			}
		}
	}
	views = findBrains(views)
	for _, v := range views {
		if v.sequence == "" || v.sequence == volume.Other {
			v.sequence = guessSequence(v)
		}
	}
	return views, nil
}

func decode(data []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := limits.Pixels.Check(int64(config.Width), int64(config.Height)); err != nil {
		return nil, err
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	return picture, err
}

// cutViews splits a picture into the panels that its label lists: one, several
// sequences side by side, or a grid of levels.
func cutViews(picture image.Image, label string) []*view {
	sequences := sequenceName().FindAllString(label, -1)
	if len(sequences) == 0 {
		sequences = []string{""}
	}
	var first, last int
	match := levelNumbers().FindStringSubmatch(label)
	if match != nil {
		first, _ = strconv.Atoi(match[1])
		last, _ = strconv.Atoi(match[2]) // 0 if there is none
	}
	count := max(last-first+1, 1)
	if strings.Contains(label, "side by side") {
		count = len(sequences)
	}
	var views []*view
	for n, bounds := range panels(picture.Bounds(), count) {
		p := shrink(picture, bounds, brainChannel(label))
		if min(p.width, p.height) < leastSize {
			break
		}
		views = append(views, &view{
			plane: p, sequence: volume.Sequence(sequences[min(n, len(sequences)-1)]), sideways: sideWord().FindString(label),
			place: place{cmp.Or(orientation().FindString(label), "axial"), p.width, p.height, min(first+n, max(first, last))},
		})
	}
	return views
}

// panels divides a picture into the rows and columns that best fit a head.
func panels(bounds image.Rectangle, count int) []image.Rectangle {
	const headAspect = 0.92
	size, columns, misfit := bounds.Size(), 1, math.Inf(1)
	for c := 1; c <= count; c++ {
		cell := image.Pt(bounds.Dx()/c, bounds.Dy()/((count+c-1)/c))
		m := math.Abs(math.Log(float64(cell.X) / float64(cell.Y) / headAspect))
		if m < misfit {
			size, columns, misfit = cell, c, m
		}
	}
	cells := make([]image.Rectangle, count)
	for n := range cells {
		cells[n] = image.Rectangle{Max: size}.Add(bounds.Min).Add(image.Pt(n%columns*size.X, n/columns*size.Y)).Intersect(bounds)
	}
	return cells
}

// brainChannel returns which of red, green and blue holds the brain window of
// a CT that has three, and -1 for any other picture.
func brainChannel(label string) int {
	windows, _, found := strings.Cut(label, " windows as red, green and blue")
	switch {
	case !found:
		return -1
	case strings.HasSuffix(windows, "brain") || strings.HasSuffix(windows, "80/40"):
		return 2
	}
	return 0
}

// shrink averages blocks of pixels down to about the working size.
func shrink(picture image.Image, bounds image.Rectangle, channel int) plane {
	block := max(1, (max(bounds.Dx(), bounds.Dy())+workingSize/2)/workingSize)
	p := plane{width: bounds.Dx() / block, height: bounds.Dy() / block}
	p.pix = make([]float32, p.width*p.height)
	scratch, sums := make([]uint8, p.width*block), make([]int, p.width*block)
	for y := range p.height {
		clear(sums)
		for line := range block {
			for x, grey := range greyRow(scratch, picture, bounds.Min.X, bounds.Min.Y+y*block+line, channel) {
				sums[x] += int(grey)
			}
		}
		for x := range p.width {
			total := 0
			for _, sum := range sums[x*block:][:block] {
				total += sum
			}
			p.pix[y*p.width+x] = float32(total) / float32(255*block*block)
		}
	}
	return p
}

// greyRow returns len(scratch) greys from (left, y) onwards. Unless a channel
// is named, colour is an annotation, and takes the grey beside it.
func greyRow(scratch []uint8, picture image.Image, left, y, channel int) []uint8 {
	if grey, ok := picture.(*image.Gray); ok {
		return grey.Pix[grey.PixOffset(left, y):][:len(scratch)]
	}
	var grey uint8
	for x := range scratch {
		r, g, b, _ := picture.At(left+x, y).RGBA()
		if channel >= 0 {
			grey = uint8([...]uint32{r, g, b}[channel] >> 8)
		} else if max(r, g, b)-min(r, g, b) < 0x3000 {
			grey = uint8(g >> 8)
		}
		scratch[x] = grey
	}
	return scratch
}
