package terms

import (
	"fmt"
	"slices"
	"strings"
)

// shortfall says why the answer earns no Yes, or returns "".
func (c comparison) shortfall() string {
	if c.sameGene() {
		return ""
	}
	claimed := c.claimed()
	if why := c.missing(claimed); why != "" {
		if len(claimed.clauses) < len(c.answer.clauses) && c.missing(c.answer) == "" {
			return "the answer offers alternatives"
		}
		return why
	}
	rival := c.rival()
	if rival != "" {
		return "the answer also names " + rival
	}
	if _, why := c.conflict(); why != "" {
		return why
	}
	if why := c.severityClash(); why != "" {
		return why
	}
	return c.replaced()
}

// claimed returns the answer without its alternatives, unless they all agree
// with the gold, as in "glioblastoma or GBM".
func (c comparison) claimed() statement {
	wanted, words := c.gold.diseases(extra), c.gold.words(extra)
	// A choice of side or site is no hedge where the gold gives none.
	matters := func(t token) bool {
		return t.class.telling() || t.class == generic || t.class != soft && slices.ContainsFunc(words, ofClass(t.class))
	}
	strays := func(cl clause) bool {
		return cl.option && cl.asserted() &&
			(slices.ContainsFunc(cl.hits, func(h hit) bool { return !c.withinAny(h.id, wanted) }) ||
				len(cl.hits) == 0 && slices.ContainsFunc(cl.words, func(t token) bool { return matters(t) && !has(words, t.word) }))
	}
	claimed := c.answer
	if slices.ContainsFunc(claimed.clauses, strays) {
		claimed.clauses = slices.DeleteFunc(slices.Clone(claimed.clauses), func(cl clause) bool { return cl.option })
	}
	return claimed
}

// missing says what part of the gold the answer lacks, or returns "".
func (c comparison) missing(answer statement) string {
	named, words := answer.diseases(extra), answer.words(extra)
	if len(words) == 1 && slices.Contains(c.gold.defined, words[0].word) {
		return ""
	}
	essentials, causes := c.essentials()
	if !slices.ContainsFunc(essentials, func(cl clause) bool { return c.lacks(cl, nil, nil) != "" }) {
		return c.missingWords(answer)
	}
	// Of a gold's own alternatives, one is enough.
	optionMet := slices.ContainsFunc(essentials, func(cl clause) bool {
		return cl.option && cl.isDiagnosis(c.Vocabulary) && c.lacks(cl, named, words) == ""
	})
	for _, cl := range essentials {
		why := c.lacks(cl, named, words)
		if why != "" && (!cl.option || !optionMet) {
			return why
		}
	}
	if answer.givesCause() && len(causes) > 0 && !slices.ContainsFunc(causes, func(t token) bool { return t.class.telling() && has(c.answer.words(extra), t.word) }) {
		return "the answer gives another cause"
	}
	return ""
}

// missingWords is missing for a gold that names no disease: "left", "no oedema".
func (c comparison) missingWords(answer statement) string {
	if len(c.gold.clauses) == 0 {
		return "the gold names nothing that can be compared"
	}
	for _, g := range c.gold.clauses {
		for _, t := range g.words {
			if !slices.ContainsFunc(answer.clauses, func(a clause) bool { return a.asserted() == g.asserted() && has(a.words, t.word) }) {
				return fmt.Sprintf("the answer lacks %q", t.word)
			}
		}
	}
	return ""
}

// lacks says what an answer's diseases and words miss of one gold clause.
func (c comparison) lacks(cl clause, named []id, words []token) string {
	for _, h := range cl.hits {
		if slices.ContainsFunc(named, func(a id) bool { return c.within(a, h.id) }) || c.spelledOut(h, cl, named, words) ||
			c.incidentalHit(h, cl) || c.identified(h, cl, named, words) {
			continue
		}
		for _, a := range c.narrowest(named) {
			if c.within(h.id, a) {
				return c.label(a) + " is broader than " + c.label(h.id)
			}
		}
		return "the answer does not name " + c.label(h.id)
	}
	lacking := slices.DeleteFunc(cl.rest(), func(t token) bool {
		return !c.needed(t, cl) || has(words, t.word) || c.abbreviates(t, cl, words) || joins(cl.words, t.word, words) ||
			c.implied(t, cl, named, words)
	})
	if len(lacking) > 1 || len(lacking) == 1 && !c.mayOmit(lacking[0], cl, words) {
		return fmt.Sprintf("the answer lacks %q", lacking[0].word)
	}
	if len(cl.hits) == 0 && tellingWords(cl.words) == 1 && slices.ContainsFunc(cl.words, isGeneric) && !slices.ContainsFunc(words, isGeneric) {
		i := slices.IndexFunc(cl.words, func(t token) bool { return t.class == plain && isAdjective(t) })
		if i >= 0 {
			return fmt.Sprintf("the two share only %q", cl.words[i].word)
		}
	}
	if len(cl.hits) == 0 && len(cl.words) == 1 && slices.ContainsFunc(named, func(a id) bool { return has(c.concepts[a].words, cl.words[0].word) }) {
		return fmt.Sprintf("%q is only a part of the answer's name", cl.words[0].word)
	}
	return ""
}

// identified reports whether the answer has all that tells the gold from the rest of
// its family, and only words the family more loosely: an infection for a sepsis.
func (c comparison) identified(h hit, cl clause, named []id, words []token) bool {
	own := slices.DeleteFunc(cl.rest(), func(t token) bool { return !t.class.telling() || t.detail })
	return c.concepts[h.id].vague && !c.isTumour(cl) && len(own) >= 2 && c.relatedToAny(h.id, named) &&
		!slices.ContainsFunc(own, func(t token) bool { return !has(words, t.word) })
}

// implied reports whether the answer says in another way what a word of the gold does.
func (c comparison) implied(t token, cl clause, named []id, words []token) bool {
	// "Drug-induced" stands for any one drug, where the disease has a name.
	if isDrug(t) && slices.ContainsFunc(words, func(w token) bool { return w.agent && isTreatment(w) }) {
		return len(cl.hits) > 0 || slices.ContainsFunc(cl.words, endsLikeDisease)
	}
	if !endsLikeDisease(t) {
		return false
	}
	// A disease's family is no news: Goodpasture syndrome is a nephritis.
	inFamily := func(a id) bool {
		return slices.ContainsFunc(c.concepts[a].words, func(w token) bool { return strings.HasSuffix(w.word, t.word) })
	}
	if cl.isSpecific(c.Vocabulary) || tellingWords(cl.words) >= 3 {
		stem := organStem(t.word)
		return slices.ContainsFunc(named, func(a id) bool { return c.anyAbove(a, inFamily) }) ||
			stem != "" && slices.ContainsFunc(words, func(w token) bool { return organStem(w.word) == stem })
	}
	return false
}

// organStem returns "nephr" for nephritis, nephrosis and nephropathy, which a long
// name uses alike.
func organStem(word string) string {
	for _, ending := range []string{"itis", "osis", "opathy"} {
		if stem, ok := strings.CutSuffix(word, ending); ok {
			return stem
		}
	}
	return ""
}

// mayOmit reports whether a description is so well matched that one modifier of it
// may be missing. Beside a known name, a modifier marks a subtype and may not.
func (c comparison) mayOmit(lost token, cl clause, words []token) bool {
	const enough = 3 // words in common
	shared := slices.DeleteFunc(slices.Clone(cl.words), func(t token) bool {
		return !t.class.telling() && !t.class.isSite() || !has(words, t.word)
	})
	isHead := soundsLikeDisease(lost) || lost == cl.words[len(cl.words)-1]
	return len(shared) >= enough && lost.class == plain && !isHead && !cl.isSpecific(c.Vocabulary)
}

// abbreviates reports whether the answer uses the abbreviation that the gold defines
// for t. If it defines that too, the two long forms must have a word in common.
func (c comparison) abbreviates(t token, cl clause, words []token) bool {
	if len(t.gloss) < 3 {
		return false
	}
	return has(words, t.gloss) || slices.ContainsFunc(words, func(w token) bool {
		return w.gloss == t.gloss && w.class.telling() && has(cl.words, w.word)
	})
}

// joins reports whether a word of the gold is in the answer but for a space or a hyphen.
func joins(gold []token, word string, answer []token) bool {
	for i := 1; i < len(answer); i++ {
		rest, ok := strings.CutPrefix(word, answer[i-1].word)
		if ok && rest == answer[i].word {
			return true
		}
	}
	for i := 1; i < len(gold); i++ {
		a, b := gold[i-1].word, gold[i].word
		if (a == word || b == word) && has(answer, a+b) {
			return true
		}
	}
	return false
}

// spelledOut reports whether the answer has a name's words in separate clauses,
// as "meningitis due to tuberculosis" has those of tuberculous meningitis.
// An ontology's links are too sparse to ask that the diseases be related too.
func (c comparison) spelledOut(h hit, cl clause, named []id, words []token) bool {
	for i, t := range cl.words {
		if h.words&(1<<i) != 0 && !has(words, t.word) {
			return false
		}
	}
	return h.id >= c.own || slices.ContainsFunc(named, func(a id) bool { return c.within(h.id, a) })
}
