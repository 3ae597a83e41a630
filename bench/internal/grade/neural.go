package grade

import "context"

// neuralFailures is Neural-MedBench's error taxonomy, in our words.
var neuralFailures = map[string]string{
	"perceptual failure": "it missed or misread something that the images show",
	"reasoning failure":  "it had the right findings, and drew the wrong conclusion from them",
	"knowledge gap":      "it lacked or misstated a medical fact",
	"grounding error":    "it tied a finding to the wrong place, image or part of the record",
	"hallucination":      "it described evidence that is not there",
}

// topGrade is the highest grade on each dimension of a rationale.
const topGrade = 4

// judgeRationale grades correctness, coherence and grounding from 0 to 1.
// Reasoning fidelity is their mean.
func (w *grading) judgeRationale(ctx context.Context, said parsed) {
	if said.rationale == "" {
		return
	}
	var reply struct{ Correctness, Coherence, Grounding *int }
	question := data{"evidence": w.evidence(), "gold": w.c.Gold(), "reference": w.c.Rationale, "answer": said.answers[0], "reasoning": said.rationale}
	if !w.judge(ctx, 0, "judge-rationale", question, &reply, func() bool {
		return within(reply.Correctness, topGrade) && within(reply.Coherence, topGrade) && within(reply.Grounding, topGrade)
	}) {
		return
	}
	w.set("correctness", float64(*reply.Correctness)/topGrade)
	w.set("coherence", float64(*reply.Coherence)/topGrade)
	w.set("grounding", float64(*reply.Grounding)/topGrade)
	w.set("reasoning_fidelity", float64(*reply.Correctness+*reply.Coherence+*reply.Grounding)/(3*topGrade))
}
