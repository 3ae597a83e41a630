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
	for _, disease := range c.narrowest(c.answer.diseases(main)) {
		if slices.Contains(c.gold.diseases(extra), disease) {
			continue
		}
		said := c.answer.words(main)
		c.anyAbove(disease, func(above id) bool {
			said = slices.Concat(said, c.concepts[above].severity)
			return false
		})
		for _, axis := range severities {
			if why := clash(said, c.gold.words(main), ofClass(axis)); why != "" {
				return c.label(disease) + ": " + why
			}
		}
	}
	return ""
}
