package bertscore

import (
	"encoding/json"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sync/errgroup"
)

// BenchmarkScore is our side of the row that "make bench" measures.
func BenchmarkScore(b *testing.B) {
	data, err := os.ReadFile(os.Getenv("SCANBENCH_PAIRS"))
	if err != nil {
		b.Skip("set SCANBENCH_PAIRS to a JSON file of [candidate, reference] pairs")
	}
	var pairs [][2]string
	if err := json.Unmarshal(data, &pairs); err != nil {
		b.Fatal(err)
	}
	scorer, err := Load(b.Context(), "FacebookAI/roberta-base", Options{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		scorer.recent.entries = nil
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, pair := range pairs {
			group.Go(func() error {
				_, err := scorer.Score(b.Context(), pair[0], pair[1])
				return err
			})
		}
		if err := group.Wait(); err != nil {
			b.Fatal(err)
		}
	}
}
