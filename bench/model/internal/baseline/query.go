package baseline

import (
	"strings"

	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/lazy"
)

type task int

const (
	unknownTask task = iota
	diagnosisTask
	lesionTask
	describeTask
	choiceTask
)

// A query is a prompt taken apart.
type query struct {
	task     task
	history  string // with the record, and whatever later turns disclose
	findings string
	question string // without its options
	options  []option
	images   []labelledImage
}

type option struct{ letter, text string }

type labelledImage struct {
	label string
	image *encode.Image
}

var (
	heading    = lazy.Regexp(`(?m)^(Clinical history|Record|Test results|New information|Imaging findings|Reference passages)(?:,.*)?:`)
	imageLabel = lazy.Regexp(`^Image \d+\b`)
	optionLine = lazy.Regexp(`(?m)^\(?([A-Z])[.)] +(.+)$`)
	scanReport = lazy.Regexp(`\b(MRI?|CT|FLAIR|DWI|[Ii]maging|scan)\b.*\b(show|reveal|demonstrat)`)
)

// parseQuery reads every user turn. The last one that asks something sets the task.
func parseQuery(prompt encode.Prompt) query {
	var q query
	turn := 0
	for _, message := range prompt.Messages {
		if message.Role == encode.Assistant {
			continue
		}
		loose := q.takeParts(message.Parts)
		turn++
		if turn > 1 {
			q.history += "\n" + loose
		}
		asked := taskOf(loose)
		if asked != unknownTask {
			q.task, q.question, q.options = asked, loose, nil
		}
	}
	if q.task == choiceTask {
		for _, match := range optionLine().FindAllStringSubmatch(q.question, -1) {
			q.options = append(q.options, option{match[1], match[2]})
		}
		paragraphs := strings.Split(strings.TrimSpace(q.question[:optionLine().FindStringIndex(q.question)[0]]), "\n\n")
		q.question = paragraphs[len(paragraphs)-1]
	}
	for _, sentence := range sentences(q.history) {
		if scanReport().MatchString(sentence) {
			q.findings += "\n" + sentence
		}
	}
	return q
}

// takeParts keeps a message's images and sections, and returns its other text.
func (q *query) takeParts(parts []encode.Part) (loose string) {
	var label string
	for i, part := range parts {
		switch {
		case part.Image != nil:
			q.images, label = append(q.images, labelledImage{label, part.Image}), ""
		case imageLabel().MatchString(part.Text) && i+1 < len(parts) && parts[i+1].Image != nil:
			label = part.Text
		default:
			loose += q.takeSections(part.Text, i == len(parts)-1) + "\n\n"
		}
	}
	return loose
}

// takeSections keeps the text under each heading, and returns the rest. In a
// message's last part, the question may follow the last section.
func (q *query) takeSections(text string, last bool) (loose string) {
	found := heading().FindAllStringSubmatchIndex(text, -1)
	if found == nil {
		return text
	}
	loose = text[:found[0][0]]
	for i, at := range found {
		body := text[at[1]:]
		if i+1 < len(found) {
			body = text[at[1]:found[i+1][0]]
		} else if last {
			var question string
			body, question = cutQuestion(body)
			loose += question
		}
		switch text[at[2]:at[3]] {
		case "Imaging findings":
			q.findings += "\n" + body
		case "Reference passages": // not about this patient
		default:
			q.history += "\n" + body
		}
	}
	return loose
}

// cutQuestion splits text before the first paragraph that asks something.
func cutQuestion(text string) (before, question string) {
	start := 0
	for paragraph := range strings.SplitAfterSeq(text, "\n\n") {
		if taskOf(paragraph) != unknownTask {
			break
		}
		start += len(paragraph)
	}
	return text[:start], text[start:]
}

func taskOf(question string) task {
	switch {
	case strings.Contains(question, `"diagnoses"`):
		return diagnosisTask
	case strings.Contains(question, `"side"`) && strings.Contains(question, `"region"`):
		return lesionTask
	case strings.Contains(question, "Describe the images"):
		return describeTask
	case len(optionLine().FindAllString(question, 2)) == 2:
		return choiceTask
	}
	return unknownTask
}
