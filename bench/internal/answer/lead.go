package answer

import (
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/internal/terms"
)

var (
	runnersUp = lazy.Regexp(`(?i)\b(?:other|alternatives?|less likely|also consider\w*)\b[^.]*:\W*$`)
	favours   = lazy.Regexp(`(?i)\b(?:most (?:consistent|compatible|in keeping) with|I (?:would )?(?:favou?r|suspect)|I (?:think|believe) (?:that )?(?:it|this)(?: is|'s)):?\s+([^\n]+)`)
)

// Of listTitles, these head a whole differential, and these only its lesser entries.
var (
	rankedTitles   = slices.DeleteFunc(slices.Clone(listTitles), headsRunnersUp)
	runnerUpTitles = slices.DeleteFunc(slices.Clone(listTitles), func(heading string) bool { return !headsRunnersUp(heading) })
)

func headsRunnersUp(heading string) bool { return runnersUp().MatchString(heading + ":") }

// withLead puts before a list the diagnosis that the prose above it gives, as in
// "I favour glioma. Other possibilities: ...". It returns nil for a list whose first
// entry is probably not the model's first choice.
func withLead(text string, ranked []string) []string {
	above, isBulleted := textAbove(text, ranked[0])
	if above == "" {
		return ranked
	}
	intro := above[strings.LastIndexByte(above, '\n')+1:]
	isSecondary := runnersUp().MatchString(intro) && !listsFirst().MatchString(intro) || slices.Contains(runnerUpTitles, title(intro))
	opening, _, _ := strings.Cut(above, "\n")
	leads := []string{statedName(above, favours())}
	if isFirstEntry(firstSentence(opening)) && (isSecondary || plain(opening) == itemName(opening)) && !strings.HasPrefix(opening, "#") {
		leads = append(leads, itemName(firstSentence(opening)))
	}
	if isSecondary {
		leads = append(leads, statedName(above, pointsTo()))
	}
	for _, lead := range leads {
		if isAnotherDisease(lead, ranked) || isSecondary && isName(lead) {
			return append([]string{lead}, ranked...)
		}
	}
	runsOn := isBulleted && !strings.HasSuffix(strings.TrimRight(intro, "* "), ":") && isAnotherDisease(intro, ranked)
	if isSecondary || runsOn {
		return nil
	}
	return ranked
}

var listsFirst = lazy.Regexp(`(?i)most (?:to least )?likely|\brank|\btop\b|\band (?:other|alternative)`)

// textAbove returns what precedes the list or the label that holds a name.
func textAbove(text, name string) (above string, isBulleted bool) {
	at := 0
	for l := range strings.SplitSeq(text, "\n") {
		m := listItem().FindStringSubmatch(l)
		label, rest, _ := strings.Cut(l, ":")
		switch {
		case m != nil && itemName(inlineItems(m[4], strings.Trim(m[3], "().:"))[0]) == name:
			return strings.TrimSpace(text[:at]), m[3] == ""
		case slices.Contains(listTitles, title(label)) && strings.Contains(rest, name):
			return strings.TrimSpace(text[:at+len(label)+1]), false
		}
		at += len(l) + 1
	}
	return "", false
}

// isAnotherDisease reports whether text names a known disease that is surely none of these.
func isAnotherDisease(text string, names []string) bool {
	const most = 10 // names to compare
	if text == "" || len(names) == 0 {
		return false
	}
	vocabulary := terms.Builtin()
	return vocabulary.NamesDisease(text) && !slices.ContainsFunc(names[:min(len(names), most)], func(name string) bool {
		match, _ := vocabulary.Match(name, text, nil)
		return match != terms.No
	})
}
