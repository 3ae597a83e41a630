package perception

import (
	"iter"

	"github.com/scanbench/scanbench/internal/stats"
)

// A Figure is an estimate with its 95% interval.
type Figure struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// A Term is one share of the error. It can be negative.
type Term struct {
	Figure
	// Least and Most bound Value over every way of settling the undecided answers.
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
	// Test is nil for the reasoning term, which compares no two arms.
	Test *McNemar `json:"mcnemar,omitempty"`
}

// McNemar is an exact, two-sided paired test, with patients as the units.
type McNemar struct {
	Gained int     `json:"gained"`
	Lost   int     `json:"lost"`
	P      float64 `json:"p"`
}

// A Split divides the error of the Image arm exactly:
//
//	1 − image = (best-slice − image) + (oracle − best-slice) + (1 − oracle)
//	                 Selection              Perception           Reasoning
//
// Where a case has no BestSlice arm, its Image arm stands in. The pointers are
// nil when no case can be attributed.
type Split struct {
	N          int            `json:"n"`
	Patients   int            `json:"patients"`
	Excluded   map[string]int `json:"excluded"` // cases left out, by Trial.Exclusion
	Image      *Figure        `json:"image"`    // the score on these N cases
	Selection  *Term          `json:"selection"`
	Perception *Term          `json:"perception"`
	Reasoning  *Term          `json:"reasoning"`

	// CasesNeeded is set when an interval is wider than ±0.1: it is about how
	// many cases would narrow every interval to that.
	CasesNeeded int `json:"cases_needed,omitempty"`
}

const wantedHalfWidth = 0.1

// Exclusion says why a case has no part in the split under the replay arm, or
// is empty if it has one. No reason depends on what the model answered.
func (t Trial) Exclusion(replay Arm) string {
	switch {
	case t.NoGold:
		return "no_gold"
	case t.NoFindings:
		return "no_findings"
	case t.FindingsAreAnswer:
		return "findings_are_answer"
	case t.Leaked:
		return "leaked"
	}
	for _, arm := range []Arm{Image, replay, BestSlice} {
		switch tally, ran := t.Arms[arm]; {
		case ran && tally.Answered() == 0:
			return "failed"
		case !ran && arm != BestSlice:
			return "not_replayed"
		}
	}
	return ""
}

// Attribute splits the error of the Image arm over trials. The replay arm is
// Oracle or ImageOracle.
func Attribute(trials iter.Seq[Trial], replay Arm) Split {
	split := Split{Excluded: map[string]int{}}
	var image []stats.Observation
	var selection, perception, reasoning termSample
	patients := map[string]int{}
	for t := range trials {
		if why := t.Exclusion(replay); why != "" {
			split.Excluded[why]++
			continue
		}
		unit, seen := patients[t.Patient]
		if !seen || t.Patient == "" {
			unit, patients[t.Patient] = split.Patients, split.Patients
			split.Patients++
		}
		shown, told := t.Arms[Image], t.Arms[replay]
		best, hasBest := t.Arms[BestSlice]
		if hasBest {
			selection.add(unit, shown, best)
		} else {
			best = shown
			selection.add(unit, Tally{Right: shown.Answered()}, Tally{Right: shown.Answered()})
		}
		perception.add(unit, best, told)
		reasoning.add(unit, told, Tally{Right: told.Answered()})
		score, _ := shown.share()
		image = append(image, stats.Observation{Cluster: unit, Value: score, Repeats: shown.Answered()})
	}
	if split.N = len(image); split.N == 0 {
		return split
	}
	split.Image = new(Figure(stats.Proportion(image)))
	split.Selection, split.Perception = selection.paired(), perception.paired()
	split.Reasoning = reasoning.term(stats.Proportion(reasoning.differences))
	for term, sample := range map[*Term]termSample{split.Selection: selection, split.Perception: perception, split.Reasoning: reasoning} {
		if term.High-term.Low > 2*wantedHalfWidth {
			split.CasesNeeded = max(split.CasesNeeded, split.N+1, stats.CasesNeeded(sample.differences, wantedHalfWidth))
		}
	}
	return split
}

// A termSample collects the paired differences of one term.
type termSample struct {
	differences []stats.Observation
	least, most float64
}

func (s *termSample) add(unit int, before, after Tally) {
	from, fromAtMost := before.share()
	to, toAtMost := after.share()
	repeats := min(before.Answered(), after.Answered())
	s.differences = append(s.differences, stats.Observation{Cluster: unit, Value: to - from, Repeats: repeats})
	s.least += to - fromAtMost
	s.most += toAtMost - from
}

func (s *termSample) term(interval stats.Interval) *Term {
	n := float64(len(s.differences))
	return &Term{Figure: Figure(interval), Least: s.least / n, Most: s.most / n}
}

func (s *termSample) paired() *Term {
	term := s.term(stats.Difference(s.differences, stats.Alpha))
	gained, lost, p := stats.McNemar(s.differences)
	term.Test = &McNemar{gained, lost, p}
	return term
}
