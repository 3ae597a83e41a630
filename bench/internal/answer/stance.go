package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

// This file tells the answer that a reply stands by from those that it only
// supposes, sets aside or takes back.

var (
	sentence  = lazy.Regexp(`(?s).*?(?:[.!?]\**\s|\n|$)`)
	condition = lazy.Regexp(`(?i)\b(?:if|unless|otherwise|suppose|supposing|hypothetically|wenn|falls)\b|^\W*(?:had|were|should|si|se) |如果|假如|假设|倘若|若|否则|もし|만약|[Ее]сли`)
	// These ask for no other case: "if I had to choose, B".
	noCondition = lazy.Regexp(`(?i)\b(?:even|as) if\b|\bif (?:(?:I|we|one)(?: a?m| are| were| was)? )?(?:ha(?:d|ve) to|must|forced|pressed|asked|to (?:pick|choose|guess))`)
	would       = lazy.Regexp(`(?i)\b(?:would|could|might)\b|'d\b`)
	clauseBreak = lazy.Regexp(`[,;(—]|\b(?:but|though|although|whereas|while)\b`)
)

// unconditional drops what a reply says of other cases than the one in hand:
// "If it restricted, the answer would be C".
func unconditional(text string) string {
	if !condition().MatchString(text) && !strings.Contains(text, "would") {
		return text
	}
	return sentence().ReplaceAllStringFunc(text, func(s string) string {
		conditions := condition().FindAllStringIndex(s, 2)
		if conditions == nil || noCondition().MatchString(s) {
			return s
		}
		cut, clause := conditions[0][0], 0
		for _, at := range clauseBreak().FindAllStringIndex(s[:cut], -1) {
			clause = at[0]
		}
		// "It would be C if ..." and "B if this, C if that" hang on what follows.
		if would().MatchString(s[clause:cut]) || len(conditions) > 1 {
			cut = clause
		}
		return strings.TrimRight(s[:cut], ",;( ") + "\n"
	})
}

// withoutSupposed takes the title from a heading that follows a line such as "If it restricted:".
func withoutSupposed(lines []line) []line {
	for i := 1; i < len(lines); i++ {
		above := strings.Trim(lines[i-1].text, "*# ")
		if strings.HasPrefix(above, "If ") && strings.HasSuffix(above, ":") && !noCondition().MatchString(above) {
			lines[i].title = ""
		}
	}
	return lines
}

var (
	otherCase = lazy.Regexp(`^\W*(?:In|With|Without|For|Under) `)
	thisCase  = lazy.Regexp(`^\W*\w+ (?:conclusion|summary|short|light|view|my|th(?:is|at|ese|e)|all|such)\b`)
)

// otherCaseAt returns the start of the sentence that holds text[at], if it may be about
// another patient ("In a child, the answer would be"), or else -1.
func otherCaseAt(text string, at int) int {
	start := strings.LastIndexAny(text[:at], ".!?\n") + 1
	if otherCase().MatchString(text[start:at]) && !thisCase().MatchString(text[start:at]) {
		return start
	}
	return -1
}

var aside = lazy.Regexp(`(?i)(?:\b(?:not|never|no \w+|nothing|less|least|whether \w+|what the|if \w+|alternat\w+|another|other|second|third|next|` +
	`wrong|incorrect|tempting|(?:might|may|could) (?:think|say|assume)|thought|assumed|initial|previous|earlier|original|exclude|eliminate|rule out)|n't)(?:[ -](?:the|most|best|likely|think|believe|that|possible)){0,3}(?: \w+)? $|[不别勿][应能可会]?$|(?:错误|排除)的?$`)

// setAside reports whether the words before text[at] disown what follows, as in
// "another diagnosis is" and "I do not think the answer is".
func setAside(text string, at int) bool {
	const reach = 48 // bytes
	before := text[max(0, at-reach):at]
	return aside().MatchString(before) && !strings.Contains(before, "no doubt")
}

const (
	revisedWords = `revised|corrected|updated|amended|modified|reconsidered|refined`
	answerWords  = `diagnos[ie]s|answer|differential|impression|conclusion|list|ranking|choice`
)

var (
	// A retraction voids what came before, whether or not another answer follows.
	retraction = `(?:I was wrong|I made a mistake|scratch that|I (?:retract|take that back)|I(?: have|'ve)? changed my mind|(?:wait|actually),? no[.,!]|no,? wait|correction\**:)`
	revision   = lazy.Regexp(`(?i)\b` + retraction + `|\b((?:` + revisedWords + `) (?:\w+ ){0,2}?(?:` + answerWords + `))\b|\bfinal (?:diagnosis|answer) is\b` +
		`|\b(?:(?:new|correct|actual|true) diagnosis|diagnosis (?:after|on) \w+|edit|update)\**:` +
		`|(?:^|[.!?\n])[\s*]*(?:(?:but|however|hmm+),? )?(?:wait|actually|after (?:further |closer )?(?:review|reconsider|re-?examin)\w*|(?:up)?on (?:second thoughts?|(?:further |closer )?(?:reflection|review|reconsideration|inspection)))\b` +
		`|\bI (?:\w+ )?(?:revise|change|correct|update) my\b`)
	retracting   = lazy.Regexp(`(?i)^[\s*]*(?:\w+,? )?` + retraction)
	revisedTitle = lazy.Regexp(`^(?:my |the )?(?:(new|correct|actual|true|` + revisedWords + `)|final) (.+)`)
)

// An afterthought is the rest of a reply, from a sign that the model thinks again.
type afterthought struct {
	text     string
	retracts bool // "Scratch that"
	headed   bool // "Revised diagnosis"
}

// afterthoughts returns the last few, the latest first. None lies inside JSON.
func afterthoughts(reply string) []afterthought {
	const most = 3
	if strings.Contains(reply, `":`) || strings.Contains(reply, `':`) {
		reply = reply[strings.LastIndexByte(reply, '}')+1:]
	}
	var all []afterthought
	for _, at := range slices.Backward(revision().FindAllStringSubmatchIndex(reply, -1)) {
		if len(all) < most {
			text := strings.TrimLeft(reply[at[0]:], ".!?\n ")
			all = append(all, afterthought{text: text, retracts: retracting().MatchString(text), headed: at[2] >= 0})
		}
	}
	return all
}

// unrevised returns "diagnosis" for the title "revised diagnosis".
func unrevised(heading string) (plain string, revised bool) {
	m := revisedTitle().FindStringSubmatch(heading)
	switch {
	case m == nil || slices.Contains(knownTitles, heading):
		return heading, false
	case slices.Contains([]string{"list", "ranking", "ranked list", "order"}, m[2]):
		return "differential", m[1] != ""
	case slices.Contains(knownTitles, m[2]):
		return m[2], m[1] != ""
	}
	return heading, false
}

var changedTo = lazy.Regexp(`(?i)(?:\bmy (?:\w+ )?(?:diagnosis|answer|choice) to|^correction:|^(?:` + retraction + `)\W*(?:it|this)(?: is|'s))\s+([^\n]+)`)

// leansTo is looser, and counts only if it names another disease than the earlier answer.
var leansTo = lazy.Regexp(`(?i)(?:^(?:edit|update|diagnosis \w+ \w+):|^[\w ]+, (?:it|this)(?: is|'s))\s+([^\n]+)`)

// revise returns the differential that a reply ends on, given the one that its
// layout declares. It has no rule if the reply leaves that in doubt.
func revise(d Differential, reply string) Differential {
	for _, later := range afterthoughts(reply) {
		names, rule := later.diagnoses()
		if len(names) == 0 && !stepMark().MatchString(later.text) {
			leaning := statedName(later.text, leansTo(), favours())
			if isAnotherDisease(leaning, d.Diagnoses[:min(1, len(d.Diagnoses))]) {
				names, rule = []string{leaning}, "sentence"
			}
		}
		switch {
		case len(names) == 0 && later.retracts && !declaredIn(later.text, d):
			return Differential{}
		case len(names) == 0:
			continue
		case sameStart(names[0], d.Diagnoses) && (len(names) == 1 || len(d.Diagnoses) > 1):
			return d
		case rule == "list" && d.Rule == "section" && !isAbout(later.text, d.Diagnoses):
			return Differential{} // the list may replace the diagnosis, or be its runners-up
		case len(names) > 1:
		case d.Rule == "list":
			names = append(names, d.Diagnoses...)
		case len(d.Diagnoses) > 0:
			names = append(names, d.Diagnoses[1:]...)
		}
		d.Diagnoses, d.Rule = names, rule
		return d
	}
	return d
}

// isAbout reports whether text names the first of the diagnoses.
func isAbout(text string, diagnoses []string) bool {
	return len(diagnoses) > 0 && strings.Contains(strings.ToLower(text), strings.ToLower(diagnoses[0]))
}

// diagnoses returns those that an afterthought declares. A loose remark declares none.
func (a afterthought) diagnoses() (names []string, rule string) {
	text := unfenced(a.text)
	lines := splitLines(text)
	names, rule = declared(lines, text)
	if rule != "" && (a.headed || isName(names[0])) {
		return names, rule
	}
	if rule != "" {
		return nil, ""
	}
	forms := []*regexp.Regexp{diagnosisIs(), labelled(), isDiagnosis(), changedTo()}
	if a.retracts {
		forms = append(forms, pointsTo())
	}
	name := statedName(text, forms...)
	switch {
	case stepMark().MatchString(text):
		return nil, ""
	case isName(name):
		return []string{name}, "sentence"
	case a.headed && lines[0].revised:
		return listedNames(lines), "list"
	case a.headed || a.retracts:
		return unheadedNames(text), "list"
	}
	return nil, ""
}

// declaredIn reports whether the answer was read from this part of the reply.
func declaredIn(text string, d Differential) bool {
	own := fromProse(text)
	return own.Rule == d.Rule && slices.Equal(own.Diagnoses, d.Diagnoses)
}
