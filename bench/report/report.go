// Package report shows a run to people: as one HTML page that works offline, as
// charts and tables for a paper, and in a terminal.
//
// Everything is computed from the run's record, so the same record gives the
// same bytes.
package report

import (
	"io"
	"path/filepath"

	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/internal/output"
)

// Write makes report.html and results.csv in the folder of a run that has been scored.
func Write(run *record.Run) error {
	summary, err := run.Summary()
	if err != nil {
		return err
	}
	err = output.Write(filepath.Join(run.Dir, "results.csv"), func(w io.Writer) error { return writeResults(w, run) })
	if err != nil {
		return err
	}
	return output.Write(filepath.Join(run.Dir, "report.html"), func(w io.Writer) error { return writePage(w, run, summary) })
}
