package score

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/stats"
)

func TestKappaNeedsOneScale(t *testing.T) {
	undefined := math.NaN()
	for _, c := range []struct {
		metric         string
		threshold      float64
		labels, values []float64
		want           float64
	}{
		{"correctness", 0, []float64{0, 2, 4, 4}, []float64{0, 0.5, 1, 0.5}, 7.0 / 11}, // (3/4 − 5/16) / (1 − 5/16)
		{"correctness", 0, []float64{0, 1, 1, 1}, []float64{0, 0.5, 1, 0.5}, undefined},
		{"judge_1_score", 0, []float64{0, 1, 2, 2}, []float64{0, 1, 2, 2}, 1},
		{"bertscore_f1", 0, []float64{0, 0, 1, 1}, []float64{0.7, 0.9, 0.95, 0.92}, undefined},
		{"bertscore_f1", 0.9, []float64{0, 0, 1, 1}, []float64{0.7, 0.9, 0.95, 0.92}, 0.5},
		{"pass_at_1", 0, []float64{1, 2, 5, 4}, []float64{0, 0, 1, 1}, undefined},
	} {
		got := Calibration{Metric: c.metric}
		got.compare(stats.Ratings{First: c.labels, Second: c.values, Clusters: []int{0, 1, 2, 3}}, c.threshold)
		if got.Pearson == nil || math.IsNaN(c.want) != (got.Kappa == nil) || (got.Kappa == nil) != (len(got.Notes) == 1) || got.Kappa != nil && math.Abs(got.Kappa.Value-c.want) > 1e-12 {
			t.Errorf("%v: got kappa %v, notes %q", c, got.Kappa, got.Notes)
		}
	}
}

func FuzzLabels(f *testing.F) {
	f.Add("case;arm;repeat;label\n7;image;0;0,5\n007;blind;1;yes")
	f.Add(`{"id": "007", "repeat": 0, "grade": true}`)
	replies := map[reply]grade{{"007", "image", 0}: {}, {"007", "blind", 1}: {}}
	path := filepath.Join(f.TempDir(), "labels")
	f.Fuzz(func(t *testing.T, content string) {
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		labels, _ := readLabels(path, replies, func(*suite.Problem) {})
		for _, l := range labels {
			if _, known := replies[l.reply]; !known || math.IsNaN(l.value) || math.IsInf(l.value, 0) {
				t.Fatalf("got %+v", l)
			}
		}
	})
}
