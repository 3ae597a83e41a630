package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var (
	diagnosisIs = lazy.Regexp(`(?i)\b(?:diagnosis|answer|best guess|impression)(?: here| for this \w+| in this \w+)? (?:is|would be|appears to be|remains)(?: most likely| likely| probably)?:?\s+([^\n]+)`)
	pointsTo    = lazy.Regexp(`(?i)\b(?:(?:consistent|compatible|in keeping) with|(?:suggestive|diagnostic|characteristic|typical) of|(?:likely|probably) (?:represents?|has|is)|(?:is|are) most likely|(?:findings|features|appearances?) (?:\w+ )?(?:suggests?|favou?rs?|indicates?)|looks like|I (?:would )?(?:favou?r|suspect)|I (?:think|believe) (?:that )?(?:it|this)(?: is|'s)):?\s+([^\n]+)`)
	isDiagnosis = lazy.Regexp(`(?i)(?:^|[.,\n])\s*([^.,\n]+?) is (?:the (?:most likely|most probable|leading|likeliest) diagnosis|most likely(?:\.|$))`)
	labelled    = lazy.Regexp(`(?i)(?:[.:] |\bfinal )diagnosis: +([^\n]+)`)
	sentenceEnd = lazy.Regexp(`[^A-Z][.!?]\**\s+[A-Z*]`)
	article     = lazy.Regexp(`^(?:an?|the) `)
	notAName    = lazy.Regexp(`(?i)^(?:here$|this$|not|based|supported|confirmed|made|established|determined|dependent|pending|unchanged|the same|same|needed|required|important|essential|crucial|difficult|challenging|broad|to|that|as follows|best|only|usually|often)\b`)
)

func fromProse(reply string) Differential {
	lines := withoutSupposed(splitLines(reply))
	text := unfenced(reply)
	d := Differential{Rationale: text}
	reason, _ := section(lines, reasonTitles)
	if reason != "" {
		d.Rationale = reason
	}
	d.Diagnoses, d.Rule = declared(lines, text)
	if d.Rule != "" {
		ranked := listedNames(lines)
		if ranked == nil && d.Rule == "boxed" {
			ranked = unheadedNames(text)
		}
		if len(d.Diagnoses) == 1 && sameStart(d.Diagnoses[0], ranked) {
			ranked = ranked[1:]
		}
		d.Diagnoses = append(d.Diagnoses, ranked...)
		return d
	}
	ranked := namesUnder(lines, rankedTitles)
	if ranked == nil {
		ranked = unheadedNames(text)
	}
	ranked = append(ranked, namesUnder(lines, runnerUpTitles)...)
	stated := statedName(text, diagnosisIs(), labelled(), isDiagnosis())
	headless := headlessList(text, ranked)
	switch {
	case headless != nil && stated == "":
		// A template may have written the "1." itself. Otherwise the first entry is lost.
		first := itemName(headless.intro)
		if strings.HasPrefix(text, headless.intro) && isFirstEntry(headless.intro) {
			d.Diagnoses, d.Rule = append([]string{first}, ranked...), "list"
		}
	case len(ranked) > 0 && stated == "":
		d.Diagnoses, d.Rule = withLead(text, ranked), "list"
	case sameStart(stated, ranked):
		d.Diagnoses, d.Rule = ranked, "list"
	case stated != "":
		d.Diagnoses, d.Rule = append([]string{stated}, ranked...), "sentence"
	case stepMark().MatchString(text):
		// Steps that reach no conclusion: each is "consistent with" something.
	default:
		name := statedName(text, pointsTo())
		if name != "" {
			d.Diagnoses, d.Rule = []string{name}, "sentence"
		} else if name := bareName(text); name != "" {
			d.Diagnoses, d.Rule = []string{name}, "bare"
		}
	}
	return d
}

// headlessList returns the list that the names came from, if it lacks its first entry.
func headlessList(text string, names []string) *list {
	for _, l := range findLists(text) {
		if l.headless && len(names) > 0 && itemName(l.items[0]) == names[0] {
			return &l
		}
	}
	return nil
}

var introWords = lazy.Regexp(`(?i)\b(?:list|rank\w*|top|order|follow\w*|below|options|others?|also|my)\b|[:<>]\W*$`)

// isFirstEntry reports whether the line before a "2." is a diagnosis, and no introduction.
func isFirstEntry(line string) bool {
	name := itemName(line)
	return isName(name) && !pleasantry().MatchString(name) && !listIntro().MatchString(name) &&
		!introWords().MatchString(rankLabel().ReplaceAllString(line, "")) && !slices.Contains(knownTitles, title(name))
}

// sameStart reports whether a ranked list opens with the name.
func sameStart(name string, ranked []string) bool {
	return len(ranked) > 0 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(ranked[0]))
}

// declared returns the diagnoses that a reply marks as its answer.
func declared(lines []line, text string) (names []string, rule string) {
	if inside, ok := tagged(text); ok {
		return bodyNames(inside), "section"
	}
	if body, _ := section(lines, answerTitles); plain(body) != "" {
		return bodyNames(body), "section"
	}
	if name, ok := boxedName(unconditional(text)); ok {
		return []string{name}, "boxed"
	}
	if body, _ := section(lines, conclusionTitles); plain(body) != "" {
		names = bodyNames(body)
		if isName(names[0]) || !remarksOn(body, unheadedNames(text)) {
			return names, "section"
		}
	}
	return nil, ""
}

// remarksOn reports whether a conclusion follows a differential and picks nothing from it.
func remarksOn(conclusion string, ranked []string) bool {
	conclusion = strings.ToLower(conclusion)
	return ranked != nil && !diagnosisIs().MatchString(conclusion) &&
		!slices.ContainsFunc(ranked, func(name string) bool { return strings.Contains(conclusion, strings.ToLower(name)) })
}

// bodyNames reads an answer section: a list, or else its first paragraph.
func bodyNames(body string) []string {
	body = strings.TrimSpace(body)
	if name, ok := boxedName(body); ok && !listItem().MatchString(body) {
		return []string{name}
	}
	first, rest, _ := strings.Cut(body, "\n")
	introduces := strings.HasSuffix(strings.TrimRight(first, "* "), ":")
	lists := findLists(body)
	announces := introduces && listIntro().MatchString(first) || pleasantry().MatchString(first)
	if len(lists) > 0 && (listItem().MatchString(first) || announces && strings.TrimSpace(lists[0].intro) == strings.TrimSpace(first) && statedName(first, diagnosisIs()) == "") {
		if lists[0].headless {
			return []string{""}
		}
		return lists[0].names()
	}
	if introduces {
		next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		first += " " + strings.TrimLeft(next, "-• ")
	}
	name := statedName(first, diagnosisIs())
	if name != "" && !isName(firstSentence(first)) {
		return []string{name}
	}
	names := []string{rankLabel().ReplaceAllString(plain(first), "")}
	if len(lists) > 0 && lists[0].headless && lists[0].intro == first && lists[0].isDifferential() {
		names = append(names, lists[0].names()...)
	}
	return names
}

// listedNames returns the diagnoses under a heading such as "Differential".
func listedNames(lines []line) []string {
	return append(namesUnder(lines, rankedTitles), namesUnder(lines, runnerUpTitles)...)
}

func namesUnder(lines []line, titles []string) []string {
	body, _ := section(lines, titles)
	lists := findLists(body)
	if len(lists) > 0 && lists[0].headless && strings.HasPrefix(body, lists[0].intro) && isFirstEntry(lists[0].intro) {
		return append([]string{itemName(lists[0].intro)}, lists[0].names()...)
	}
	if len(lists) > 0 && isName(lists[0].names()[0]) {
		return lists[0].names()
	}
	first, _, _ := strings.Cut(body, "\n")
	if !strings.Contains(first, "|") {
		return commaNames(first)
	}
	return tableNames(body)
}

// unheadedNames returns the first list or table that reads as a differential.
func unheadedNames(text string) []string {
	for _, l := range findLists(text) {
		if l.isDifferential() {
			return l.names()
		}
	}
	if names := tableNames(text); names != nil {
		return names
	}
	return lineNames(text)
}

// lineNames reads a reply that is a few names, one to a line.
func lineNames(text string) []string {
	const most = 10
	names := strings.SplitN(text, "\n", most+1)
	for i, l := range names {
		names[i] = plain(l)
		if !isName(names[i]) || strings.ContainsAny(l, ":#.") || listItem().MatchString(l) || i == most {
			return nil
		}
	}
	if pleasantry().MatchString(names[0]) {
		names = names[1:]
	}
	if len(names) <= 1 {
		return nil
	}
	return names
}

var commaItem = lazy.Regexp(`(?:\([^()]*\)|[^,;()])+`)

// commaNames reads "A, B (x, y) and C" under a heading that promises several.
func commaNames(text string) []string {
	items := commaItem().FindAllString(text, -1)
	if strings.Contains(text, ";") {
		items = strings.Split(text, ";")
	}
	for i, item := range items {
		items[i] = strings.TrimPrefix(strings.TrimPrefix(itemName(item), "and "), "or ")
		if !isName(items[i]) {
			return nil
		}
	}
	return items
}

// statedName returns the name given by the last sentence of the first form found.
// What the diagnosis "would be" counts only if nothing says what it is.
func statedName(text string, forms ...*regexp.Regexp) (tentative string) {
	text = unconditional(emphasis.Replace(text))
	for _, form := range forms {
		for _, at := range slices.Backward(sentencesOf(form, text)) {
			name := article().ReplaceAllString(itemName(text[at[2]:at[3]]), "")
			switch {
			case name == "" || setAside(text, at[0]) || notAName().MatchString(name) || listItem().MatchString(name+". "):
			case !strings.Contains(text[at[0]:at[2]], "would be"):
				return name
			case tentative == "":
				tentative = name
			}
		}
	}
	return tentative
}

// sentencesOf returns the matches of a form, each cut at the end of its sentence.
func sentencesOf(form *regexp.Regexp, text string) [][]int {
	const most = 8 // on one line; keeps the search linear
	var all [][]int
	for _, at := range form.FindAllStringSubmatchIndex(text, -1) {
		lineEnd := at[3]
		for n := 0; at != nil && n < most; n++ {
			end := at[2] + len(firstSentence(text[at[2]:at[3]]))
			all = append(all, []int{at[0], end, at[2], end})
			at = form.FindStringSubmatchIndex(text[end:lineEnd])
			for i := range at {
				at[i] += end
			}
		}
	}
	return all
}

func firstSentence(text string) string {
	at := sentenceEnd().FindStringIndex(text)
	if at != nil {
		return text[:at[0]+strings.IndexAny(text[at[0]+1:], ".!?")+1]
	}
	return text
}

// bareName reads a reply that is a name, alone or before its reasons, or one
// short sentence.
func bareName(text string) string {
	const longestSentence = 30 // words
	if listItem().MatchString(text) {
		_, text, _ = strings.Cut(text[max(0, strings.LastIndex(text, "\n\n")):], "\n\n") // what follows the steps
	}
	if strings.ContainsAny(text, "{}") || listItem().MatchString(text) {
		return ""
	}
	first, _, _ := strings.Cut(text, "\n")
	name := itemName(firstSentence(first))
	if slices.Contains(knownTitles, title(name)) || pleasantry().MatchString(name) || strings.HasSuffix(name, "?") {
		return ""
	}
	alone := plain(text) == plain(firstSentence(first))
	if isName(name) && (alone || !strings.HasPrefix(first, "#")) {
		return name
	}
	if alone && wordCount(text) <= longestSentence && !abstention().MatchString(text) {
		return plain(text)
	}
	return ""
}

var pleasantry = lazy.Regexp(`(?i)^(?:ok(?:ay)?|sure|certainly|of course|alright|hello|hi|hmm+|well|thanks?|sorry|unfortunately|let|here|please|based on|as an|i)\b`)
