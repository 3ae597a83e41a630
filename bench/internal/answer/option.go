package answer

import (
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

const optionWord = `(?i:(?:option|choice|letter|opción|opção|opzione|letra|вариант) |选项|選項|選択肢)`

var (
	leadingLabel  = lazy.Regexp(`^` + optionWord + `?[(\["']?([A-Za-z0-9])(?:$|[.):\[\],;!"'<—]|\s|[\p{Han}\p{Hiragana}\p{Hangul}])`)
	trailingLabel = lazy.Regexp(`^(.+) \(` + optionWord + `?([A-Z])\)$`)
	secondLabel   = lazy.Regexp(`^[\s)]*(?:\([^()]*\))?(?:\s*(?:,|/|&|或者?|和|または|\b(?:or|and|possibly|maybe|perhaps|o|ou|oder|y|et|und)\b))+\s*\(?([A-Z])(?:$|[^\p{Latin}\d-])`)
	afterLabel    = lazy.Regexp(`^ (?:[-–—(]|is\b|because\b|since\b|as\b|[^\p{Latin}\d])`)
	rejected      = lazy.Regexp(`^\)?(?: \([^()]*\))? ?(?:(?:is|would be|seems|can be) (?:not|wrong|incorrect|unlikely|less|excluded|ruled out|tempting)\b|=|isn't|does not|doesn't|项?(?:错误|不))`)
)

// optionLine returns the first line of text, as plain words.
func optionLine(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	text, _, _ = strings.Cut(text, "</answer>")
	return strings.Trim(plain(text), "$ ")
}

// option reads the label, or the whole text of an option, that text opens with.
func option(text string, options map[string]string) string {
	text = optionLine(text)
	if letter := offered(text, options); letter != "" {
		return letter
	}
	if letter := optionByText(firstSentence(text), options); letter != "" {
		return letter
	}
	m := trailingLabel().FindStringSubmatch(firstSentence(text))
	if m != nil && optionByText(m[1], options) == m[2] {
		return m[2]
	}
	label, rest := cutLabel(strings.ReplaceAll(text, "$", ""), options)
	if rejected().MatchString(rest) || contradicts(label, rest, options) {
		return ""
	}
	return offered(label, options)
}

// cutLabel returns the label that text opens with, on offer or not, and what follows.
func cutLabel(text string, options map[string]string) (label, rest string) {
	at := leadingLabel().FindStringSubmatchIndex(text)
	if at == nil {
		return "", ""
	}
	label, rest = text[at[2]:at[3]], text[at[3]:]
	// The article in "a glioma" and the pronoun in "I think" are no labels.
	isWord := strings.Contains("aAI", label) && strings.HasPrefix(rest, " ") && at[2] == 0
	if isWord && !afterLabel().MatchString(rest) && !secondLabel().MatchString(rest) && optionByText(rest, options) != label {
		return "", ""
	}
	return label, rest
}

// contradicts reports whether a second label, or another option's text, follows a label.
func contradicts(label, rest string, options map[string]string) bool {
	second := secondLabel().FindStringSubmatch(rest)
	if second != nil && offered(second[1], options) != "" {
		return true
	}
	worded := optionByText(strings.Trim(firstSentence(strings.TrimLeft(rest, ".):] -–—(")), ")"), options)
	return worded != "" && !strings.EqualFold(worded, label)
}

// isMuddled reports whether text gives a choice that is not just one of the options.
func isMuddled(text string, options map[string]string) bool {
	label, rest := cutLabel(optionLine(text), options)
	isCapital := label >= "A" && label <= "Z"
	return isCapital && (rest == "" || contradicts(label, rest, options))
}

// offered returns the label as the options spell it, or "".
func offered(label string, options map[string]string) string {
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if strings.EqualFold(key, label) {
			return key
		}
	}
	return ""
}

// optionByText returns the label of the one option whose text this is.
func optionByText(text string, options map[string]string) string {
	bare := func(s string) string { return article().ReplaceAllString(strings.ToLower(plain(choiceText(s))), "") }
	found := ""
	text = bare(text)
	for label, wording := range options {
		if text != "" && bare(wording) == text {
			if found != "" {
				return ""
			}
			found = label
		}
	}
	return found
}
