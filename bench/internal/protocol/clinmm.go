package protocol

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/protocol/names"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/internal/lazy"
)

var clinMM = Protocol{
	Name:        names.ClinMM,
	judgeAnswer: consensus,
	judgeReasoning: func(ctx context.Context, w *grading, transcript Transcript, said parsed) {
		if said.status == record.OK {
			w.judgeFacts(ctx, w.wholeReasoning(transcript, said))
			w.judgeFailure(ctx, transcript, clinMMFailures)
		}
	},
	metrics: map[string]Metric{
		"consensus_score": {Note: "The judges' joint score, from 0 to 2", Top: fullScore},
		"judge_1_score":   {Note: "From 0 to 2", Top: fullScore},
		"judge_2_score":   {Note: "From 0 to 2", Top: fullScore},
		"judge_agreement": {Note: "Answers that the judges scored alike"},
		"fact_recall":     {Note: "Reference facts that the reasoning covers"},
		"hallucination":   {Note: "Stated facts that the case does not support"},
		"fact_density":    {Note: "Supported facts in 100 words", Unbounded: true},
	},
}

// clinMMFailures is ClinMM-Bench's five failure modes, in our words.
var clinMMFailures = map[string]string{
	"information synthesis failure": "it never joined evidence from different turns or modalities",
	"knowledge mapping error":       "its findings were right, and it tied them to the wrong disease",
	"perception error":              "it misread something that is in the images",
	"premature closure":             "it kept an early guess against later evidence",
	"visual hallucination":          "it described something that is not in the images",
}

// The ways to join the judges' scores. Mean is the default.
const (
	Mean      = "mean"
	Minimum   = "minimum"
	Unanimous = "unanimous" // no score unless they agree
)

const fullScore = 2

// JudgeScore returns the name of the metric that holds judge n's score, from 0.
func JudgeScore(n int) string { return fmt.Sprintf("judge_%d_score", n+1) }

// consensus has every judge score the first answer from 0 to 2. It is right
// when all give it 2.
func consensus(ctx context.Context, w *grading, said parsed) verdict {
	if said.status != record.OK {
		w.set("consensus_score", 0)
		return verdict{record.No, "matcher", "the reply gives no answer"}
	}
	var scores []int
	sum := 0
	for n := range w.Grading.Judges {
		var reply struct{ Score *int }
		question := data{"gold": w.c.Gold(), "accept": w.c.Accept, "answer": said.answers[0]}
		if w.judge(ctx, n, "judge-score", question, &reply, func() bool { return within(reply.Score, fullScore) }) {
			scores, sum = append(scores, *reply.Score), sum+*reply.Score
			w.set(JudgeScore(n), float64(*reply.Score))
		}
	}
	if len(scores) < len(w.Grading.Judges) {
		return verdict{record.Undecided, "judge", "a judge gave no valid score"}
	}
	lowest, highest := slices.Min(scores), slices.Max(scores)
	v := verdict{matchOf(lowest == fullScore), "judge", fmt.Sprintf("the judges scored %v out of %d", scores, fullScore)}
	if len(scores) > 1 {
		w.measure("judge_agreement", lowest == highest)
	}
	rule := w.Grading.Consensus
	switch {
	case rule == Minimum:
		w.set("consensus_score", float64(lowest))
	case rule != Unanimous || lowest == highest:
		w.set("consensus_score", float64(sum)/float64(len(scores)))
	case highest == fullScore:
		v.match = record.Undecided
	}
	return v
}

// differentialObject matches the JSON object that the prompt asks for, with its code fence.
var differentialObject = lazy.Regexp("(?s)(```\\w*\\s*)?" + `\{(?:"(?:[^"\\]|\\.)*"|[^{}"])*"diagnoses"\s*:(?:"(?:[^"\\]|\\.)*"|[^{}"])*\}` + "(\\s*```)?")

// wholeReasoning returns all that the model argued, in every round: its prose, and
// the rationale in place of each JSON object. What it repeats word for word counts once.
func (w *grading) wholeReasoning(transcript Transcript, said parsed) string {
	if !w.Grading.WholeReasoning {
		return said.rationale
	}
	whole := ""
	for _, reply := range transcript.Replies {
		if StatusOf(reply) == record.Refused {
			continue
		}
		for _, text := range []string{differentialObject().ReplaceAllString(reply.Text, ""), w.parse(reply).rationale} {
			text = strings.TrimSpace(text)
			if !strings.Contains(whole, text) {
				whole += "\n\n" + text
			}
		}
	}
	return strings.TrimSpace(whole)
}

// judgeFacts measures recall of the reference's atomic facts, the share of the
// model's facts that the case does not support, and supported facts per 100 words.
func (w *grading) judgeFacts(ctx context.Context, reasoning string) {
	if w.c.Rationale != "" {
		w.coverage(ctx, "fact_recall", w.c.Rationale, "facts", "points", reasoning)
	}
	facts, ok := w.split(ctx, reasoning, "facts")
	if !ok || len(facts) == 0 {
		return
	}
	if supported, ok := w.check(ctx, facts, "claims", w.evidence()+"\n"+w.c.Rationale); ok {
		w.set("hallucination", 1-share(supported))
		w.set("fact_density", 100*share(supported)*float64(len(facts))/float64(max(len(words(reasoning)), 1)))
	}
}
