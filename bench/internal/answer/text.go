// Package answer reads what a model's reply says: a ranked differential, a
// chosen option, a section, a JSON object, a refusal.
//
// It never guesses. Each parser prefers the last answer declared, names the rule
// that found it, and returns nothing when no rule fires.
package answer

import (
	"regexp"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var (
	fence    = lazy.Regexp("```+(?:(?i:json5?|markdown|md|text|plaintext|yaml)\\b)?")
	emphasis = strings.NewReplacer("*", "", "__", "", "`", "")
)

// unfenced drops the marks of code fences and keeps what they hold.
func unfenced(text string) string {
	if strings.Contains(text, "```") {
		text = fence().ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}

// plain returns text on one line, without emphasis, LaTeX, wrapping quotes or a final stop.
func plain(text string) string {
	if strings.Contains(text, `\`) {
		text = withoutLaTeX(text)
	}
	text = strings.Join(strings.Fields(emphasis.Replace(text)), " ")
	text = strings.TrimRight(strings.TrimLeft(text, "#>:_ "), ".,;:_ ")
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}, {"[", "]"}} {
		inner, opened := strings.CutPrefix(text, pair[0])
		inner, closed := strings.CutSuffix(inner, pair[1])
		if opened && closed && !strings.Contains(inner, pair[1]) {
			return strings.TrimRight(strings.TrimSpace(inner), ".")
		}
	}
	return text
}

// tagged returns what the last <answer> element holds.
func tagged(reply string) (string, bool) {
	inside, found := cutLast(reply, "<answer>")
	inside, _, _ = strings.Cut(inside, "</answer>")
	inside = strings.TrimSpace(inside)
	return inside, found && inside != ""
}

// cutLast returns what follows the last mark in text.
func cutLast(text, mark string) (string, bool) {
	i := strings.LastIndex(text, mark)
	if i < 0 {
		return "", false
	}
	return text[i+len(mark):], true
}

// lastGroup returns the first group of the last match of pattern.
func lastGroup(pattern *regexp.Regexp, text string) string {
	all := pattern.FindAllStringSubmatch(text, -1)
	if all == nil {
		return ""
	}
	return all[len(all)-1][1]
}

func wordCount(text string) int {
	n := 0
	for range strings.FieldsSeq(text) {
		n++
	}
	return n
}
