package bench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/testenv"
)

const (
	rightAnswer = `{"diagnoses": ["GBM", "brain abscess"], "rationale": "A necrotic mass."}`
	wrongAnswer = `{"diagnoses": ["multiple sclerosis", "glioblastoma"], "rationale": "Plaques."}`
)

func example(elem ...string) string {
	return filepath.Join(testenv.Root(), "examples", filepath.Join(elem...))
}

// pictureCases returns n cases of glioblastoma, each with a picture and findings.
func pictureCases(n int) []suite.Case {
	cases := make([]suite.Case, n)
	for i := range cases {
		cases[i] = suite.Case{
			ID: fmt.Sprint("c", i), History: fmt.Sprintf("Headache for %d days.", i), Diagnosis: "glioblastoma",
			Images: []string{example("pictures", "1.png")}, Findings: "A ring-enhancing mass.",
		}
	}
	return cases
}

func writeCases(t *testing.T, cases []suite.Case) string {
	t.Helper()
	var text strings.Builder
	for _, c := range cases {
		must(t, jsonl.Write(&text, c))
	}
	return writeFile(t, filepath.Join(t.TempDir(), "cases.jsonl"), text.String())
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func readFile(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// textOf returns all that the user's turns say.
func textOf(prompt encode.Prompt) string {
	var text strings.Builder
	for _, message := range prompt.Messages {
		for _, part := range message.Parts {
			if message.Role == encode.User {
				text.WriteString(part.Text + "\n")
			}
		}
	}
	return text.String()
}

// rightWithFindings is a model that cannot see.
func rightWithFindings(prompt encode.Prompt) string {
	if strings.Contains(textOf(prompt), "Imaging findings:") {
		return rightAnswer
	}
	return wrongAnswer
}

// A script is a model that counts its calls.
type script struct {
	answer func(encode.Prompt) string
	calls  atomic.Int32
}

func (s *script) Ask(_ context.Context, request model.Request) (model.Reply, error) {
	s.calls.Add(1)
	return model.Reply{Text: s.answer(request.Prompt)}, nil
}

// using returns the configuration of a run that asks m.
func using(m model.Model) bench.Config {
	var cfg bench.Config
	cfg.Settings.Model.Spec, cfg.Models = "test/model", map[string]model.Model{"test/model": m}
	return cfg
}

// served returns the configuration of a run that asks a server.
func served(spec, url string) bench.Config {
	var cfg bench.Config
	cfg.Settings.Model, cfg.NoCache = record.Endpoint{Spec: spec, BaseURL: url}, true
	return cfg
}

func run(t *testing.T, cases, out string, cfg bench.Config) *record.Summary {
	t.Helper()
	summary, err := bench.Run(t.Context(), cases, out, cfg)
	must(t, err)
	return summary
}

func lines[T any](t *testing.T, elem ...string) (all []*T) {
	t.Helper()
	for line, err := range jsonl.Read[T](filepath.Join(elem...)) {
		must(t, err)
		all = append(all, line)
	}
	return all
}

// sameResults fails unless two runs have the same results and verdicts.
func sameResults(t *testing.T, a, b string) {
	t.Helper()
	for _, name := range []string{"results.jsonl", "attribution.jsonl"} {
		if x, y := readFile(t, a, name), readFile(t, b, name); x != y || x == "" {
			t.Errorf("%s differs:\n%.600s\n%.600s", name, x, y)
		}
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
