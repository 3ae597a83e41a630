package bench_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/bertscore"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/perception"
)

func TestBadBERTScoreModelCostsNothing(t *testing.T) {
	m := &script{answer: rightWithFindings}
	cfg := using(m)
	cfg.Grading.BERTScore.Model = t.TempDir()
	_, err := bench.Run(t.Context(), writeCases(t, pictureCases(1)), t.TempDir(), cfg)
	if err == nil || !strings.Contains(err.Error(), "config.json") || m.calls.Load() != 0 {
		t.Errorf("error %v after %d calls", err, m.calls.Load())
	}
}

func TestBERTScoreIsJournalled(t *testing.T) {
	if os.Getenv("SCANBENCH_MODELS") == "" {
		t.Skip("downloads a model; set SCANBENCH_MODELS=1")
	}
	const name = "distilbert/distilbert-base-uncased"
	cases := pictureCases(3)
	cases[0].Rationale, cases[1].Rationale = "A necrotic mass.", "The ring of enhancement surrounds a dead centre."
	cfg := using(&script{answer: rightWithFindings})
	cfg.Grading.BERTScore = record.BERTScore{Model: name, IDF: true}
	out := filepath.Join(t.TempDir(), "run")
	summary := run(t, writeCases(t, cases), out, cfg)

	scorer, err := bertscore.Load(t.Context(), name, bertscore.Options{IDF: true})
	must(t, err)
	references := map[string]string{}
	for _, c := range cases[:2] {
		references[c.ID] = c.Rationale
		scorer.AddReference(c.Rationale)
	}
	for _, result := range lines[record.Result](t, out, "results.jsonl") {
		reference, got := references[result.Case], result.BERTScoreF1
		if (reference == "") != (got == nil) {
			t.Fatalf("%s, %s: F1 %v with the reference %q", result.Case, result.Arm, got, reference)
		}
		if want, err := scorer.Score(t.Context(), result.Rationale, reference); got != nil && (err != nil || math.Abs(*got-want.F1) > 1e-6) {
			t.Errorf("%s, %s: F1 %v, want %v (%v)", result.Case, result.Arm, *got, want.F1, err)
		}
	}
	if n := summary.Arms[perception.Oracle].Metrics["bertscore_f1"].N; n != 2 || summary.BERTScore != scorer.Signature() {
		t.Errorf("%d cases scored under the signature %q", n, summary.BERTScore)
	}

	// Scoring again needs no model.
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "1")
	before := readFile(t, out, "results.jsonl")
	_, err = bench.Score(t.Context(), out, record.Grading{}, bench.Options{})
	if must(t, err); readFile(t, out, "results.jsonl") != before {
		t.Error("the results changed")
	}
	summary, err = bench.Score(t.Context(), out, record.Grading{BERTScore: record.BERTScore{Model: "none"}}, bench.Options{})
	if must(t, err); summary.BERTScore != "not computed" || lines[record.Result](t, out, "results.jsonl")[0].BERTScoreF1 != nil {
		t.Errorf("after removing it, BERTScore is %q", summary.BERTScore)
	}
}
