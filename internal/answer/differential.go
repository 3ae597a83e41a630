package answer

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Differential is what a reply says to a request for ranked diagnoses.
type Differential struct {
	Diagnoses          []string // most likely first
	Rationale          string
	Abstained, Refused bool   // set only if there are no diagnoses
	Rule               string // which rule fired; "" if the reply is unparsed
}

// ParseDifferential reads a reply by the first rule that fits: json, section,
// boxed, list, sentence, refusal, abstention or bare.
func ParseDifferential(reply string) Differential {
	reply = spoken(reply)
	d, found := fromJSON(reply)
	if !found {
		d = fromProse(reply)
	}
	d.Diagnoses = distinct(d.Diagnoses)
	if len(d.Diagnoses) > 0 && !declines(d.Diagnoses[0]) {
		return d
	}
	said := len(d.Diagnoses) > 0 || found
	d.Diagnoses = nil
	switch {
	case refusal.MatchString(reply):
		d.Refused, d.Rule = true, "refusal"
	case said || abstention.MatchString(reply):
		d.Abstained, d.Rule = true, "abstention"
	default:
		d.Rule = ""
	}
	return d
}

// distinct drops repeats and names with no letter, such as the prompt's "...".
func distinct(names []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, name := range names {
		if key := strings.ToLower(name); title(name) != "" && !seen[key] {
			kept, seen[key] = append(kept, name), true
		}
	}
	return kept
}

func fromJSON(reply string) (Differential, bool) {
	openers := "{"
	if strings.HasPrefix(unfenced(reply), "[") || strings.Contains(reply, "```json\n[") {
		openers = "{["
	}
	for _, found := range slices.Backward(jsonValues(reply, openers)) {
		d, ok := jsonDifferential(found.value)
		// An empty list abstains; the prompt's own ["..."] or a cut one says nothing.
		if ok && (len(distinct(d.Diagnoses)) > 0 || found.whole && len(d.Diagnoses) == 0) {
			d.Rule = "json"
			return d, true
		}
	}
	return Differential{}, false
}

func jsonDifferential(value any) (d Differential, found bool) {
	object, isObject := value.(map[string]any)
	if !isObject {
		d.Diagnoses = jsonNames(value)
		return d, len(d.Diagnoses) > 0
	}
	for _, titles := range [][]string{slices.Concat(answerTitles, conclusionTitles[1:2]), listTitles} {
		// "diagnoses" is the key that was asked for, so its order stands.
		if _, asked := member(object, "diagnoses"); asked && titles[0] != "diagnoses" {
			continue
		}
		if value, ok := member(object, titles...); ok {
			d.Diagnoses, found = append(d.Diagnoses, jsonNames(value)...), true
		}
	}
	if found {
		reason, _ := member(object, reasonTitles...)
		d.Rationale = scalar(reason)
		return d, true
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if inner, ok := object[key].(map[string]any); ok && !found {
			d, found = jsonDifferential(inner)
		}
	}
	return d, found
}

// jsonNames reads a name, an array of names, or objects that hold names.
func jsonNames(value any) []string {
	var names []string
	switch value := value.(type) {
	case string:
		if lists := findLists(value); len(lists) > 0 {
			return lists[0].names()
		}
		return []string{plain(value)}
	case []any:
		for _, item := range slices.SortedStableFunc(slices.Values(value), byRank) {
			names = append(names, jsonNames(item)...)
		}
	case map[string]any:
		if name, ok := member(value, "diagnosis", "name", "diagnosis name", "disease", "condition", "label", "dx", "diagnoses"); ok {
			return jsonNames(name)
		}
		for rank := 1; value[fmt.Sprint(rank)] != nil; rank++ {
			names = append(names, jsonNames(value[fmt.Sprint(rank)])...)
		}
	}
	return names
}

func byRank(a, b any) int {
	rank := func(item any) string {
		object, _ := item.(map[string]any)
		return fmt.Sprintf("%4s", scalar(object["rank"]))
	}
	return cmp.Compare(rank(a), rank(b))
}

// scalar gives a JSON value as text, an array one item to a line.
func scalar(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []any:
		var lines []string
		for _, item := range value {
			lines = append(lines, scalar(item))
		}
		return strings.Join(lines, "\n")
	}
	return strings.TrimSpace(fmt.Sprint(value))
}

var (
	diagnosisIs = regexp.MustCompile(`(?i)\b(?:diagnosis|answer|best guess|impression)(?: here| for this \w+| in this \w+)? (?:is|would be|appears to be|remains)(?: most likely| likely| probably)?:?\s+([^\n]+)`)
	pointsTo    = regexp.MustCompile(`(?i)\b(?:(?:consistent|compatible|in keeping) with|(?:suggestive|diagnostic|characteristic|typical) of|(?:likely|probably) (?:represents?|has|is)|(?:is|are) most likely|(?:findings|features|appearances?) (?:\w+ )?(?:suggests?|favou?rs?|indicates?)|looks like|I (?:would )?(?:favou?r|suspect)):?\s+([^\n]+)`)
	isDiagnosis = regexp.MustCompile(`(?i)(?:^|[.,\n])\s*([^.,\n]+?) is the (?:most likely|most probable|leading|likeliest) diagnosis`)
	sentenceEnd = regexp.MustCompile(`[^A-Z][.!?]\**\s+[A-Z*]`)
	article     = regexp.MustCompile(`^(?:an?|the) `)
	notAName    = regexp.MustCompile(`(?i)^(?:not|based|supported|confirmed|made|needed|required|important|essential|crucial|difficult|challenging|broad|to|that|as follows|best|only|usually|often)\b`)
)

func fromProse(reply string) Differential {
	lines := splitLines(reply)
	text := unfenced(reply)
	d := Differential{Rationale: text}
	if reason, _ := section(lines, reasonTitles); reason != "" {
		d.Rationale = reason
	}
	ranked := rankedNames(lines, text)
	if d.Diagnoses, d.Rule = declared(lines, text); d.Rule != "" {
		if len(d.Diagnoses) == 1 && sameStart(d.Diagnoses[0], ranked) {
			ranked = ranked[1:]
		}
		if body, _ := section(lines, listTitles); body != "" {
			d.Diagnoses = append(d.Diagnoses, ranked...)
		}
		return d
	}
	stated := statedName(text, diagnosisIs, isDiagnosis)
	switch {
	case len(ranked) > 0 && (stated == "" || sameStart(stated, ranked)):
		d.Diagnoses, d.Rule = ranked, "list"
	case stated != "":
		d.Diagnoses, d.Rule = append([]string{stated}, ranked...), "sentence"
	default:
		if name := statedName(text, pointsTo); name != "" {
			d.Diagnoses, d.Rule = []string{name}, "sentence"
		} else if name := bareName(text); name != "" {
			d.Diagnoses, d.Rule = []string{name}, "bare"
		}
	}
	return d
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
	if inside, ok := boxed(text); ok {
		return []string{plain(inside)}, "boxed"
	}
	if body, _ := section(lines, conclusionTitles); plain(body) != "" {
		return bodyNames(body), "section"
	}
	return nil, ""
}

// bodyNames reads an answer section: a list, or else its first paragraph.
func bodyNames(body string) []string {
	if inside, ok := boxed(body); ok {
		return []string{plain(inside)}
	}
	first, rest, _ := strings.Cut(body, "\n")
	introduces := strings.HasSuffix(strings.TrimRight(first, "* "), ":")
	if lists := findLists(body); len(lists) > 0 && (listItem.MatchString(first) || introduces && listIntro.MatchString(first) && lists[0].intro == first && statedName(first, diagnosisIs) == "") {
		return lists[0].names()
	}
	if introduces {
		next, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		first += " " + strings.TrimLeft(next, "-• ")
	}
	if name := statedName(first, diagnosisIs); name != "" && !isName(firstSentence(first)) {
		return []string{name}
	}
	return []string{rankLabel.ReplaceAllString(plain(first), "")}
}

// rankedNames returns the differential that a reply lists, if it lists one.
func rankedNames(lines []line, text string) []string {
	if body, _ := section(lines, listTitles); body != "" {
		if lists := findLists(body); len(lists) > 0 && isName(lists[0].names()[0]) {
			return lists[0].names()
		}
		if first, _, _ := strings.Cut(body, "\n"); !strings.Contains(first, "|") {
			if names := commaNames(first); names != nil {
				return names
			}
		}
	}
	for _, l := range findLists(text) {
		if l.isDifferential() {
			return l.names()
		}
	}
	return tableNames(text)
}

var commaItem = regexp.MustCompile(`(?:\([^()]*\)|[^,;()])+`)

// commaNames reads "A, B (x, y) and C" under a heading that promises several.
func commaNames(text string) []string {
	items := commaItem.FindAllString(text, -1)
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
func statedName(text string, forms ...*regexp.Regexp) string {
	text = emphasis.Replace(text)
	for _, form := range forms {
		for _, at := range slices.Backward(form.FindAllStringSubmatchIndex(text, -1)) {
			name := article.ReplaceAllString(itemName(firstSentence(text[at[2]:at[3]])), "")
			denied := denial.MatchString(text[max(0, at[0]-24):at[0]])
			if name != "" && !denied && !notAName.MatchString(name) && !listItem.MatchString(name+". ") {
				return name
			}
		}
	}
	return ""
}

var denial = regexp.MustCompile(`(?i)\b(?:not|no \w+|nothing|less|whether \w+|what the|if \w+)(?: \w+)? $`)

func firstSentence(text string) string {
	if at := sentenceEnd.FindStringIndex(text); at != nil {
		return text[:at[0]+strings.IndexAny(text[at[0]+1:], ".!?")+1]
	}
	return text
}

// bareName reads a reply that is a name, alone or before its reasons, or one
// short sentence.
func bareName(text string) string {
	const longestSentence = 30 // words
	if strings.ContainsAny(text, "{}") || stepMark.MatchString(text) || listItem.MatchString(text) {
		return ""
	}
	first, _, _ := strings.Cut(text, "\n")
	name := itemName(firstSentence(first))
	if slices.Contains(knownTitles, title(name)) || pleasantry.MatchString(name) || strings.HasSuffix(name, "?") {
		return ""
	}
	alone := plain(text) == plain(firstSentence(first))
	if isName(name) && (alone || !strings.HasPrefix(first, "#")) {
		return name
	}
	if alone && wordCount(text) <= longestSentence && !abstention.MatchString(text) {
		return plain(text)
	}
	return ""
}

var pleasantry = regexp.MustCompile(`(?i)^(?:ok(?:ay)?|sure|certainly|of course|alright|hello|hi|hmm+|well|thanks?|sorry|unfortunately|let|here|please|based on|as an|i)\b`)
