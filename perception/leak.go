package perception

import (
	"strings"

	"github.com/scanbench/scanbench/internal/terms"
)

// Redacted stands in findings for a name of the diagnosis.
const Redacted = "[redacted]"

// Leaks returns the words of text that name the diagnosis: one of the given
// names, or a synonym, narrower term or abbreviation of one.
func Leaks(text string, names ...string) []string {
	var words []string
	for _, span := range terms.Builtin().Mentions(text, names) {
		words = append(words, text[span.Start:span.End])
	}
	return words
}

// Redact replaces what Leaks finds with Redacted.
func Redact(text string, names ...string) string {
	var out strings.Builder
	end := 0
	for _, span := range terms.Builtin().Mentions(text, names) {
		if span.Start >= end {
			out.WriteString(text[end:span.Start] + Redacted)
		}
		end = max(end, span.End)
	}
	return out.String() + text[end:]
}
