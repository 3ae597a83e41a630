package terms

import (
	"slices"
	"strings"
)

// rival returns a disease that the answer puts forward beside the gold. A
// complication is none, and nor is what the gold disease is said to cause.
func (c comparison) rival() string {
	wanted, words := c.gold.diseases(extra), c.gold.words(extra)
	inMain := c.missing(statement{clauses: slices.DeleteFunc(slices.Clone(c.answer.clauses), func(cl clause) bool { return cl.role != cause })}) != ""
	for i, cl := range c.answer.clauses {
		listed := cl.role == main && inMain && !c.answer.isComorbidity(i) && !c.underlies(i) && !c.describes(cl) && !c.listsParts(cl)
		offered := cl.role == extra && cl.option && (cl.cue == "" || cl.cue == "with")
		if !listed && !offered {
			continue
		}
		for _, h := range cl.hits {
			if !c.concepts[h.id].vague && !c.relatedToAny(h.id, wanted) && !sharesClause(cl, words) && !c.isSetting(h, cl) && !c.namesOrganism(cl, wanted) {
				return c.label(h.id)
			}
		}
		if len(cl.hits) == 0 && !cl.aside && slices.ContainsFunc(cl.words, func(t token) bool { return soundsLikeDisease(t) && !isFinding(t) }) &&
			!slices.ContainsFunc(cl.words, func(t token) bool { return t.class.telling() && has(words, t.word) }) && cl.substantial() && !c.renamedAsGold(i) {
			return joinWords(cl.words)
		}
	}
	return ""
}

// underlies reports whether clause i is the A of "A causing B", where B is the gold.
// "A with B" will do where B is a lesion or a complication, not a disease of its own.
func (c comparison) underlies(i int) bool {
	lesion := len(c.specific(c.gold.diseases(cause))) == 0 && !slices.ContainsFunc(c.gold.clauses, c.isTumour)
	effects := slices.DeleteFunc(slices.Clone(c.answer.clauses), func(cl clause) bool {
		return cl.option || cl.cue != "causing" && (cl.cue != "with" || !lesion)
	})
	return i == 0 && len(effects) > 0 && c.missing(statement{clauses: effects}) == ""
}

// listsParts reports whether a clause is one of several in a bracket that spells out a
// syndrome: "Currarino syndrome (sacral agenesis, teratoma)".
func (c comparison) listsParts(cl clause) bool {
	lead := c.answer.clauses[0]
	if !cl.aside || !slices.ContainsFunc(lead.words, func(t token) bool { return strings.EqualFold(t.raw, "syndrome") }) {
		return false
	}
	parts := slices.DeleteFunc(slices.Clone(c.answer.clauses), func(o clause) bool { return !o.aside || !o.substantial() })
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(o clause) bool { return o.option }) &&
		c.missing(statement{clauses: []clause{lead}}) == ""
}

// describes reports whether a clause is the gloss in "Wilson disease, a disorder of copper".
func (c comparison) describes(cl clause) bool {
	return cl.tail && !cl.option && cl.words[0].article && !cl.isSpecific(c.Vocabulary)
}

// namesOrganism reports whether a clause has the gold's infection for an adjective, so
// that the disease after it is only its form: "tuberculous osteomyelitis".
func (c comparison) namesOrganism(cl clause, wanted []id) bool {
	return len(cl.hits) == 2 && slices.ContainsFunc(cl.hits, func(h hit) bool {
		name := cl.at(h.words)
		return c.withinAny(h.id, wanted) && len(name) == 1 && name[0].class == organism && hasEnding(name[0].raw, "ic", "al", "ar", "ous")
	})
}

// renamedAsGold reports whether the bracket after clause i holds the gold.
func (c comparison) renamedAsGold(i int) bool {
	next := c.answer.clauses[i+1:]
	return len(next) > 0 && next[0].aside && !next[0].option && c.missing(statement{clauses: next[:1]}) == ""
}

// isComorbidity reports whether clause i is the B of "A and B", and no longer list.
func (s statement) isComorbidity(i int) bool {
	leading := 0
	for _, cl := range s.clauses {
		if cl.role == main && !cl.aside && cl.substantial() {
			leading++
		}
	}
	return leading == 2 && s.clauses[i].added && !s.clauses[i].option
}

// sharesClause reports whether a clause is itself the answer's match for the gold,
// so that a disease in it is a part of one longer name.
func sharesClause(cl clause, gold []token) bool {
	return slices.ContainsFunc(cl.rest(), func(t token) bool { return t.class == plain && !t.detail && has(gold, t.word) })
}

// isFinding reports whether a word names a symptom or a result of the laboratory.
func isFinding(t token) bool { return hasEnding(t.word, "emia", "uria", "algia") }
