package perception

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTermsAddUpToTheError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tally := func() Tally { return Tally{random.IntN(4), random.IntN(4), random.IntN(2), random.IntN(2)} }
	for range 300 {
		var trials []Trial
		wrong, n := 0.0, 0
		for range 1 + random.IntN(30) {
			trial := Trial{Patient: fmt.Sprint(random.IntN(12)), Leaked: random.IntN(9) == 0, Arms: map[Arm]Tally{Image: tally(), Oracle: tally()}}
			if random.IntN(2) == 0 {
				trial.Arms[BestSlice] = tally()
			}
			trials = append(trials, trial)
			if image := trial.Arms[Image]; !trial.Leaked && !slices.ContainsFunc(slices.Collect(maps.Values(trial.Arms)), func(t Tally) bool { return t.Answered() == 0 }) {
				wrong, n = wrong+float64(image.Wrong+image.Undecided)/float64(image.Answered()), n+1
			}
		}
		split := Attribute(slices.Values(trials), Oracle)
		if split.N != n || split.N+split.Excluded["leaked"]+split.Excluded["failed"] != len(trials) {
			t.Fatalf("%d of %d cases attributed, want %d; excluded %v", split.N, len(trials), n, split.Excluded)
		}
		if n == 0 {
			continue
		}
		sum := 0.0
		for _, term := range []*Term{split.Selection, split.Perception, split.Reasoning} {
			if sum += term.Value; term.Low > term.Value || term.High < term.Value || term.Least > term.Value+1e-12 || term.Most < term.Value-1e-12 {
				t.Fatalf("a term lies outside its bounds: %+v", term)
			}
		}
		if math.Abs(sum-wrong/float64(n)) > 1e-12 {
			t.Fatalf("the terms add up to %v, and the error is %v", sum, wrong/float64(n))
		}
	}
}

func TestUndecidedAnswersBoundTheTerms(t *testing.T) {
	split := Attribute(slices.Values([]Trial{
		{Arms: map[Arm]Tally{Image: {Undecided: 1}, Oracle: {Right: 1}}},
		{Arms: map[Arm]Tally{Image: {Wrong: 1}, Oracle: {Undecided: 1}}},
	}), Oracle)
	got := [][3]float64{}
	for _, term := range []*Term{split.Selection, split.Perception, split.Reasoning} {
		got = append(got, [3]float64{term.Least, term.Value, term.Most})
	}
	if want := [][3]float64{{0, 0, 0}, {0, 0.5, 1}, {0, 0.5, 0.5}}; !slices.Equal(got, want) || split.CasesNeeded <= 2 {
		t.Errorf("got %v, want %v; %d cases needed", got, want, split.CasesNeeded)
	}
}

// simulate draws a benchmark of 120 cases. A patient has one to three cases,
// which mostly share a kind: repaired by the findings (with the chance that
// makes the term true), always right, or always wrong. Then answers are flipped.
func simulate(random *rand.Rand, term, flip float64, repeats int) []Trial {
	repaired := term / (1 - 2*flip)
	ask := func(right bool) (tally Tally) {
		for range repeats {
			if right != (random.Float64() < flip) {
				tally.Right++
			} else {
				tally.Wrong++
			}
		}
		return tally
	}
	var trials []Trial
	for patient := 0; len(trials) < 120; patient++ {
		shared := random.Float64()
		for range min([]int{1, 1, 2, 3}[random.IntN(4)], 120-len(trials)) {
			kind := shared
			if random.Float64() < 0.3 {
				kind = random.Float64()
			}
			trials = append(trials, Trial{Patient: fmt.Sprint(patient), Arms: map[Arm]Tally{Image: ask(kind > 0.65), Oracle: ask(kind > 0.65 || kind < repaired)}})
		}
	}
	return trials
}

func TestIntervalCoverage(t *testing.T) {
	for _, design := range []struct {
		flip    float64
		repeats int
	}{{0, 1}, {0.1, 1}, {0.1, 5}} {
		for _, term := range []float64{0, 0.03, 0.1, 0.3} {
			random := rand.New(rand.NewPCG(7, uint64(100*term)))
			const benchmarks = 1000
			covered := 0
			for range benchmarks {
				if got := Attribute(slices.Values(simulate(random, term, design.flip, design.repeats)), Oracle).Perception; got.Low <= term && term <= got.High {
					covered++
				}
			}
			t.Logf("%+v, term %.2f: covered %d of %d", design, term, covered, benchmarks)
			if covered < 930 || term >= 0.1 && covered > 970 {
				t.Errorf("%+v: a term of %.2f is covered %d times in %d", design, term, covered, benchmarks)
			}
		}
	}
}
