package importer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/scanbench/scanbench/internal/limits"
)

// decoded drops a byte order mark, and reads UTF-16 if the mark says so.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
}

func parseJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("text follows the value")
	}
	return value, nil
}

// readLines visits the records of JSON Lines. A bad line spoils only itself.
func readLines(r io.Reader, visit func(record) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, int(limits.Line.Max()))
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		value, err := parseJSON(lines.Bytes())
		if err != nil {
			err = &skip{reason: "the line is not JSON", detail: err.Error()}
		}
		if err := visit(record{value: value, place: fmt.Sprint("line ", number), fault: err}); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", number, limits.Line.Exceeded())
	}
	return lines.Err()
}

// readJSON visits the items of an array or the members of an object. JSON Lines
// often go under the name .json, and are told by a first line that is a whole value.
func readJSON(r io.Reader, visit func(record) error) error {
	buffered := bufio.NewReaderSize(r, 4<<20)
	start, _ := buffered.Peek(buffered.Size()) // the decoder will meet any error again
	if first, _, ok := bytes.Cut(bytes.TrimSpace(start), []byte("\n")); ok && json.Valid(first) {
		return readLines(buffered, visit)
	}
	input := &window{r: buffered}
	input.move(0)
	decoder := json.NewDecoder(input)
	decoder.UseNumber()
	open, err := decoder.Token()
	if err != nil || open != json.Delim('[') && open != json.Delim('{') {
		return errors.New("it is not a JSON array or object; check that it is the benchmark's own file")
	}
	number := 1
	for ; decoder.More(); number++ {
		input.move(decoder.InputOffset())
		next := record{place: fmt.Sprint("record ", number)}
		if open == json.Delim('{') {
			key, err := decoder.Token()
			if err != nil {
				return badJSON(number, err)
			}
			next.key = fmt.Sprint(key)
		}
		if err := decoder.Decode(&next.value); err != nil {
			return badJSON(number, err)
		}
		if err := visit(next); err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return badJSON(number, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows its first JSON value; if it has a record on each line, name it .jsonl")
	}
	return nil
}

func badJSON(number int, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is truncated at record %d; copy it again", number)
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("record %d: %w; mend the JSON there", number, err)
	}
	return fmt.Errorf("record %d: %w", number, err)
}

// A window keeps a decoder from reading more than limits.Line for one record.
type window struct {
	r         io.Reader
	read, end int64
}

// move starts a record at an offset in the input.
func (w *window) move(offset int64) { w.end = offset + min(limits.Line.Max(), 1<<62) }

func (w *window) Read(p []byte) (int, error) {
	if w.read >= w.end {
		return 0, limits.Line.Exceeded()
	}
	n, err := w.r.Read(p[:min(int64(len(p)), w.end-w.read)])
	w.read += int64(n)
	return n, err
}
