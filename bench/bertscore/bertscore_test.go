package bertscore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
)

var tinyTexts = []string{"a mass in the left lobe.", "no mass", "the right lobes. a glioma", strings.Repeat("a mass in the lobe. ", 20)}

func TestScoresAgreeWithASlowForwardPass(t *testing.T) {
	for _, kind := range []string{"bert", "distilbert", "roberta"} {
		m := newTiny(kind)
		dir := m.save(t, kind)
		for opts, layers := range map[Options]int{{}: tinyLayers, {Layer: 1}: 1, {Layer: 2, IDF: true}: 2} {
			scorer := open(t, dir, opts)
			encode, references := scorer.tokenizer.Encode, append(tinyTexts[1:], "no mass")
			for _, text := range references {
				scorer.AddReference(text)
			}
			weight := func(id int32) float64 {
				if opts.IDF {
					holders := slices.DeleteFunc(slices.Clone(references), func(text string) bool { return !slices.Contains(encode(text), id) })
					return math.Log(float64(len(references)+1) / float64(len(holders)+1))
				}
				if slices.Contains([]string{"[CLS]", "[SEP]", "<s>", "</s>"}, m.tokens[id]) {
					return 0
				}
				return 1
			}
			for i, candidate := range tinyTexts {
				got, want := score(t, scorer, candidate, references[i]), m.score(encode(candidate), encode(references[i]), layers, weight)
				if !(distance(got, want) < 1e-5) {
					t.Errorf("%s %+v, pair %d: %v, want %v", kind, opts, i, got, want)
				}
			}
		}
	}
}

func TestTextsWithNoWeightScoreZero(t *testing.T) {
	dir := newTiny("bert").save(t, "tiny")
	plain, weighted := open(t, dir, Options{}), open(t, dir, Options{IDF: true})
	for _, pair := range [][2]string{{"", "a mass"}, {"a mass", " \n"}, {"", ""}, {"\u200b", "a mass"}} {
		if got := score(t, plain, pair[0], pair[1]); got != (Score{}) {
			t.Errorf("%q: %v", pair, got)
		}
	}
	if _, err := weighted.Score(t.Context(), "a", "a"); !strings.Contains(fmt.Sprint(err), "AddReference") {
		t.Errorf("idf with no references: %v", err)
	}
	weighted.AddReference("a mass")
	if got := score(t, weighted, "no mass", "a mass"); got.Recall != 0 || got.F1 != 0 {
		t.Errorf("idf with one reference: %v", got)
	}
}

func TestEachFigureIsRescaledByItsOwnBaseline(t *testing.T) {
	known := models
	t.Cleanup(func() { models = known })
	models = []model{{"owner", "tiny", 2, Score{0.5, 0.75, 0.8}}}
	dir := newTiny("bert").save(t, "tiny")
	plain, rescaled := open(t, dir, Options{Layer: 2}), open(t, dir, Options{Rescale: true})
	for _, candidate := range []string{"no mass", "", "a mass"} {
		raw, got := score(t, plain, candidate, "a mass"), score(t, rescaled, candidate, "a mass")
		if want := (Score{2*raw.Precision - 1, 4*raw.Recall - 3, 5*raw.F1 - 4}); !(distance(got, want) < 1e-12) {
			t.Errorf("%q: %v, want %v", candidate, got, want)
		}
	}
	if got := rescaled.Signature(); got != plain.Signature()+"-rescaled" {
		t.Errorf("the signature is %s", got)
	}
}

func TestScoresDependOnNeitherOrderNorCompany(t *testing.T) {
	dir := newTiny("roberta").save(t, "tiny")
	shared := open(t, dir, Options{})
	var group sync.WaitGroup
	for n := range 40 {
		candidate, reference := tinyTexts[3][:1+n], tinyTexts[n%len(tinyTexts)]
		want := score(t, open(t, dir, Options{}), candidate, reference)
		group.Go(func() {
			for range 5 {
				if got, err := shared.Score(t.Context(), candidate, reference); got != want {
					t.Errorf("%q: %v, but %v alone: %v", candidate, got, want, err)
				}
			}
		})
	}
	group.Wait()
}

func TestWorkCanBeInterrupted(t *testing.T) {
	dir := newTiny("bert").save(t, "tiny")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, loading := Load(ctx, dir, Options{})
	_, scoring := open(t, dir, Options{}).Score(ctx, "a", "mass")
	if !errors.Is(loading, context.Canceled) || !errors.Is(scoring, context.Canceled) {
		t.Errorf("loading: %v; scoring: %v", loading, scoring)
	}
}
