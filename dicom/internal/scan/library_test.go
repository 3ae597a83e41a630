package scan

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	library "github.com/suyashkumar/dicom"

	"github.com/scanbench/scanbench/internal/testenv"
)

func TestAgreesWithLibraryOnCorpus(t *testing.T) {
	root := testenv.Data(t, "corpus", "dicom")
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	files, both := 0, 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		h, err := new(Scanner).Scan(bytes.NewReader(file), int64(len(file)))
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		files++
		if theirs := parseWithLibrary(file); theirs != nil {
			both++
			if err := compareFile(&h, file, theirs); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		return nil
	})
	if t.Logf("both read %d of %d files", both, files); err != nil || both < files*9/10 {
		t.Error("too few were compared: ", err)
	}
}

// parseWithLibrary returns nil for a file that the library cannot read.
func parseWithLibrary(file []byte) []*library.Element {
	defer func() { _ = recover() }()
	set, err := library.Parse(bytes.NewReader(file), int64(len(file)), nil, library.SkipProcessingPixelDataValue())
	if err != nil {
		return nil
	}
	return set.Elements
}

func tagOf(e *library.Element) Tag { return Tag(e.Tag.Group)<<16 | Tag(e.Tag.Element) }

func compareFile(h *Header, file []byte, theirs []*library.Element) error {
	at := slices.IndexFunc(theirs, func(e *library.Element) bool { return tagOf(e) == h.Pixels.Tag })
	if at < 0 {
		at = len(theirs)
	}
	if err := compareSets(slices.Concat(h.Meta, h.Data), theirs[:at]); err != nil || h.Pixels.Tag != PixelData {
		return err
	}
	ours := make([]byte, h.Pixels.Length)
	r, err := h.Pixels.Open(bytes.NewReader(file))
	if err == nil {
		err = r.Fill(ours, 0)
	}
	info := library.MustGetPixelDataInfo(theirs[at].Value)
	want := info.UnprocessedValueData
	if err == nil && h.Pixels.Encapsulated {
		var fragments [][]byte
		_, fragments, err = split(ours)
		ours = bytes.Join(fragments, nil)
		for _, frame := range info.Frames {
			want = append(want, frame.EncapsulatedData.Data...)
		}
	}
	if err == nil && !bytes.Equal(ours, want) {
		err = fmt.Errorf("the pixels differ: %d bytes against %d", len(ours), len(want))
	}
	return err
}

func compareSets(ours Set, theirs []*library.Element) error {
	if len(ours) != len(theirs) {
		return fmt.Errorf("%d elements against %d", len(ours), len(theirs))
	}
	for _, their := range theirs {
		our := ours.Find(tagOf(their))
		if our == nil {
			return fmt.Errorf("%v is missing", tagOf(their))
		}
		if err := compareValues(our, their); err != nil {
			return fmt.Errorf("%v: %w", our.Tag, err)
		}
	}
	return nil
}

func compareValues(our *Element, their *library.Element) error {
	same := true
	vr := VR(their.RawValueRepresentation[0])<<8 | VR(their.RawValueRepresentation[1])
	switch values := their.Value.GetValue().(type) {
	case []*library.SequenceItemValue:
		items, err := our.Items()
		same = len(items) == len(values)
		for i := 0; same && err == nil && i < len(items); i++ {
			err = compareSets(items[i], values[i].GetValue().([]*library.Element))
		}
		if err != nil {
			return err
		}
	case []string:
		// The library decodes character sets, and the scanner does not.
		ascii := func(r rune) rune {
			if r <= ' ' || r > '~' {
				return -1
			}
			return r
		}
		same = strings.Map(ascii, strings.Join(values, `\`)) == strings.Map(ascii, string(our.Value))
	case []int:
		same = sameNumbers(our, vr, values)
	case []float64:
		same = sameNumbers(our, vr, values)
	case []byte:
		same = bytes.Equal(our.Value, values) || our.encoding.big && len(our.Value) == len(values)
	}
	if !same {
		return fmt.Errorf("%.40q against %.80s", our.Value, their.Value)
	}
	return nil
}

func sameNumbers[T int | float64](our *Element, vr VR, theirs []T) bool {
	stated := *our
	if stated.VR = vr; vr.width() == 0 {
		stated.VR = US // a tag, as two numbers
	}
	ours := make([]float64, len(theirs)+1)
	n, err := stated.Numbers(ours, vr)
	if err != nil {
		return slices.ContainsFunc(theirs, func(x T) bool { return !finite(float64(x)) })
	}
	return slices.EqualFunc(ours[:n], theirs, func(a float64, b T) bool {
		return a == float64(b) || vr == FL && float32(a) == float32(b)
	})
}
