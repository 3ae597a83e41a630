package bertscore

import (
	"math"
	"os"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, name string, opts Options) *Scorer {
	t.Helper()
	scorer, err := Load(t.Context(), name, opts)
	must(t, err)
	return scorer
}

func score(t *testing.T, scorer *Scorer, candidate, reference string) Score {
	t.Helper()
	got, err := scorer.Score(t.Context(), candidate, reference)
	must(t, err)
	return got
}

func distance(a, b Score) float64 {
	return max(math.Abs(a.Precision-b.Precision), math.Abs(a.Recall-b.Recall), math.Abs(a.F1-b.F1))
}

func needModels(t *testing.T) {
	t.Helper()
	if os.Getenv("SCANBENCH_MODELS") != "1" {
		t.Skip("set SCANBENCH_MODELS=1 to download models from Hugging Face")
	}
}

// The model is a BERT of 90 MB. The scores are those of bert-score 0.3.13 with
// transformers 4.57.6, from "testdata/peer.py scores" at layer 6.
func TestARealModel(t *testing.T) {
	needModels(t)
	scorer := open(t, "sentence-transformers/all-MiniLM-L6-v2", Options{})
	for pair, want := range map[[2]string]Score{
		{"A ring-enhancing mass suggests an abscess.", "The rim enhancement favours an abscess."}:                    {0.650470, 0.684853, 0.667219},
		{"Œdème près du thalamus: Sjögren? 脑 3.5 cm³", "Oedema near the thalamus, perhaps from Sjogren's syndrome."}: {0.433650, 0.535227, 0.479114},
		{strings.Repeat("The mass enhances. ", 200), "No mass is seen."}:                                             {0.304712, 0.362603, 0.331147},
	} {
		if got := score(t, scorer, pair[0], pair[1]); !(distance(got, want) < 1e-5) {
			t.Errorf("%.60q: %v, want %v", pair, got, want)
		}
	}
}
