package suite

import (
	"slices"

	"github.com/scanbench/scanbench/internal/terms"
	"github.com/scanbench/scanbench/perception"
)

// Leaks returns the words in the findings that name the answer.
func (c *Case) Leaks() []string { return c.vocabulary().Leaks(c.AllFindings(), c.goldNames()) }

// Redact returns a copy of the case whose findings do not name the answer.
func (c *Case) Redact() *Case {
	redact := func(text string) string { return c.vocabulary().Redact(text, c.goldNames(), perception.Redacted) }
	redacted := *c
	redacted.Findings = redact(c.Findings)
	redacted.Turns = slices.Clone(c.Turns)
	for i, turn := range c.Turns {
		redacted.Turns[i].Findings = redact(turn.Findings)
	}
	return &redacted
}

// WithVocabulary returns a copy of a prepared case whose Leaks and Redact know the
// disease names of a run, its ontology included.
func (c *Case) WithVocabulary(v *terms.Vocabulary) *Case {
	copied := *c
	copied.Prepared = new(*c.Prepared)
	copied.Prepared.vocabulary = v
	return &copied
}

func (c *Case) vocabulary() *terms.Vocabulary {
	if c.Prepared == nil {
		return terms.Builtin()
	}
	return orBuiltin(c.Prepared.vocabulary)
}

func orBuiltin(v *terms.Vocabulary) *terms.Vocabulary {
	if v == nil {
		return terms.Builtin()
	}
	return v
}

// UseVocabulary gives the disease names by which a history is found to name the answer.
// Call it before Prepare.
func (p *Preparer) UseVocabulary(v *terms.Vocabulary) { p.vocabulary = v }
