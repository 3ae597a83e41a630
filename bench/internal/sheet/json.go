package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/limits"
)

// jsonStart passes over comments. A table's title or first
// header may start with a bracket too, so what follows the bracket counts.
var jsonStart = lazy.Regexp(`^(\s|(//|#)[^\r\n]*[\r\n])*(\{\s*(["'}/]|\w+\s*:|$)|\[\s*([\[\]{/"]|\d+\s*[,\]]|$))`)

func looksLikeJSON(head []byte) bool { return jsonStart().Match(head) }

// A framer cuts a stream into JSON objects without parsing them, so that a
// broken one spoils no other. One rule serves JSON Lines, an array, and objects
// that are indented one after another.
type framer struct {
	in       *bufio.Reader
	line     int
	previous byte
	inArray  bool
	oneALine bool // the last object took one line, and was in no array
	err      error

	maxSize, maxDepth int
}

func newFramer(in *bufio.Reader, line int) *framer {
	return &framer{in: in, line: line, maxSize: int(limits.Line.Max()), maxDepth: int(limits.Nesting.Max())}
}

func readJSON(in *bufio.Reader, opts Options, yield func(*Record) bool) error {
	f := newFramer(in, 1)
	first := f.next()
	if first == nil {
		return f.finish()
	}
	inArray, second := f.inArray, f.next()
	if second == nil && !inArray && first.Err == nil && opts.Known != nil {
		if opened, err := unwrap(first, opts, yield); opened {
			return err
		}
	}
	if !yield(first) || second != nil && !yield(second) {
		return nil
	}
	return f.rest(yield)
}

func (f *framer) rest(yield func(*Record) bool) error {
	for record := f.next(); record != nil; record = f.next() {
		if !yield(record) {
			return nil
		}
	}
	return f.finish()
}

func (f *framer) finish() error {
	switch {
	case !errors.Is(f.err, io.EOF):
		return f.err
	case f.inArray:
		return fmt.Errorf("line %d: the list has no closing ], so the file may have been cut short", f.line)
	}
	return nil
}

// unwrap yields the records inside a file's only object, if that has the form
// {"cases": [{...}]} or {"a": {...}, "b": {...}} and is no record itself.
func unwrap(outer *Record, opts Options, yield func(*Record) bool) (opened bool, err error) {
	var lists []Field
	objects := 0
	for _, field := range outer.Fields {
		switch {
		case opts.Known(field.Name):
			return false, nil
		case field.JSON[0] == '{':
			objects++
		case field.JSON[0] == '[' && bytes.TrimSpace(field.JSON[1:])[0] == '{':
			lists = append(lists, field)
		}
	}
	line, counted := outer.Line, 0
	lineOf := func(field Field) int { // a field's bytes lie within the object's
		start := cap(outer.JSON) - cap(field.JSON)
		line, counted = line+bytes.Count(outer.JSON[counted:start], []byte("\n")), start
		return line
	}
	if len(lists) == 1 {
		return true, newFramer(bufio.NewReader(bytes.NewReader(lists[0].JSON)), lineOf(lists[0])).rest(yield)
	}
	if objects == 0 || objects < len(outer.Fields) {
		return false, nil
	}
	for _, field := range outer.Fields {
		if !yield(&Record{Line: lineOf(field), Key: field.Name, JSON: field.JSON, Fields: members(field.JSON)}) {
			break
		}
	}
	return true, nil
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// take returns the next byte and counts lines. At the end it sets f.err.
func (f *framer) take() (b byte) {
	if f.err == nil {
		b, f.err = f.in.ReadByte()
	}
	if b == '\r' || b == '\n' && f.previous != '\r' {
		f.line++
	}
	f.previous = b
	return b
}

func (f *framer) peek() byte {
	next, err := f.in.Peek(1)
	if err == nil {
		return next[0]
	}
	return 0
}

func (f *framer) skipLine() {
	for f.err == nil && !isLineEnd(f.previous) {
		f.take()
	}
}

// next returns nil at the end, and after an error in the whole.
func (f *framer) next() *Record {
	for {
		b := f.take()
		switch {
		case f.err != nil:
			return nil
		case b == '{':
			return f.object()
		case b == '[' && !f.inArray && !f.oneALine, b == ']' && f.inArray:
			f.inArray = !f.inArray
		case b == '#', b == '/' && f.peek() == '/':
			f.skipLine()
		case b > ' ' && b != ',' && bytes.IndexByte([]byte(byteOrderMark), b) < 0:
			record := &Record{Line: f.line, Err: errors.New(`this is not a JSON object such as {"id": "c1"}`)}
			if f.inArray {
				f.err = fmt.Errorf("line %d: %w", record.Line, record.Err)
				return nil
			}
			f.skipLine()
			return record
		}
	}
}

func (f *framer) object() *Record {
	record := &Record{Line: f.line}
	text, fault := f.frame()
	if f.err != nil && !errors.Is(f.err, io.EOF) {
		return nil
	}
	f.oneALine = !f.inArray && (f.line == record.Line || f.oneALine && fault != nil)
	record.Err = fault
	if fault == nil {
		record.JSON, record.Err = validJSON(text)
	}
	if record.Err == nil {
		record.Fields = members(record.JSON)
	} else if f.inArray && fault != nil { // nothing says where the next one starts
		f.err = fmt.Errorf("line %d: %w", record.Line, fault)
		return nil
	}
	return record
}

var errUnfinished = errors.New("the JSON object that starts here is not finished; look for a missing quote or brace, or a line break inside text")

// frame returns the bytes of the object whose opening brace was just taken.
func (f *framer) frame() ([]byte, error) {
	text, start := append(make([]byte, 0, 1024), '{'), f.line
	last := byte('{') // that is not space
	for depth := 1; depth > 0; {
		b := f.take()
		text = append(text, b)
		switch b {
		case '"', '\'':
			var closed bool
			text, closed = f.quoted(text, b)
			if !closed && f.err == nil {
				return nil, errUnfinished
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '/':
			if f.peek() == '/' {
				f.skipLine()
				text[len(text)-1], b = '\n', '\n'
			}
		}
		if b > ' ' {
			last = b
		}
		switch {
		case len(text) > f.maxSize:
			f.err = fmt.Errorf("line %d: %w", start, limits.Line.Exceeded())
			return nil, f.err
		case depth > f.maxDepth:
			f.skipLine()
			return nil, limits.Nesting.Exceeded()
		case f.err != nil,
			// An object at the start of a line, where none can stand, is the next record.
			isLineEnd(b) && f.peek() == '{' && (f.oneALine || last != ':' && last != '[' && (last != ',' || depth == 1)):
			return nil, errUnfinished
		}
	}
	return text, nil
}

// quoted appends the rest of a string. Most of a file is strings, so it takes
// them a buffer at a time.
func (f *framer) quoted(text []byte, quote byte) (_ []byte, closed bool) {
	for escaped := false; len(text) <= f.maxSize; {
		if !escaped {
			buffered, _ := f.in.Peek(f.in.Buffered())
			n := 0
			for n < len(buffered) && buffered[n] != quote && buffered[n] != '\\' && buffered[n] > '\r' {
				n++
			}
			text = append(text, buffered[:n]...)
			_, _ = f.in.Discard(n) // just peeked
		}
		b := f.take()
		if f.err != nil || isLineEnd(b) {
			return text, false
		}
		text = append(text, b)
		if b == quote && !escaped {
			break
		}
		escaped = b == '\\' && !escaped
	}
	return text, true
}
