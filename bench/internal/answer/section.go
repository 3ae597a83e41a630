package answer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/internal/lazy"
)

// Titles, as title gives them. "Resoning" is how MedR-Bench's prompt spells it,
// and most models copy that.
var (
	answerTitles = []string{
		"answer", "final answer", "final response", "final diagnosis", "most likely diagnosis", "primary diagnosis",
		"leading diagnosis", "top diagnosis", "likely diagnosis", "most probable diagnosis", "definitive diagnosis",
		"diagnostic result", "diagnostic results", "diagnosis result", "diagnosis results",
	}
	conclusionTitles = []string{"conclusion", "diagnosis", "working diagnosis", "provisional diagnosis", "preliminary diagnosis", "impression"}
	listTitles       = []string{
		"diagnoses", "differential", "differentials", "differential diagnosis", "differential diagnoses", "ddx",
		"ranked differential", "ranked differential diagnosis", "ranked diagnoses", "possible diagnoses",
		"alternatives", "alternative diagnoses", "other considerations", "other possibilities",
	}
	reasonTitles = []string{"rationale", "reasoning", "resoning", "chain of thought", "explanation", "justification", "clinical justification", "analysis"}
	otherTitles  = []string{
		"additional information required", "findings", "imaging findings", "key findings", "recommendation", "recommendations",
		"next steps", "management", "treatment", "note", "disclaimer", "references", "summary", "confidence",
	}
	knownTitles = slices.Concat(answerTitles, conclusionTitles, listTitles, reasonTitles, otherTitles)
	// These end even a "###" section when written as a mere label.
	majorTitles = []string{"answer", "final answer", "additional information required"}
)

// A line is one line of a reply, read as a possible heading.
type line struct {
	text    string
	title   string // what stands before the colon, or the whole of a short line
	rest    string // what follows the colon
	hashes  int
	revised bool // "Revised diagnosis", whose title is "diagnosis"
}

// ownLines breaks the line before a "###" that stands between other text.
func ownLines(text string) string {
	parts := strings.Split(text, "###")
	for i, part := range parts[:len(parts)-1] {
		before := part[strings.LastIndexByte(part, '\n')+1:]
		after, _, _ := strings.Cut(parts[i+1], "\n")
		if strings.Trim(before, " \t*#") != "" && title(after) != "" {
			parts[i] += "\n"
		}
	}
	return strings.Join(parts, "###")
}

func splitLines(reply string) []line {
	var lines []line
	for text := range strings.SplitSeq(ownLines(unfenced(reply)), "\n") {
		const longestTitle = 80
		l := line{text: text}
		bare := strings.TrimLeft(text, " \t*")
		l.hashes = len(bare) - len(strings.TrimLeft(bare, "#"))
		head, rest, _ := strings.Cut(strings.Replace(text, "：", ":", 1), ":")
		if len(head) <= longestTitle {
			if strings.Count(head, "**")%2 == 1 {
				rest = strings.Replace(rest, "**", "", 1)
			}
			l.title, l.revised = unrevised(title(head))
			l.rest = rest
			if l.revised && notAName().MatchString(plain(rest)) { // "Revised diagnosis: unchanged"
				l.title, l.revised = "", false
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// title strips a heading of its decoration, its number and any aside.
func title(text string) string {
	notLetter := func(c rune) bool { return !unicode.IsLetter(c) }
	text, _, _ = strings.Cut(strings.TrimLeftFunc(text, notLetter), "(")
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, notLetter), " "))
}

// ends reports whether l ends the section that heading began.
func (l line) ends(heading line, empty bool) bool {
	known := slices.Contains(knownTitles, l.title)
	switch {
	case empty && (!known || slices.Contains(answerTitles, l.title) && !slices.Contains(reasonTitles, heading.title) && l.hashes == 0):
		return false // "### Answer", then "### Glioblastoma" or "Final diagnosis: ..."
	case l.revised:
		return true
	case l.hashes > 0:
		return known || heading.hashes == 0 || l.hashes <= heading.hashes
	case heading.hashes > 0:
		return slices.Contains(majorTitles, l.title)
	}
	return known && !listItem().MatchString(l.text)
}

// section returns the body under the last of the titles. A "###" heading wins
// over a later label, which is likely to be a part of some other section.
func section(lines []line, titles []string) (string, bool) {
	at := -1
	for i, l := range lines {
		if l.title != "" && slices.Contains(titles, l.title) && (at < 0 || l.hashes > 0 || l.revised || lines[at].hashes == 0) {
			at = i
		}
	}
	if at < 0 {
		return "", false
	}
	body := []string{lines[at].rest}
	empty := plain(body[0]) == ""
	for _, l := range lines[at+1:] {
		if l.ends(lines[at], empty) {
			break
		}
		body = append(body, l.text)
		empty = empty && plain(l.text) == ""
	}
	// The first line keeps its indent, which tells a list's items from their parts.
	body[0] = strings.TrimSpace(body[0])
	for len(body) > 0 && strings.TrimSpace(body[0]) == "" {
		body = body[1:]
	}
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(strings.Join(body, "\n"), " \t\n"), "\n---"), "\n"), true
}

// Section returns the text under the last of the headings, whether that is
// written "### Answer", "**Answer:**" or "Answer:". The text may be empty.
func Section(reply string, headings ...string) (string, bool) {
	var titles []string
	for _, heading := range headings {
		titles = append(titles, title(heading))
	}
	if slices.Contains(titles, "reasoning") {
		titles = append(titles, "resoning")
	}
	body, found := section(splitLines(Spoken(reply)), titles)
	return strings.TrimSpace(body), found
}

var (
	stepMark  = lazy.Regexp(`(?i)\**<step\s*\d+>\**:?`)
	stepClose = lazy.Regexp(`(?i)</step\s*\d*>`)
	blankLine = lazy.Regexp(`\n\s*\n`)
)

// Steps splits reasoning as MedR-Bench does: at "<step N>" marks, else at blank
// lines, else at line ends. Only the first ten steps are kept.
func Steps(reasoning string) []string {
	const kept = 10
	reasoning = unfenced(stepClose().ReplaceAllString(reasoning, ""))
	parts := stepMark().Split(reasoning, -1)
	if len(parts) > 1 {
		parts = parts[1:] // what comes before the first mark is no step
	} else if parts = blankLine().Split(reasoning, -1); len(parts) == 1 {
		parts = strings.Split(reasoning, "\n")
	}
	var steps []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if part != "" && len(steps) < kept {
			steps = append(steps, part)
		}
	}
	return steps
}

var answerIs = lazy.Regexp(`(?i)\b(?:the|my) (?:final |correct |best |revised |corrected )?answer is:?\s*([^\n]+)`)

// Final returns the answer to an open question: the one that the reply declares
// in JSON, a section, a box or a sentence, or else the whole reply.
func Final(reply string) string {
	reply = Spoken(reply)
	var object map[string]any
	if Object(reply, &object) {
		if value, ok := member(object, "final answer", "answer"); ok {
			return scalar(value)
		}
	}
	lines := splitLines(reply)
	if inside, ok := tagged(reply); ok {
		return inside
	}
	body, headed := section(lines, answerTitles)
	if !headed {
		body = reply
	}
	if inside, ok := boxed(body); ok && (!strings.ContainsAny(inside, "=≈") || !answerIs().MatchString(body)) {
		return inside
	}
	if !headed {
		body, headed = section(lines, conclusionTitles)
	}
	if headed {
		return strings.TrimSpace(emphasis.Replace(body))
	}
	stated := plain(lastGroup(answerIs(), unconditional(reply)))
	if stated != "" {
		return stated
	}
	return unfenced(reply)
}
