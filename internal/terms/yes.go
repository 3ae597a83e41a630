package terms

import (
	"fmt"
	"slices"
)

// shortfall says why the answer earns no Yes, or returns "".
func (c comparison) shortfall() string {
	claimed := c.claimed()
	if why := c.missing(claimed); why != "" {
		if len(claimed.clauses) < len(c.answer.clauses) && c.missing(c.answer) == "" {
			return "the answer offers alternatives"
		}
		return why
	}
	if rival := c.rival(); rival != "" {
		return "the answer also names " + rival
	}
	_, why := c.conflict(side)
	return why
}

// claimed returns the answer without its alternatives, unless they all agree
// with the gold, as in "glioblastoma or GBM".
func (c comparison) claimed() statement {
	wanted, words := c.gold.diseases(extra), c.gold.words(extra)
	strays := func(cl clause) bool {
		return cl.option && cl.asserted() &&
			(slices.ContainsFunc(cl.hits, func(h hit) bool { return !c.withinAny(h.id, wanted) }) ||
				len(cl.hits) == 0 && slices.ContainsFunc(cl.words, func(t token) bool { return t.class != soft && !has(words, t.word) }))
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
	var why string
	met := false
	for _, cl := range c.essentials() {
		lack := c.lacks(cl, named, words)
		if lack == "" {
			met = true
		} else if why == "" && (!cl.option || !c.optionMet(named, words)) {
			why = lack
		}
	}
	if why == "" && !met {
		return "the gold names nothing that can be compared"
	}
	return why
}

// optionMet reports whether the answer names one of the gold's alternatives.
func (c comparison) optionMet(named []id, words []token) bool {
	return slices.ContainsFunc(c.essentials(), func(cl clause) bool {
		return cl.option && len(cl.hits) > 0 && c.lacks(cl, named, words) == ""
	})
}

// essentials returns the clauses of the gold that an answer must cover: all that
// name a specific disease, and the main ones and causes unless they only give
// the manifestations of one.
func (c comparison) essentials() []clause {
	anySpecific := len(c.specific(c.gold.diseases(cause))) > 0
	narrowest := c.narrowest(c.gold.diseases(extra))
	var kept []clause
	for _, cl := range c.gold.clauses {
		specific := slices.ContainsFunc(cl.hits, func(h hit) bool { return !c.concepts[h.id].vague })
		switch {
		case !cl.asserted() || !cl.substantial():
		case cl.aside && !slices.ContainsFunc(cl.hits, func(h hit) bool { return specific && slices.Contains(narrowest, h.id) }):
		case specific || cl.role <= cause && (!anySpecific || len(cl.hits) == 0):
			kept = append(kept, cl)
		case !anySpecific && len(cl.hits) == 0:
			kept = append(kept, cl)
		}
	}
	return kept
}

// lacks says what an answer's diseases and words miss of one gold clause.
func (c comparison) lacks(cl clause, named []id, words []token) string {
	for _, h := range cl.hits {
		if slices.ContainsFunc(named, func(a id) bool { return c.within(a, h.id) }) || c.spelledOut(h, cl, named, words) {
			continue
		}
		for _, a := range c.narrowest(named) {
			if c.within(h.id, a) {
				return c.label(a) + " is broader than " + c.label(h.id)
			}
		}
		return "the answer does not name " + c.label(h.id)
	}
	for _, t := range cl.rest() {
		if c.needed(t, cl) && !has(words, t.word) {
			return fmt.Sprintf("the answer lacks %q", t.word)
		}
	}
	if len(cl.hits) == 0 && len(cl.words) == 1 && slices.ContainsFunc(named, func(a id) bool { return has(c.concepts[a].words, cl.words[0].word) }) {
		return fmt.Sprintf("%q is only a part of the answer's name", cl.words[0].word)
	}
	return ""
}

// spelledOut reports whether the answer has a name's words in separate clauses,
// as "meningitis due to tuberculosis" has those of tuberculous meningitis.
func (c comparison) spelledOut(h hit, cl clause, named []id, words []token) bool {
	for i, t := range cl.words {
		if h.words&(1<<i) != 0 && !has(words, t.word) {
			return false
		}
	}
	return slices.ContainsFunc(named, func(a id) bool { return c.within(h.id, a) })
}

// needed reports whether a word beside a name changes which disease is meant.
// A site does so only for a family: any organ can have an abscess.
func (v *Vocabulary) needed(t token, cl clause) bool {
	if t.class.isSite() {
		return !slices.ContainsFunc(cl.hits, func(h hit) bool { return !v.concepts[h.id].vague || t.class == brainSite })
	}
	return t.class.telling() && (!t.detail || t.class != plain)
}

// rival returns a disease that the answer puts forward beside the gold. A
// complication is none, and nor is what the gold disease is said to cause.
func (c comparison) rival() string {
	wanted, words := c.gold.diseases(extra), c.gold.words(extra)
	inMain := c.missing(statement{clauses: slices.DeleteFunc(slices.Clone(c.answer.clauses), func(cl clause) bool { return cl.role != cause })}) != ""
	for _, cl := range c.answer.clauses {
		if !(cl.role == main && inMain || cl.role == extra && cl.option) {
			continue
		}
		for _, h := range cl.hits {
			if !c.concepts[h.id].vague && !c.relatedToAny(h.id, wanted) {
				return c.label(h.id)
			}
		}
		if len(cl.hits) == 0 && !cl.aside && slices.ContainsFunc(cl.words, soundsLikeDisease) &&
			!slices.ContainsFunc(cl.words, func(t token) bool { return t.class.telling() && has(words, t.word) }) && cl.substantial() {
			return joinWords(cl.words)
		}
	}
	return ""
}

// conflict finds the first class of qualifier, from the one given on, in which
// both sides have words and share none. "Non-X" against X is a conflict of type.
func (c comparison) conflict(from class) (class, string) {
	answer, gold := c.answer.words(cause), c.gold.words(cause)
	for _, g := range gold {
		for _, a := range answer {
			if len(a.word) == len(g.word)+3 && a.word == "non"+g.word && !has(gold, a.word) && !has(answer, g.word) ||
				len(g.word) == len(a.word)+3 && g.word == "non"+a.word && !has(answer, g.word) && !has(gold, a.word) {
				return subtype, a.word + " differs from " + g.word
			}
		}
	}
	for axis := from; axis <= organism; axis++ {
		if why := clash(answer, gold, func(t token) bool { return t.class == axis }); why != "" {
			return axis, why
		}
	}
	if from <= side {
		return bodySite, clash(answer, gold, func(t token) bool { return t.class.isSite() && !wholeOrgans[t.word] })
	}
	return plain, ""
}

func clash(answer, gold []token, on func(token) bool) string {
	a, g := slices.IndexFunc(answer, on), slices.IndexFunc(gold, on)
	if a < 0 || g < 0 || slices.ContainsFunc(gold, func(t token) bool { return on(t) && has(answer, t.word) }) {
		return ""
	}
	return answer[a].word + " differs from " + gold[g].word
}

// Sites that hold many others, and so conflict with none.
var wholeOrgans = set("brain", "intracranial", "head", "lobe", "hemisphere", "cortex", "white matter", "supratentorial", "spine", "gland")
