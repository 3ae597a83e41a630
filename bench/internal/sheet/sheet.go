// Package sheet streams records from CSV, TSV, xlsx, JSON, JSON Lines and Parquet files,
// however they were saved. The content decides the format, not the name.
package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/scanbench/scanbench/bench/internal/cell"
	"github.com/scanbench/scanbench/internal/lazy"
)

// Options say what the caller is looking for. The zero value works.
type Options struct {
	// Known reports whether a column name is one that the caller reads. With it
	// the header is the row, and the worksheet the one, with most such names,
	// and a JSON object that only wraps the records is opened. Without it the
	// header is the first row that is about as wide as the table.
	Known func(name string) bool

	// Parquet allows that format. Only Field.Value gives its values, and a string
	// among them may hold binary data.
	Parquet bool
}

// A Record is one row of a table, or one JSON object.
type Record struct {
	Line   int // the row of a table, or the line on which an object starts, from 1
	Fields []Field

	// Header is the row of the table's header, and 0 for JSON.
	Header int
	// JSON is the whole object as valid JSON, and nil for a row of a table.
	JSON []byte
	// Key is the name under which the object stood, in a file of the form {"a": {...}, "b": {...}}.
	Key string
	// DecimalComma is set where a comma in a number is a decimal mark: in text
	// whose separator is not a comma.
	DecimalComma bool

	// Err is a fault in this record alone. Fields may then be incomplete.
	Err error
}

// A Field is one cell or member. Every record of a table has all of its named columns.
type Field struct {
	Name string
	Text string // of a cell, as it was written
	JSON []byte // of a member; nil for a cell

	typed any // of a Parquet column
}

// Value returns nil, a string, a json.Number, a bool, a []any or a
// map[string]any. A cell is a string, or nil if it is blank. It loses the marks
// that only keep a spreadsheet from evaluating it: '=1+1 and ="007".
func (f Field) Value() any {
	switch {
	case f.typed != nil:
		return f.typed
	case f.JSON != nil:
		return decode(f.JSON)
	case isBlank(f.Text):
		return nil
	case f.Text[0] == '=' && quotedFormula().MatchString(f.Text):
		return f.Text[2 : len(f.Text)-1]
	}
	return cell.Unsafe(f.Text)
}

var quotedFormula = lazy.Regexp(`^="[^"]*"$`)

// Read yields the records of a file in order, and passes over empty rows. An
// error is about the whole file, names it, and ends the walk.
func Read(path string, opts Options) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		info, err := file.Stat()
		if err == nil && info.IsDir() {
			err = errors.New("this is a folder, not a file")
		}
		if err == nil {
			err = read(file, info.Size(), opts, func(r *Record) bool { return yield(r, nil) })
		}
		if err != nil {
			yield(nil, fmt.Errorf("%s: %w", path, err))
		}
	}
}

// headSize is how much of a text file is looked at to tell its form.
const headSize = 64 << 10

// A source is a file. Only a workbook and Parquet need ReadAt, so text can come from a pipe.
type source interface {
	io.Reader
	io.ReaderAt
}

func read(file source, size int64, opts Options, yield func(*Record) bool) error {
	in := bufio.NewReaderSize(file, headSize)
	head, _ := in.Peek(headSize) // a failed read shows again below
	if bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return readWorkbook(file, size, opts, yield)
	}
	if opts.Parquet && bytes.HasPrefix(head, []byte("PAR1")) {
		return readParquet(file, size, yield)
	}
	in = bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), headSize)
	head, _ = in.Peek(headSize)
	if err := refuseBinary(head); err != nil {
		return err
	}
	if looksLikeJSON(head) {
		return readJSON(in, opts, yield)
	}
	return readDelimited(in, head, opts, yield)
}
