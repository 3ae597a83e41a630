package terms

import "slices"

// severities are the classes of word that say how aggressive a disease is.
var severities = []class{grade, gradeBand, nature}

// noteSeverity keeps what one of a disease's names says of its grade.
func (v *Vocabulary) noteSeverity(name []token, c id) {
	for _, t := range name {
		if slices.Contains(severities, t.class) {
			v.concepts[c].severity = append(slices.Clip(v.concepts[c].severity), t)
		}
	}
}

// severityClash compares the gold's grade with the one that a narrower answer has
// by definition: glioblastoma is a brain tumour, but no low-grade one.
func (c comparison) severityClash() string {
	answer, gold := c.answer.words(main), c.gold.words(main)
	namedByGold := c.gold.diseases(extra)
	for _, disease := range c.narrowest(c.answer.diseases(main)) {
		if slices.Contains(namedByGold, disease) {
			continue
		}
		said := slices.Clone(answer)
		for above := range c.lineage(disease) {
			said = append(said, c.concepts[above].severity...)
		}
		for _, axis := range severities {
			if why := clash(said, gold, ofClass(axis)); why != "" {
				return c.label(disease) + ": " + why
			}
		}
	}
	return ""
}
