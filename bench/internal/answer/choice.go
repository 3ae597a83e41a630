package answer

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/scanbench/scanbench/internal/lazy"
)

// declarations are the ways to introduce the chosen option.
var declarations = []string{
	`\b(?:answer|(?:correct|best|right|final|my|likely|appropriate|selected|` + revisedWords + `) (?:choice|option|diagnosis|letter))(?: here| to (?:this|the) question)?` +
		`(?: is| would be| should be| must be| remains|\s*[:=]| [-–—] )(?: therefore| thus| clearly| most likely| likely| probably)?`,
	`\bI(?: would| will|'d|'ll)? (?:choose|select|pick|go with)`,
	`\bmy (?:answer|choice) to`,
	`<answer>|\[answer\]`,
	`(?:答案|正确选项|最佳选项|正確選項|答え|正解|解答|回答)\]?】?\s*(?:应该|应当|应|應)?(?:是|为|為|は|选|選)?|答:|[选選][择擇]?`, // Chinese, Japanese
	`(?:정답|답변|답)[은는]?`, // Korean
	`(?:opción|respuesta|resposta|risposta|réponse|antwort|antwoord|jawaban(?:nya)?|cevap|odpowiedź|đáp án|ответ|الإجابة|उत्तर)` +
		`(?: (?:correcta|correta|corretta|correcte|finale?|yang benar|đúng|الصحيحة))?(?: (?:es|é|è|est|ist|lautet|is|adalah|to|là|هي|[-–—])\s|\s*:)\s*(?:(?:la|el|die|a letra|a opção) )?`,
}

var (
	choiceIs     = lazy.Regexp(`(?i)(?:` + strings.Join(declarations, "|") + `)[:\s]*`)
	isChoice     = lazy.Regexp(`\b([A-Z])\)?(?: \([^()\n]*\))?(?: (?:is (?:the )?(?:correct|right|best|answer|most likely)|fits best|best fits)\b| ?(?:选?项)?是?正确)`)
	closingLabel = lazy.Regexp(`(?:(?:\w\w|\W)[,:]|\n|\bis|\bit's|\b[Oo]ption)\s*\(?([A-Z])\)?\.?$`)
	withOther    = lazy.Regexp(`^[^.\n]* [A-Z]\)? (?:with|without|in an?|for an?) `)
	latexWords   = lazy.Regexp(`\\text(?:bf)?\{([^{}]*)\}`)
	wideMarks    = strings.NewReplacer("。", ". ", "、", ", ", "【", "[", "】", "]", "「", "(", "」", ")", "’", "'")
)

// Choice returns the option that a reply declares, and the rule that found it:
// boxed, json, declared, letter or text. It accepts only the labels on offer, and
// returns "" for a reply that declares none, or several at once.
func Choice(reply string, options map[string]string) (letter, rule string) {
	reply, _ = cutWorking(Spoken(reply))
	for _, later := range afterthoughts(reply) {
		text := choiceText(later.text)
		said, found := lastDeclared(unconditional(text), options)
		if found {
			return ruled(said.letter, said.rule)
		}
		if later.retracts {
			return undeclaredChoice(unconditional(text), options)
		}
	}
	var object map[string]any
	if Object(reply, &object) {
		if value, ok := member(object, "final answer", "answer", "choice", "option", "letter"); ok {
			return ruled(option(choiceText(scalar(value)), options), "json")
		}
	}
	if letter := optionByText(reply, options); letter != "" && boxes(reply) == nil {
		return letter, "text"
	}
	text := choiceText(reply)
	firm := unconditional(text)
	said, found := lastDeclared(firm, options)
	if found {
		said = weighOtherCase(said, firm, options)
		return ruled(said.letter, said.rule)
	}
	letter, rule = undeclaredChoice(firm, options)
	// "If we go by the rim, the answer is B" stands where nothing else is said.
	all := declaredChoices(text, options)
	if letter == "" && len(all) == 1 && len(condition().FindAllString(text, 2)) == 1 && !would().MatchString(text) {
		return ruled(all[0].letter, all[0].rule)
	}
	return letter, rule
}

// choiceText drops emphasis, and folds full-width letters and marks.
func choiceText(reply string) string {
	reply = latexWords().ReplaceAllString(reply, "$1")
	return strings.TrimSpace(wideMarks.Replace(norm.NFKC.String(emphasis.Replace(unfenced(reply)))))
}

// A declaration is one place where a reply gives its choice.
type declaration struct {
	at           int
	letter, rule string // no letter if it gives several, or one that is not on offer
	tentative    bool   // "would be"
}

// declaredChoices returns the declarations in order.
func declaredChoices(text string, options map[string]string) []declaration {
	const enough = 1 << 9 // bytes; keeps the search linear
	const most = 256      // cues, counted from the end
	var all []declaration
	add := func(d declaration, said string) {
		said = said[:min(len(said), enough)]
		d.letter = option(said, options)
		if d.letter != "" || isMuddled(said, options) {
			all = append(all, d)
		}
	}
	cues := choiceIs().FindAllStringIndex(text, -1)
	for _, at := range cues[max(0, len(cues)-most):] {
		if !setAside(text, at[0]) {
			add(declaration{at: at[0], rule: "declared", tentative: would().MatchString(text[at[0]:at[1]])}, text[at[1]:])
		}
	}
	for _, b := range boxes(text) {
		if !strings.ContainsAny(b.inside, "=≈") || optionByText(b.inside, options) != "" {
			add(declaration{at: b.at, rule: "boxed"}, b.inside)
		}
	}
	slices.SortFunc(all, func(a, b declaration) int { return a.at - b.at })
	return all
}

// lastDeclared returns the last firm declaration, or else the last tentative one.
func lastDeclared(text string, options map[string]string) (last declaration, found bool) {
	for _, d := range declaredChoices(text, options) {
		if !found || !d.tentative || last.tentative {
			last, found = d, true
		}
	}
	return last, found
}

// weighOtherCase returns the choice that stands when the last one, said, may be about
// another patient. If that one is firm and differs from an earlier one, neither stands.
func weighOtherCase(said declaration, text string, options map[string]string) declaration {
	start := otherCaseAt(text, said.at)
	if start < 0 && said.tentative && withOther().MatchString(text[said.at:]) {
		start = said.at
	}
	if start < 0 {
		return said
	}
	earlier, found := lastDeclared(text[:start], options)
	if !found {
		earlier.letter, earlier.rule = undeclaredChoice(text[:start], options)
	}
	switch {
	case earlier.letter == "" || earlier.letter == said.letter:
		return said
	case said.tentative:
		return earlier
	}
	return declaration{}
}

// undeclaredChoice reads a reply that gives its option under a heading, or bare.
func undeclaredChoice(text string, options map[string]string) (letter, rule string) {
	text = strings.TrimSpace(text)
	for _, titles := range [][]string{answerTitles, conclusionTitles} {
		body, _ := section(splitLines(text), titles)
		if letter := option(body, options); letter != "" {
			return letter, "declared"
		}
	}
	for _, m := range isChoice().FindAllStringSubmatchIndex(text, -1) {
		praised := offered(text[m[2]:m[3]], options)
		if praised == "" || setAside(text, m[0]) {
			continue
		}
		if letter != "" && letter != praised || pairedBefore().MatchString(text[max(0, m[0]-len(" and (")):m[0]]) {
			return "", ""
		}
		letter = praised
	}
	if letter != "" {
		return letter, "declared"
	}
	opening := option(text, options)
	m := closingLabel().FindStringSubmatchIndex(text)
	if m != nil && !setAside(text, m[0]) && !setAside(text, m[2]) && (opening == "" || text[m[0]] == '\n') {
		return ruled(offered(text[m[2]:m[3]], options), "letter")
	}
	// A reply that walks through the options line by line has chosen none.
	for _, l := range strings.Split(text, "\n")[1:] {
		other := option(l, options)
		if other != "" && other != opening {
			return "", ""
		}
	}
	return ruled(opening, "letter")
}

var pairedBefore = lazy.Regexp(`\b(?:n?or|and) \(?$`)

func ruled(letter, rule string) (string, string) {
	if letter == "" {
		return "", ""
	}
	return letter, rule
}
