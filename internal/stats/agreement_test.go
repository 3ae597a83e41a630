package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The values are SciPy's: pearsonr with its interval, spearmanr, and for kappa
// binomtest's Wilson interval, rescaled by the agreement expected by chance.
func TestRatingsAgainstSciPy(t *testing.T) {
	r := Ratings{
		First:    []float64{0, 1, 1, 2, 4, 3, 3, 4, 2, 0, 1, 4},
		Second:   []float64{1, 1, 0, 2, 4, 4, 3, 3, 2, 0, 2, 4},
		Clusters: []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11},
	}
	for name, c := range map[string]struct {
		compute func(Ratings) (Interval, bool)
		want    Interval
	}{
		"Pearson":  {Ratings.Pearson, Interval{0.89909696, 0.67188175, 0.97163930}},
		"Spearman": {Ratings.Spearman, Interval{0.9, 0.60298229, 0.97787867}},
		"kappa":    {Ratings.Kappa, Interval{0.47826087, 0.14790982, 0.75800448}},
	} {
		got, _ := c.compute(r)
		if math.Abs(got.Value-c.want.Value)+math.Abs(got.Low-c.want.Low)+math.Abs(got.High-c.want.High) > 1e-6 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		paired := r
		paired.Clusters = []int{0, 1, 0, 1, 2, 3, 2, 3, 4, 4, 5, 6}
		if fewer, _ := c.compute(paired); fewer.High-fewer.Low < got.High-got.Low-1e-9 {
			t.Errorf("%s: fewer patients gave the narrower interval %v", name, fewer)
		}
		if _, defined := c.compute(Ratings{[]float64{1, 1}, []float64{1, 1}, []int{0, 1}}); defined {
			t.Errorf("%s is defined for raters who never vary", name)
		}
	}
}

// Two raters with the same margins have a kappa and a correlation of 1 − d/(2pq),
// where d is the share on which they differ.
func TestYesOrNoIntervalsKeepTheirCoverage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range []float64{0.5, 0.3} {
		for _, truth := range []float64{0.4, 0.7, 0.9} {
			const trials, n = 500, 50
			var covered [2]int
			for range trials {
				var r Ratings
				draw := func() float64 { return math.Floor(random.Float64() + p) }
				for i := range n {
					first, second := draw(), draw()
					if random.Float64() < truth {
						second = first
					}
					r.First, r.Second, r.Clusters = append(r.First, first), append(r.Second, second), append(r.Clusters, i)
				}
				for i, compute := range []func() (Interval, bool){r.Kappa, r.Pearson} {
					if got, _ := compute(); got.Low <= truth && truth <= got.High {
						covered[i]++
					}
				}
			}
			t.Log(p, truth, covered)
			if min(covered[0], covered[1]) < 0.9*trials {
				t.Errorf("p = %g, truth = %g: kappa and the correlation were covered in %v of %d", p, truth, covered, trials)
			}
		}
	}
}
