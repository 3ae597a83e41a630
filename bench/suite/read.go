package suite

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/scanbench/scanbench/internal/limits"
)

// A Suite is a file of cases. It is read afresh each time that it is walked, so
// its size does not matter.
type Suite struct {
	path string
}

// Open opens a file of cases, or a folder that holds cases.jsonl.
func Open(path string) (*Suite, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, "cases.jsonl")
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	return &Suite{path}, nil
}

// Path returns where a path given in one of the suite's cases lies.
func (s *Suite) Path(name string) string {
	if name = filepath.FromSlash(name); name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(s.path), name)
}

// Cases yields the cases in order. A bad case yields a *Problem and no case, and
// the walk goes on; any other error is about the whole file, and ends it.
func (s *Suite) Cases() iter.Seq2[*Case, error] {
	return func(yield func(*Case, error) bool) {
		file, err := os.Open(s.path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		lines := bufio.NewScanner(file)
		lines.Buffer(nil, int(limits.Line.Max()))
		seen := map[string]int{}
		for number := 1; lines.Scan(); number++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			if !yield(s.decode(lines.Bytes(), number, seen)) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(nil, fmt.Errorf("%s: %w", s.path, err))
		}
	}
}

func (s *Suite) decode(line []byte, number int, seen map[string]int) (*Case, error) {
	c := &Case{Line: number}
	problem := &Problem{File: s.path, Line: number}
	switch err := json.Unmarshal(line, c); {
	case err != nil:
		problem.Cause = err.Error()
	case c.ID == "":
		problem.Column, problem.Cause = "id", "every case needs an id"
	case seen[c.ID] > 0:
		problem.Column, problem.Cause = "id", fmt.Sprintf("%q is also the id on line %d; give each case its own", c.ID, seen[c.ID])
	default:
		seen[c.ID] = number
		return c, nil
	}
	return nil, problem
}

// A Problem is a fault in one case.
type Problem struct {
	File    string
	Line    int    // the line or row, from 1
	Case    string // the id, if it is known
	Column  string // the field, if the fault lies in one
	Cause   string
	Warning bool // the case can still be asked
}

func (p *Problem) Error() string {
	text := fmt.Sprintf("%s: line %d", p.File, p.Line)
	if p.Case != "" {
		text += fmt.Sprintf(", case %q", p.Case)
	}
	if p.Column != "" {
		text += ", column " + p.Column
	}
	return text + ": " + p.Cause
}
