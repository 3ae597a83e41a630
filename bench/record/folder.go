package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/jsonl"
)

// The files of a run folder. All but the first three can be rebuilt from those
// and the images.
const (
	manifestFile    = "run.json"
	casesFile       = "cases.jsonl"
	journalFile     = "journal.jsonl"
	resultsFile     = "results.jsonl"
	attributionFile = "attribution.jsonl"
	probesFile      = "probes.jsonl"
	summaryFile     = "summary.json"
	lockFile        = ".lock"
)

// A Run is an open run folder. It keeps only the positions of cases and calls
// in memory, and is safe for concurrent use.
type Run struct {
	Dir      string
	Manifest Manifest

	cases, journal *jsonl.Log

	mu         sync.Mutex
	caseAt     map[int]jsonl.Span // by index; a later line replaces an earlier one
	callsAt    map[int][]jsonl.Span
	superseded bool // cases.jsonl has a line that was replaced
}

// Open opens a run folder for reading, finished or not.
func Open(dir string) (*Run, error) {
	r := &Run{Dir: dir}
	err := r.readManifest()
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is not a run folder: it has no %s", dir, manifestFile)
	}
	if err != nil {
		return nil, err
	}
	return r, r.openLogs(false)
}

func (r *Run) path(name string) string { return filepath.Join(r.Dir, name) }

func (r *Run) readManifest() error {
	data, err := os.ReadFile(r.path(manifestFile))
	if err != nil {
		return err
	}
	switch err := json.Unmarshal(data, &r.Manifest); {
	case r.Manifest.Format > Format: // whatever else a newer format has changed
		return fmt.Errorf("%s has format %d, and this scanbench reads up to format %d; upgrade scanbench", r.Dir, r.Manifest.Format, Format)
	case err != nil:
		return fmt.Errorf("%s: %w", r.path(manifestFile), err)
	case r.Manifest.Format < 1:
		return fmt.Errorf("%s was not written by scanbench: it has no format", r.path(manifestFile))
	}
	return nil
}

func (r *Run) openLogs(writable bool) (err error) {
	r.caseAt, r.callsAt = map[int]jsonl.Span{}, map[int][]jsonl.Span{}
	r.cases, err = jsonl.OpenLog(r.path(casesFile), writable, func(line []byte, at jsonl.Span) error {
		var c struct{ Prepared *struct{ Index int } }
		if err := json.Unmarshal(line, &c); err != nil || c.Prepared == nil {
			return errors.New("this is not a prepared case; restore the file, or start a new run")
		}
		r.noteCase(c.Prepared.Index, at)
		return nil
	})
	if err != nil {
		return err
	}
	r.journal, err = jsonl.OpenLog(r.path(journalFile), writable, func(line []byte, at jsonl.Span) error {
		var call struct{ Index int }
		if err := json.Unmarshal(line, &call); err != nil {
			return errors.New("the line is damaged; delete it, and its call will be made again")
		}
		r.callsAt[call.Index] = append(r.callsAt[call.Index], at)
		return nil
	})
	if err != nil {
		return errors.Join(err, r.cases.Close())
	}
	return nil
}

func (r *Run) noteCase(index int, at jsonl.Span) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, replaced := r.caseAt[index]
	r.caseAt[index], r.superseded = at, r.superseded || replaced
}

// Close closes the folder's files.
func (r *Run) Close() error { return errors.Join(r.cases.Close(), r.journal.Close()) }

// Case returns the prepared case at a place in the suite, or nil if the run has
// not reached it.
func (r *Run) Case(index int) (*suite.Case, error) {
	r.mu.Lock()
	at, ok := r.caseAt[index]
	r.mu.Unlock()
	if !ok {
		return nil, nil
	}
	c := new(suite.Case)
	return c, r.cases.Get(at, c)
}

// Cases yields the prepared cases in the order of the suite.
func (r *Run) Cases() iter.Seq2[*suite.Case, error] {
	return func(yield func(*suite.Case, error) bool) {
		r.mu.Lock()
		indices := slices.Sorted(maps.Keys(r.caseAt))
		r.mu.Unlock()
		for _, index := range indices {
			if c, err := r.Case(index); !yield(c, err) || err != nil {
				return
			}
		}
	}
}

// NoCase is the Index of the journal's lines about batches.
const NoCase = -1

// Calls returns the journal's lines for the case at a place in the suite, oldest first.
func (r *Run) Calls(index int) ([]Call, error) {
	r.mu.Lock()
	spans := r.callsAt[index]
	r.mu.Unlock()
	calls := make([]Call, len(spans))
	for i, at := range spans {
		if err := r.journal.Get(at, &calls[i]); err != nil {
			return nil, err
		}
	}
	return calls, nil
}

// Results yields results.jsonl, whose cases are in the order of Cases. A case
// that could not be read has no result.
func (r *Run) Results() iter.Seq2[*Result, error] { return jsonl.Read[Result](r.path(resultsFile)) }

// Attributions yields attribution.jsonl, which has a line for each of Cases.
func (r *Run) Attributions() iter.Seq2[*Attribution, error] {
	return jsonl.Read[Attribution](r.path(attributionFile))
}

// Probes yields probes.jsonl, whose cases are in the order of Cases.
func (r *Run) Probes() iter.Seq2[*ProbeResult, error] {
	if !r.Manifest.Settings.Probes {
		return func(func(*ProbeResult, error) bool) {}
	}
	return jsonl.Read[ProbeResult](r.path(probesFile))
}

// ErrNotScored means that a run has no summary, or has been added to since it
// was scored.
var ErrNotScored = errors.New("the run has not been scored")

// Summary reads summary.json.
func (r *Run) Summary() (*Summary, error) {
	data, err := os.ReadFile(r.path(summaryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; run 'scanbench score' on it", r.Dir, ErrNotScored)
	}
	summary := new(Summary)
	if err == nil {
		err = json.Unmarshal(data, summary)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.path(summaryFile), err)
	}
	return summary, nil
}
