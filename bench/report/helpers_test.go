package report_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

func readCSV(t *testing.T, elem ...string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(read(t, elem...))).ReadAll()
	must(t, err)
	return rows
}

// reportFiles returns the report's files in a folder, by name.
func reportFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	for _, pattern := range []string{"report.html", "results.csv", "tables/*", "figures/*"} {
		names, err := fs.Glob(os.DirFS(dir), pattern)
		must(t, err)
		for _, name := range names {
			files[name] = read(t, dir, name)
		}
	}
	return files
}

func pictureCases(n int) []suite.Case {
	cases := make([]suite.Case, n)
	for i := range cases {
		cases[i] = suite.Case{
			ID: fmt.Sprint("c", i), History: fmt.Sprintf("Headache for %d days.", i), Diagnosis: "glioblastoma", Level: 1 + i%2,
			Images: []string{filepath.Join(testenv.Root(), "examples", "pictures", "1.png")}, Findings: "A ring-enhancing mass.",
		}
	}
	return cases
}

func writeCases(t testing.TB, cases []suite.Case) string {
	t.Helper()
	var text strings.Builder
	for _, c := range cases {
		must(t, jsonl.Write(&text, c))
	}
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	must(t, os.WriteFile(path, []byte(text.String()), 0o666))
	return path
}

func textOf(request model.Request) string {
	var text strings.Builder
	for _, message := range request.Prompt.Messages {
		for _, part := range message.Parts {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}

// guesser picks one of its answers by a hash of the request, so that every arm
// and group gets a score of its own.
func guesser(answers ...string) model.Func {
	return func(_ context.Context, request model.Request) (model.Reply, error) {
		hash := fnv.New32()
		fmt.Fprint(hash, request.Repeat, textOf(request))
		return model.Reply{Text: answers[int(hash.Sum32()>>8)%len(answers)]}, nil
	}
}

func using(spec string, m model.Model) bench.Config {
	var cfg bench.Config
	cfg.Settings.Model.Spec, cfg.Models, cfg.Retries = spec, map[string]model.Model{spec: m}, -1
	return cfg
}

// finished makes a run in dir, and opens it.
func finished(t testing.TB, cases, dir string, cfg bench.Config) (*record.Run, *record.Summary) {
	t.Helper()
	summary, err := bench.Run(t.Context(), cases, dir, cfg)
	must(t, err)
	run, err := record.Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, run.Close()) })
	return run, summary
}
