package answer

import (
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var (
	listItem   = lazy.Regexp(`^(\s*)(?:#+\s*)?(\*\*)?(?:(\(?\d{1,2}[.):])(?:\s+|\*\*\s*)|[-*+•–]\s+)(.*)`)
	inlineItem = lazy.Regexp(`[,;]?\s+\(?[2-9][.)]\s+`)
	// A label that ranks an item and does not name it.
	rankLabel = lazy.Regexp(`(?i)^(?:(?:the|most|more|less|least|likely|probable|possible|possibly|primary|secondary|main|top|leading|final|first|second|third|other|alternative|differential|diagnosis|diagnoses|answer|choice|consideration|rank|case|patient|#?\d+)\s*)+(?::|\s[-–—]\s)\s*`)
	gloss     = lazy.Regexp(`:\s|\s[-–]\s|—|\s(?:because|given|since)\s`)
	odds      = lazy.Regexp(`(?i)\s*[(\[](?:most likely|less likely|(?:(?:probability|confidence|likelihood):? ?)?~?\d+(?:\.\d+)? ?%)[)\]]`)
	// Signs that an item is a step of reasoning, a finding or advice.
	stepWords = lazy.Regexp(`(?i)^(?:step|first|next|then|finally|look|review|assess|analy[sz]e|consider|identify|examine|evaluate|check|compare|note|obtain|order|consult|rule|start|determine|summari[sz]e)\b|\b(?:is|are|was|were|has|have|shows?|suggests?|indicates?|reveals?|presents?|argues?|favou?rs?|should|would|we|patient|history|findings?|symptoms|presentation|imaging|location|signal|enhancement|\w+intens\w+|mass effect|year-old)\b|\blesions?$|^(?:age|sex|site|size|onset|course|clinical|exam\w*|labs?)$`)
	listIntro = lazy.Regexp(`(?i)differential|diagnos[ei]s|possibilit|considerations|candidates|\bcauses\b|could (?:be|represent)`)
	sureIntro = lazy.Regexp(`(?i)differential|possibilities|(?:possible|likely) diagnoses`)
	stepIntro = lazy.Regexp(`(?i)reasoning|resoning|rationale|\bsteps?\b|\bthink|thought|analysis|findings:|features|evidence|observ|recommend|\btests?\b|work-?up|support|because|\bprovide\b|\bneed\b|\bwhy\b`)
)

// A list is a run of numbered or bulleted items, without those nested in them.
type list struct {
	intro string // the line before it
	items []string
	// Its numbers start above 1, so the first entry was not seen.
	headless bool
}

func findLists(text string) []list {
	var lists []list
	var intro string
	var open, numbered bool
	var indent int
	for l := range strings.SplitSeq(text, "\n") {
		m := listItem().FindStringSubmatch(l)
		if open && strings.TrimSpace(l) != "" && (m == nil || m[3] == "" && numbered) && lists[len(lists)-1].complete(l) {
			continue
		}
		if m == nil {
			if strings.TrimSpace(l) != "" && (!open || !strings.HasPrefix(l, " ")) {
				intro, open = l, false
			}
			continue
		}
		number := strings.Trim(m[3], "().:")
		switch {
		case open && (len(m[1]) > indent+1 || numbered && number == ""):
			continue
		case !open && numbered && number != "" && number != "1":
			// The numbering goes on after a paragraph about the last item.
		case !open || number == "1" && !numbered:
			lists = append(lists, list{intro: intro, headless: number != "" && number != "1" && number != "0"})
			indent, numbered = len(m[1]), number != ""
		}
		open = true
		last := &lists[len(lists)-1]
		last.items = append(last.items, inlineItems(m[4], number)...)
	}
	return lists
}

// complete gives a line to the last item, if that is only a number or a rank.
func (l list) complete(line string) bool {
	last := &l.items[len(l.items)-1]
	const longestRank = 64 // bytes
	if len(*last) > longestRank {
		return false
	}
	rank := plain(*last)
	if rank != "" && rankLabel().FindString(rank+":") != rank+":" {
		return false
	}
	*last = strings.TrimLeft(line, " \t-•")
	return true
}

// inlineItems splits "1. A 2. B 3. C", given what follows the first number.
func inlineItems(text, number string) []string {
	first := inlineItem().FindString(text)
	if number == "1" && strings.Contains(first, "2") && !numberedThing().MatchString(text) {
		return inlineItem().Split(text, -1)
	}
	return []string{text}
}

var numberedThing = lazy.Regexp(`(?i)(?:type|grade|stage) 2[.)]`)

// names returns the items without their labels and explanations.
func (l list) names() []string {
	var names []string
	for _, item := range l.items {
		names = append(names, itemName(item))
	}
	return names
}

// isDifferential tells a list of diagnoses from one of steps, findings or advice.
func (l list) isDifferential() bool {
	if stepIntro().MatchString(l.intro) && !sureIntro().MatchString(l.intro) {
		return false
	}
	names := l.names()
	if listIntro().MatchString(l.intro) {
		return isName(names[0])
	}
	return !slices.ContainsFunc(names, func(name string) bool { return !isName(name) })
}

// isName reports whether text reads as the name of something and not as a sentence.
func isName(text string) bool {
	const longest = 14 // words
	text, _, _ = strings.Cut(text, "(")
	return text != "" && wordCount(text) <= longest && !stepWords().MatchString(text)
}

// itemName cuts "Most likely: **Glioblastoma** (70%) - ring enhancement" to the name.
func itemName(item string) string {
	item = odds().ReplaceAllString(rankLabel().ReplaceAllString(plain(item), ""), "")
	depth, from := 0, 0
	for _, at := range gloss().FindAllStringIndex(item, -1) {
		depth += strings.Count(item[from:at[0]], "(") - strings.Count(item[from:at[0]], ")")
		from = at[0]
		if depth <= 0 && from > 0 {
			return plain(item[:from])
		}
	}
	return plain(item)
}

// tableNames returns the diagnosis column of the first Markdown table that has one.
func tableNames(text string) []string {
	var names []string
	column := -1
	for l := range strings.SplitSeq(text, "\n") {
		row, isRow := strings.CutPrefix(strings.TrimSpace(l), "|")
		cells := strings.Split(row, "|")
		switch {
		case !isRow && names != nil:
			return names
		case !isRow:
			column = -1
		case column < 0:
			column = slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(title(cell), "diagnos") })
		case column < len(cells) && title(cells[column]) != "":
			names = append(names, itemName(cells[column]))
		}
	}
	return names
}
