package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

// notCalculated stands in a cell whose formula was written by a program and has no value yet.
const notCalculated = "#NOT-CALCULATED!"

// richText is a string, whole or in runs. Its phonetic guides are left out.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

func (t richText) String() string { return unescape(t.Text + strings.Join(t.Runs, "")) }

var escaped = lazy.Regexp(`_x[0-9A-Fa-f]{4}_`)

// unescape reads the characters that XML cannot hold, such as _x000D_.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped().ReplaceAllStringFunc(text, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16) // four hexadecimal digits
		return string(rune(r))
	})
}

type xmlCell struct {
	Place   string   `xml:"r,attr"`
	Type    string   `xml:"t,attr"`
	Style   int      `xml:"s,attr"`
	Formula *string  `xml:"f"`
	Value   *string  `xml:"v"`
	Inline  richText `xml:"is"`
}

// A merge is a cell that spans several rows, and so belongs to each of them.
type merge struct {
	column, top, bottom int
	text                string
}

type worksheet struct {
	*elements
	book   *workbook
	number int
	merges []merge // still to come, by top row
	active []merge
}

func (b *workbook) worksheet(part string) (*worksheet, error) {
	stream, err := b.elements(part)
	return &worksheet{elements: stream, book: b}, err
}

func (w *worksheet) next() (row, error) {
	var stored struct {
		Number int       `xml:"r,attr"`
		Cells  []xmlCell `xml:"c"`
	}
	if err := w.decode("row", &stored); err != nil {
		return row{}, err
	}
	w.number = max(stored.Number, w.number+1)
	r, column := row{number: w.number}, -1
	for _, cell := range stored.Cells {
		column++
		if cell.Place != "" {
			column = columnOf(cell.Place)
		}
		text, err := w.book.text(cell)
		if column < 0 || column >= maxColumns {
			err = fmt.Errorf("no cell can lie at %.20q", cell.Place)
		}
		if err != nil {
			return row{}, damaged(fmt.Errorf("row %d: %w", w.number, err))
		}
		r.put(column, text)
	}
	w.fillMerged(&r)
	return r, nil
}

func (r *row) put(column int, text string) {
	if text != "" {
		r.cells = append(r.cells, make([]string, max(0, column+1-len(r.cells)))...)
		r.cells[column] = text
	}
}

func (w *worksheet) fillMerged(r *row) {
	w.active = slices.DeleteFunc(w.active, func(m merge) bool { return m.bottom < r.number })
	if r.filled() > 0 {
		for _, m := range w.active {
			r.put(m.column, m.text)
		}
	}
	for ; len(w.merges) > 0 && w.merges[0].top <= r.number; w.merges = w.merges[1:] {
		m := w.merges[0]
		if m.top == r.number && m.column < len(r.cells) {
			m.text = r.cells[m.column]
			w.active = append(w.active, m)
		}
	}
}

// columnOf returns the column of a place such as AB12, from 0.
func columnOf(place string) int {
	column := 0
	for i := 0; i < min(len(place), 4) && 'A' <= place[i] && place[i] <= 'Z'; i++ {
		column = 26*column + int(place[i]-'A') + 1
	}
	return column - 1
}

func (b *workbook) text(cell xmlCell) (string, error) {
	value := *cmp.Or(cell.Value, new(""))
	switch {
	case cell.Type == "inlineStr":
		return cell.Inline.String(), nil
	case value == "" && cell.Formula != nil && (cell.Type != "str" || cell.Value == nil): // else its result is ""
		return notCalculated, nil
	case value == "":
		return "", nil
	case cell.Type == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(b.shared) {
			return "", fmt.Errorf("there is no shared text %.20q", value)
		}
		return b.shared[index], nil
	case cell.Type == "b":
		return strconv.FormatBool(value == "1" || value == "true"), nil
	case cell.Type == "d":
		return strings.TrimSuffix(strings.TrimSuffix(value, "Z"), "T00:00:00"), nil
	case cell.Type == "" || cell.Type == "n":
		var format numberFormat
		if cell.Style >= 0 && cell.Style < len(b.formats) {
			format = b.formats[cell.Style]
		}
		return format.show(value, b.from1904), nil
	}
	return unescape(value), nil
}

var mergeTag = lazy.Regexp(`^(?:\w+:)?mergeCell\s[^>]*ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"`)

// merges finds the merged cells, which are listed after all the rows. It looks
// at bytes, since parsing the XML twice would double the time of reading.
func (b *workbook) merges(name string) ([]merge, error) {
	part, err := b.open(name)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	var merges []merge
	for in := bufio.NewReaderSize(part, headSize); ; {
		tag, err := in.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			slices.SortStableFunc(merges, func(a, b merge) int { return cmp.Compare(a.top, b.top) })
			return merges, nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, damaged(err)
		}
		if !bytes.Contains(tag[:min(len(tag), 20)], []byte("mergeCell")) {
			continue
		}
		found := mergeTag().FindSubmatch(tag)
		if found != nil {
			top, _ := strconv.Atoi(string(found[2])) // one too large for an int matches no row
			bottom, _ := strconv.Atoi(string(found[3]))
			if bottom > top {
				merges = append(merges, merge{column: columnOf(string(found[1])), top: top, bottom: bottom})
			}
		}
	}
}
