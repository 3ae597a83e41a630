package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/output/message"
)

// TaskBoxes asks for a box round each abnormality in the case's one picture.
// The case's Answer has the true ones, as ParseBoxes reads them.
const TaskBoxes Task = "boxes"

// BoxScale is what a picture's width and height each count as, whatever its size.
const BoxScale = 1000

// A Box is its left, top, right and bottom, from the picture's top left corner.
type Box [4]float64

func (b Box) String() string { return fmt.Sprintf("%g %g %g %g", b[0], b[1], b[2], b[3]) }

var (
	boxNumber = lazy.Regexp(`-?\d+(?:\.\d+)?`)
	noBoxes   = lazy.Regexp(`(?i)^(none|\[\s*\])$`)
)

// ParseBoxes reads four numbers for each box, as in "100 200 350 400; 10 10 50 60", or "none".
func ParseBoxes(text string) ([]Box, error) {
	numbers := boxNumber().FindAllString(text, -1)
	if len(numbers)%4 != 0 || len(numbers) == 0 && !noBoxes().MatchString(strings.TrimSpace(text)) {
		return nil, message.Errorf(`give four numbers for each box, as in "100 200 350 400", or "none"`)
	}
	var boxes []Box
	for four := range slices.Chunk(numbers, 4) {
		var box Box
		for i, number := range four {
			box[i], _ = strconv.ParseFloat(number, 64) // one too large is infinite, and fails below
		}
		if min(box[0], box[1]) < 0 || max(box[2], box[3]) > BoxScale || box[0] >= box[2] || box[1] >= box[3] {
			return nil, message.Errorf("%v is no box; give its left, top, right and bottom, from 0 to %d", message.Plain(box.String()), BoxScale)
		}
		boxes = append(boxes, box)
	}
	return boxes, nil
}

func (w *row) validateBoxes() {
	if len(w.Images) != 1 || w.Scan != "" || len(w.Visits)+len(w.Turns) > 0 {
		w.fault("images", message.Errorf("boxes lie on one ready-made picture; give exactly one, and no scan or turns"))
	}
	if w.Answer != "" {
		_, err := ParseBoxes(w.Answer)
		w.fault("answer", err)
	}
	if w.Diagnosis != "" { // it would be taken for the gold answer
		w.tag("diagnosis", w.Diagnosis)
		w.Diagnosis = ""
	}
}
