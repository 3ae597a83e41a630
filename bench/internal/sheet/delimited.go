package sheet

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/limits"
)

// separatorLine tells Excel the separator. It is not a row.
var separatorLine = lazy.Regexp(`^"?(?i:sep)=([,;\t|])"?[ \t]*(\r\n|\r|\n)`)

func readDelimited(in *bufio.Reader, head []byte, opts Options, yield func(*Record) bool) error {
	var separator byte
	stated := separatorLine().FindSubmatch(head)
	if stated != nil {
		separator = stated[1][0]
		_, _ = in.Discard(len(stated[0])) // it was peeked
	} else {
		separator = findSeparator(head, opts)
	}
	return table{next: newSplitter(in, separator).next, text: true, decimalComma: separator != ','}.read(opts, yield)
}

// findSeparator tries each separator, and keeps the one that gives the best header.
func findSeparator(head []byte, opts Options) byte {
	separator, best := byte(','), heading{}
	for _, candidate := range []byte(",\t;|") {
		rows, _ := firstRows(newSplitter(bufio.NewReader(bytes.NewReader(head)), candidate).next) // reading it for real reports the fault
		found := findHeader(rows, opts)
		if found.betterThan(best) {
			separator, best = candidate, found
		}
	}
	return separator
}

// A splitter cuts text into rows as RFC 4180 does. Unlike encoding/csv it takes
// a lone CR as a line end and spaces around quotes, counts empty rows as a
// spreadsheet does, and bounds a row's size.
type splitter struct {
	in        *bufio.Reader
	separator byte
	number    int
	max, left int64 // bytes that a row may have, and that this one still may
	err       error
	cell      []byte
}

func newSplitter(in *bufio.Reader, separator byte) *splitter {
	return &splitter{in: in, separator: separator, max: limits.Line.Max()}
}

// take returns the next byte, with every kind of line end, and the end of the
// input, as '\n'.
func (s *splitter) take() byte {
	s.left--
	if s.left < 0 && s.err == nil {
		s.err = fmt.Errorf("row %d: %w", s.number, limits.Line.Exceeded())
	}
	if s.err != nil {
		return '\n'
	}
	b, err := s.in.ReadByte()
	s.err = err
	if err != nil {
		return '\n'
	}
	if b != '\r' {
		return b
	}
	after, _ := s.in.Peek(1)
	if string(after) == "\n" {
		_, _ = s.in.Discard(1) // just peeked
	}
	return '\n'
}

func (s *splitter) ends(b byte) bool { return b == s.separator || b == '\n' }

func (s *splitter) next() (row, error) {
	if s.err != nil {
		return row{}, s.err
	}
	s.number++
	s.left = s.max
	r := row{number: s.number}
	for last := s.separator; last == s.separator; {
		var fault error
		last, fault = s.nextCell()
		text, err := toUTF8(s.cell)
		r.cells, r.err = append(r.cells, string(text)), cmp.Or(r.err, fault, err)
		if len(r.cells) > maxColumns {
			return row{}, fmt.Errorf("row %d has more than %d cells, so this is not a table", s.number, maxColumns)
		}
	}
	if s.err != nil && !errors.Is(s.err, io.EOF) {
		return row{}, s.err
	}
	return r, nil
}

var (
	errOpenQuote  = errors.New(`a quote is opened and never closed, so the rest of the file cannot be read; close it`)
	errStrayQuote = errors.New(`a quote is not closed, or stands alone inside quoted text; write such a quote twice ("")`)
)

// nextCell fills s.cell, and returns the byte that ended it.
func (s *splitter) nextCell() (last byte, fault error) {
	s.cell = s.cell[:0]
	b := s.take()
	for b == ' ' {
		b = s.take()
	}
	if b == '"' {
		b, fault = s.quoted()
		if s.ends(b) {
			return b, fault
		}
	}
	for ; !s.ends(b); b = s.take() {
		s.cell = append(s.cell, b)
	}
	return b, fault
}

// quoted reads up to the closing quote, and returns the byte after it.
func (s *splitter) quoted() (byte, error) {
	for {
		b := s.take()
		if s.err != nil {
			return b, errOpenQuote
		}
		if b == '"' {
			b = s.take()
			if b != '"' {
				return s.afterQuote(b)
			}
		}
		s.cell = append(s.cell, b)
	}
}

// afterQuote deals with a cell that only starts with a quotation, such as
// `"Worst headache" of her life`, which is taken as it stands.
func (s *splitter) afterQuote(b byte) (byte, error) {
	spaces := 0
	for ; b == ' '; b = s.take() {
		spaces++
	}
	if s.ends(b) {
		return b, nil
	}
	if bytes.ContainsAny(s.cell, "\n\""+string(s.separator)) {
		return b, errStrayQuote
	}
	s.cell = fmt.Appendf(nil, `"%s"%s`, s.cell, strings.Repeat(" ", spaces))
	return b, nil
}
