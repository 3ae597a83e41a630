package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/perception"
)

// Print writes the summary of a run for a terminal of 80 columns.
func Print(w io.Writer, summary *record.Summary) error {
	var b strings.Builder
	line := func(name string, f *perception.Figure) {
		fmt.Fprintf(&b, "%-16s %6.1f%%  (%.1f to %.1f)\n", name, 100*f.Value, 100*f.Low, 100*f.High)
	}
	fmt.Fprintf(&b, "%q on %d cases, %d failed calls\n\npass@1\n", summary.Model, summary.Cases, summary.FailedCalls)
	for _, arm := range perception.Arms() {
		if score := summary.Arms[arm].PassAt1; score != nil {
			line(string(arm), score)
		}
	}
	if split := summary.Attribution; split.N > 0 {
		b.WriteString("\nThe split of the error\n")
		line("selection", &split.Selection.Figure)
		line("perception", &split.Perception.Figure)
		line("reasoning", &split.Reasoning.Figure)
	}
	_, err := io.WriteString(w, b.String())
	return err
}
