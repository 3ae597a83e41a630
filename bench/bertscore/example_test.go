package bertscore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/scanbench/scanbench/bench/bertscore"
)

// The first call downloads the model, 270 MB.
func ExampleLoad() {
	ctx := context.Background()
	scorer, err := bertscore.Load(ctx, "distilbert-base-uncased", bertscore.Options{Rescale: true})
	if err != nil {
		log.Fatal(err)
	}
	score, err := scorer.Score(ctx, "A ring-enhancing mass suggests an abscess.", "The rim enhancement favours an abscess.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.3f\n", scorer.Signature(), score.F1)
}
