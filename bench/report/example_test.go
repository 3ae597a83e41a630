package report_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/report"
)

// A run writes its own report. This makes a copy to send, and reads a table from it.
func ExampleWriteCopy() {
	dir, err := os.MkdirTemp("", "report")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	var cfg bench.Config
	cfg.Settings.Model.Spec = "mine"
	cfg.Models = map[string]model.Model{"mine": model.Func(func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Text: `{"diagnoses": ["multiple sclerosis"]}`}, nil
	})}
	if _, err := bench.Run(context.Background(), "../../examples/clinmm", filepath.Join(dir, "run"), cfg); err != nil {
		log.Fatal(err)
	}

	run, err := record.Open(filepath.Join(dir, "run"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = run.Close() }()
	if err := report.WriteCopy(filepath.Join(dir, "to-send"), run); err != nil {
		log.Fatal(err)
	}
	verdicts, err := os.ReadFile(filepath.Join(dir, "to-send", "tables", "verdicts.csv"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(verdicts))
	// Output:
	// Verdict,Cases
	// correct,1
	// reasoning,1
}
