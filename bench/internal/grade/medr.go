package grade

import (
	"context"

	"github.com/scanbench/scanbench/internal/answer"
)

// MedR-Bench's bounds.
const (
	maxSteps    = 10
	maxSearches = 4 // after the first
)

// effective is the class of a step that is new and useful.
const effective = "Reasoning"

// A step of reasoning, as judged. Only an effective one is checked for truth.
type step struct {
	class   string
	factual bool
}

// stepScores returns efficiency, the share of all steps that are effective, and
// factuality, the share of the effective steps that are true.
func stepScores(steps []step) (efficiency, factuality float64) {
	var useful, factual []bool
	for _, s := range steps {
		if useful = append(useful, s.class == effective); s.class == effective {
			factual = append(factual, s.factual)
		}
	}
	return share(useful), share(factual)
}

// judgeSteps measures efficiency, factuality and completeness.
func (w *grading) judgeSteps(ctx context.Context, said parsed) {
	texts := answer.Steps(said.rationale)
	steps := make([]step, len(texts))
	classified, checked := true, true
	for i := 0; i < len(texts) && classified; i++ {
		var reply struct{ Class string }
		question := data{"evidence": w.evidence(), "gold": w.c.Gold(), "earlier": texts[:i], "step": texts[i]}
		classified = w.judge(ctx, 0, "judge-step", question, &reply, func() bool { return oneOf(&reply.Class, "Citation", "Repetition", effective, "Redundancy") })
		if steps[i].class = reply.Class; classified && checked && reply.Class == effective {
			steps[i].factual, checked = w.judgeTruth(ctx, texts[i])
		}
	}
	efficiency, factuality := stepScores(steps)
	if classified {
		w.set("efficiency", efficiency)
	}
	if classified && checked {
		w.set("factuality", factuality)
	}
	if w.c.Rationale != "" {
		w.coverage(ctx, "completeness", w.c.Rationale, "steps", "points", said.rationale)
	}
}

// judgeTruth lets the judge search the user's documents before it decides.
func (w *grading) judgeTruth(ctx context.Context, step string) (factual, ok bool) {
	query := step
	for searches := 0; ; searches++ {
		maySearch := w.Documents != nil && searches < maxSearches
		var reply struct{ Verdict, Keywords string }
		question := data{"evidence": w.evidence(), "step": step, queryField: query, "search": maySearch}
		ok := w.judge(ctx, 0, "judge-fact", question, &reply, func() bool {
			return oneOf(&reply.Verdict, "correct", "wrong") || maySearch && oneOf(&reply.Verdict, "search")
		})
		if !ok || reply.Verdict != "search" {
			return reply.Verdict == "correct", ok
		}
		query = reply.Keywords
	}
}

// judgeExamination compares the tests asked for with those withheld. Asking for
// none scores 0 on both counts.
func (w *grading) judgeExamination(ctx context.Context, requested string) {
	if w.c.Tests != "" {
		w.coverage(ctx, "examination_precision", requested, "tests", "tests", w.c.Tests)
		w.coverage(ctx, "examination_recall", w.c.Tests, "tests", "tests", requested)
	}
}
