package grade

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/answer"
)

// parsed is what a reply says. With status OK it has at least one answer.
type parsed struct {
	status          record.Status
	answers         []string
	rationale, rule string
	side, region    string // of a lesion
	last            string // the last candidate of upstream's extraction
}

func (w *grading) parse(reply model.Reply) parsed {
	if status := StatusOf(reply); status != record.OK {
		return parsed{status: status}
	}
	var said parsed
	switch text := reply.Text; w.c.Task {
	case suite.TaskChoice:
		said = w.parseChoice(text)
	case suite.TaskLesion:
		said = parseLesion(text)
	case suite.TaskOpen, suite.TaskTreatment:
		said = parseSections(text, answer.Final(text))
	default:
		said = w.parseDiagnosis(text)
	}
	if len(said.answers) > 0 && said.answers[0] != "" {
		said.status = record.OK
		return said
	}
	return parsed{status: Unanswered(reply.Text)}
}

// StatusOf returns the status that the way a reply ended gives it.
func StatusOf(reply model.Reply) record.Status { return record.Status(cmp.Or(reply.Status, model.OK)) }

// Unanswered says why a reply holds no answer.
func Unanswered(text string) record.Status {
	switch {
	case answer.Refuses(text):
		return record.Refused
	case answer.Abstains(text):
		return record.Abstained
	}
	return record.Unparsed
}

func (w *grading) parseChoice(text string) (said parsed) {
	letter := ""
	if w.Grading.Upstream {
		letter, said.last, said.rule = answer.ChoiceUpstream(text, w.c.Options)
	} else {
		letter, said.rule = answer.Choice(text, w.c.Options)
	}
	said.answers = []string{letter}
	return said
}

func (w *grading) parseDiagnosis(text string) parsed {
	// MedR-Bench has one answer, which is often compound, so it is kept whole.
	if conclusion, ok := answer.Section(text, "Conclusion", "Answer"); ok && w.protocol.MedR() {
		return parseSections(text, conclusion)
	}
	d := answer.ParseDifferential(text)
	return parsed{answers: d.Diagnoses[:min(len(d.Diagnoses), differentialLength)], rationale: d.Rationale, rule: d.Rule}
}

func parseSections(text, final string) parsed {
	if Unanswered(final) != record.Unparsed {
		return parsed{}
	}
	reasoning, _ := answer.Section(text, "Chain of Thought", "Reasoning", "Resoning") // upstream's prompt has the typo
	return parsed{answers: []string{final}, rationale: reasoning, rule: "section"}
}

func parseLesion(text string) parsed {
	var lesion struct{ Type, Side, Region string }
	if answer.Object(text, &lesion) && lesion.Type != "" {
		return parsed{answers: []string{lesion.Type}, side: sideOf(cmp.Or(lesion.Side, lesion.Region)), region: lesion.Region, rule: "json"}
	}
	kind, _ := answer.Section(text, "Type", "Lesion type")
	side, _ := answer.Section(text, "Side")
	region, _ := answer.Section(text, "Region", "Location")
	return parsed{answers: []string{firstLine(kind)}, side: sideOf(firstLine(cmp.Or(side, region))), region: firstLine(region), rule: "section"}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// plain drops case, spacing and a closing full stop. Other signs stay: ">5" is not "<5".
func plain(text string) string {
	return strings.TrimSuffix(strings.Join(strings.Fields(strings.ToLower(text)), " "), ".")
}

// polar returns "yes" or "no" for text that opens with that word on its own.
func polar(text string) string {
	head := plain(text)
	if end := strings.IndexAny(head, ",.;:!"); end >= 0 {
		head = head[:end]
	}
	if head == "yes" || head == "no" {
		return head
	}
	return ""
}
