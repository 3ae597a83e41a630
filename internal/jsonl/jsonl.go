// Package jsonl reads and writes the JSON Lines files that scanbench itself makes.
package jsonl

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/scanbench/scanbench/internal/limits"
)

// Write writes value as one line.
func Write(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// Indented returns a function that writes value as a JSON file for people.
func Indented(value any) func(io.Writer) error {
	return func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}

// Read yields the values in a file, and stops at the first error.
func Read[T any](path string) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		reader := bufio.NewReaderSize(file, 64<<10)
		for number := 1; ; number++ {
			line, err := nextLine(reader)
			if errors.Is(err, io.EOF) && len(line) == 0 {
				return
			}
			value := new(T)
			if err == nil || errors.Is(err, io.EOF) {
				err = json.Unmarshal(line, value)
			}
			if err != nil {
				yield(nil, fmt.Errorf("%s: line %d: %w", path, number, err))
				return
			}
			if !yield(value, nil) {
				return
			}
		}
	}
}

// nextLine returns a line with its newline, or what is left with io.EOF. The
// line is valid until the next read.
func nextLine(reader *bufio.Reader) ([]byte, error) {
	line, err := reader.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	long := bytes.Clone(line)
	for errors.Is(err, bufio.ErrBufferFull) {
		if err := limits.Line.Check(int64(len(long))); err != nil {
			return nil, err
		}
		line, err = reader.ReadSlice('\n')
		long = append(long, line...)
	}
	return long, err
}
