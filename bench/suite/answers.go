package suite

import (
	"iter"

	"github.com/scanbench/scanbench/internal/jsonl"
)

// An Answer is a reply to a case that was made elsewhere.
type Answer struct {
	ID    string `json:"id"`
	Reply string `json:"reply"`
	Line  int    `json:"-"`
}

// ReadAnswers yields the answers in a file. A bad one yields a *Problem, and
// the walk goes on; any other error ends it.
func ReadAnswers(path string) iter.Seq2[*Answer, error] { return jsonl.Read[Answer](path) }
