package terms

import "slices"

// essentials returns the clauses of the gold that an answer must cover, and the
// words of the causes that it may leave out but must not replace.
//
// Where the gold opens with a diagnosis, its complications and circumstances are
// dispensable. Where a cause is the diagnosis, the manifestations are.
func (c comparison) essentials() (kept []clause, causes []token) {
	clauses := slices.DeleteFunc(slices.Clone(c.gold.clauses), func(cl clause) bool { return !cl.asserted() || !cl.substantial() })
	if len(clauses) == 0 {
		return nil, nil
	}
	led := clauses[0].isDiagnosis(c.Vocabulary)
	diagnosed := slices.ContainsFunc(clauses, func(cl clause) bool { return cl.role <= cause && cl.isSpecific(c.Vocabulary) })
	for i, cl := range clauses {
		specific := cl.isSpecific(c.Vocabulary)
		switch {
		case cl.aside && cl.role == main && len(kept) > 0 && c.renames(cl):
			last := &kept[len(kept)-1]
			switch {
			case specific && slices.ContainsFunc(last.hits, func(h hit) bool { return c.within(cl.hits[0].id, h.id) }):
				kept, cl.option = kept[:len(kept)-1], false
			case last.isSpecific(c.Vocabulary):
				continue
			default:
				cl.option, last.option = true, true
			}
		case cl.aside && len(kept) > 0, cl.role == extra && (led || diagnosed):
			continue
		case cl.role == cause && specific && clauses[0].isSpecific(c.Vocabulary) && c.allowsCause(cl):
			continue
		case cl.role == cause && !specific && (led || diagnosed):
			causes = append(causes, cl.words...)
			continue
		case cl.role == main && led && len(kept) > 0 && !cl.option && !cl.isDiagnosis(c.Vocabulary) && len(cl.hits) > 0:
			continue
		case cl.added && led && i > 0 && cl.continuesPlace(clauses[i-1]):
			continue
		case cl.role == main && diagnosed && !specific && (len(cl.hits) > 0 || !slices.ContainsFunc(cl.words, endsLikeDisease)):
			continue
		}
		kept = append(kept, cl)
	}
	return kept, causes
}

func (s statement) givesCause() bool {
	return slices.ContainsFunc(s.clauses, func(cl clause) bool { return cl.role == cause && cl.substantial() })
}

// allowsCause reports whether the answer gives no cause, or the gold's in less detail.
func (c comparison) allowsCause(gold clause) bool {
	strays := func(t token) bool {
		return (t.class.telling() || t.class.isSite()) && !t.placed && !has(c.gold.words(extra), t.word)
	}
	broader := func(h hit) bool {
		return slices.ContainsFunc(gold.hits, func(g hit) bool { return c.within(g.id, h.id) })
	}
	return !c.answer.givesCause() || slices.ContainsFunc(c.answer.clauses, func(cl clause) bool {
		return cl.role == cause && !cl.option && slices.ContainsFunc(cl.hits, broader) && !slices.ContainsFunc(cl.rest(), strays)
	})
}

// continuesPlace reports whether a clause is the B of "xanthoma of A and B".
func (c clause) continuesPlace(before clause) bool {
	return len(before.words) > 0 && before.words[len(before.words)-1].placed &&
		len(c.hits) == 0 && tellingWords(c.words) <= 1 && !slices.ContainsFunc(c.words, soundsLikeDisease)
}

// renames reports whether a bracket in the gold holds a diagnosis that is no
// broader than the words before it.
func (c comparison) renames(cl clause) bool {
	if len(cl.hits) == 0 {
		return slices.ContainsFunc(cl.words, soundsLikeDisease) && len(c.specific(c.gold.diseases(main))) == 0
	}
	narrowest := c.specific(c.narrowest(c.gold.diseases(cause)))
	return slices.ContainsFunc(cl.hits, func(h hit) bool { return slices.Contains(narrowest, h.id) })
}

// isSpecific reports whether a clause names a known disease that is no mere family.
func (c clause) isSpecific(v *Vocabulary) bool {
	return slices.ContainsFunc(c.hits, func(h hit) bool { return !v.concepts[h.id].vague })
}

// isDiagnosis reports whether a clause names one disease, known or not.
func (c clause) isDiagnosis(v *Vocabulary) bool {
	return c.isSpecific(v) || tellingWords(c.words) >= 2 || len(c.hits) == 0 && slices.ContainsFunc(c.words, soundsLikeDisease)
}

func tellingWords(words []token) int {
	n := 0
	for _, t := range words {
		if t.class.telling() {
			n++
		}
	}
	return n
}
