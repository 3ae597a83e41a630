package record

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/output"
)

// A Writer is a run folder that this process alone may change.
type Writer struct {
	*Run
	lock *flock.Flock
}

// Lock opens dir for writing. If it holds no run yet, it is given the manifest
// fresh; a nil fresh makes that an error. Nothing of the user's is overwritten.
func Lock(dir string, fresh *Manifest) (*Writer, error) {
	w := &Writer{Run: &Run{Dir: dir}}
	w.lock = flock.New(w.path(lockFile))
	if err := w.readManifest(); errors.Is(err, fs.ErrNotExist) {
		if err := w.claim(fresh); err != nil {
			return nil, err
		}
	} else if err != nil {
		return nil, err
	}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, output.Explain(dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%s is in use by another scanbench; wait for it, or choose another folder", dir)
	}
	w.Manifest = Manifest{}
	err := w.readManifest() // again, now that nobody else can write it
	if errors.Is(err, fs.ErrNotExist) && fresh != nil {
		w.Manifest = *fresh
		err = w.SaveManifest()
	}
	if err == nil {
		err = w.openLogs(true)
	}
	if err != nil {
		return nil, errors.Join(err, w.lock.Unlock())
	}
	w.sweep()
	return w, nil
}

// claim makes the folder of a new run, unless it has files with a run's names.
func (w *Writer) claim(fresh *Manifest) error {
	if fresh == nil {
		return fmt.Errorf("%s is not a run folder: it has no %s", w.Dir, manifestFile)
	}
	for _, name := range []string{casesFile, journalFile, resultsFile, attributionFile, probesFile, summaryFile, "results.csv", "report.html", "figures", "tables"} {
		if _, err := os.Lstat(w.path(name)); err == nil {
			return fmt.Errorf("%s holds %s, which is not part of a run and would be overwritten; choose another output folder", w.Dir, name)
		}
	}
	return output.Explain(w.Dir, os.MkdirAll(w.Dir, 0o777))
}

// sweep removes the half-written files of a process that was killed.
func (w *Writer) sweep() {
	for _, dir := range []string{w.Dir, w.path("images")} {
		folder, err := os.Open(dir)
		for err == nil {
			var names []string
			names, err = folder.Readdirnames(1024)
			for _, name := range names {
				if strings.HasSuffix(name, output.TempSuffix) {
					_ = os.Remove(filepath.Join(dir, name)) // left there, it only takes up room
				}
			}
		}
		folder.Close()
	}
}

// SaveManifest writes run.json, and marks the run as not scored.
func (w *Writer) SaveManifest() error {
	if err := os.Remove(w.path(summaryFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return output.Explain(w.path(summaryFile), err)
	}
	return output.Write(w.path(manifestFile), jsonl.Indented(w.Manifest))
}

// PutCase stores a prepared case, in place of any with the same index.
func (w *Writer) PutCase(c *suite.Case) error {
	at, err := w.cases.Append(c)
	if err == nil {
		w.noteCase(c.Prepared.Index, at)
	}
	return err
}

// Append adds a call to the journal.
func (w *Writer) Append(call Call) error {
	at, err := w.journal.Append(call)
	if err == nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.callsAt[call.Index] = append(w.callsAt[call.Index], at)
	}
	return err
}

// Scores are the results of one case.
type Scores struct {
	Results     []Result
	Attribution Attribution
	Probes      []ProbeResult
}

// WriteScores replaces the files that are computed from the journal. The
// function score calls emit for each case in order, and returns the summary.
// The manifest is saved as score leaves it.
func (w *Writer) WriteScores(score func(emit func(Scores) error) (*Summary, error)) error {
	names := []string{resultsFile, attributionFile}
	if w.Manifest.Settings.Probes {
		names = append(names, probesFile)
	}
	files := make([]*output.File, 3)
	for i, name := range names {
		file, err := output.Create(w.path(name))
		if err != nil {
			return err
		}
		defer file.Discard()
		files[i] = file
	}
	summary, err := score(func(s Scores) error {
		return output.Explain(w.Dir, errors.Join(writeLines(files[0], s.Results...), writeLines(files[1], s.Attribution), writeLines(files[2], s.Probes...)))
	})
	if err == nil {
		err = w.SaveManifest()
	}
	for i := 0; i < len(names) && err == nil; i++ {
		err = files[i].Commit()
	}
	if err != nil {
		return err
	}
	return output.Write(w.path(summaryFile), jsonl.Indented(summary)) // last, since it vouches for the others
}

func writeLines[T any](w io.Writer, values ...T) error {
	for _, value := range values {
		if err := jsonl.Write(w, value); err != nil {
			return err
		}
	}
	return nil
}

// Close drops replaced lines from cases.jsonl, and frees the folder.
func (w *Writer) Close() error {
	var compact *output.File
	var err error
	if w.superseded {
		if compact, err = output.Create(w.path(casesFile)); err == nil {
			defer compact.Discard()
			err = w.copyCases(compact)
		}
	}
	err = errors.Join(err, w.Run.Close()) // Windows cannot replace an open file
	if compact != nil && err == nil {
		err = compact.Commit()
	}
	return errors.Join(err, w.lock.Unlock())
}

func (w *Writer) copyCases(to io.Writer) error {
	for c, err := range w.Cases() {
		if err == nil {
			err = output.Explain(w.path(casesFile), jsonl.Write(to, c))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
