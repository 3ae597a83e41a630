package terms

import (
	"slices"
	"strings"
)

// A circumstance is what a word adds to a diagnosis without making it another
// disease. It is known by the word's form and place, so the table need not hold the word.
type circumstance uint8

const (
	defining  circumstance = iota // none: the word may be part of the name
	marker                        // a gene, a karyotype or a TNM code: "SLC12A3"
	structure                     // "sciatic nerve"
	species                       // the second word of "Nocardia farcinica"
	scale                         // "Cognard type 3"
	state                         // "incarcerated", "dopamine-secreting", "postpartum"
	sequel                        // all from "encasing" in "meningioma encasing the carotid"
)

var structures = set("nerve", "artery", "vein", "tendon", "ligament", "muscle", "duct", "valve", "sinus", "joint", "bone", "gland", "canal", "gyrus", "lobe", "wall")

// markCircumstances marks the words of a clause whose diseases have been found.
func (v *Vocabulary) markCircumstances(cl clause) {
	words, named := cl.words, cl.named()
	set := func(i int, c circumstance) {
		if i >= 0 && words[i].about == defining && !endsLikeDisease(words[i]) {
			words[i].about = c
		}
	}
	tumour := v.isTumour(cl) // its participles name subtypes: "dedifferentiated"
	for i, t := range words {
		var before token
		if i > 0 {
			before = words[i-1]
		}
		free := named&(1<<i) == 0
		followsName := i > 0 && (named&(1<<(i-1)) != 0 || soundsLikeDisease(before))
		switch {
		case t.hyphen && (t.class == status || isParticiple(t) && free):
			set(i-1, state)
			set(i, state)
		case before.about == sequel, free && followsName && isParticiple(t) && !slices.ContainsFunc(words[i:], soundsLikeDisease) && named>>i == 0:
			words[i].about = sequel
		case structures[t.word]:
			set(i, structure)
			if named&(1<<i>>1) == 0 && !t.opensPlace(before) {
				set(i-1, structure)
			}
		case !free:
		case (t.class == subtype || t.class == gradeBand) && !followsName && isProper(before):
			set(i, scale)
			for j := i - 1; j >= 0 && named&(1<<j) == 0 && (j == i-1 || words[j+1].hyphen); j-- {
				set(j, scale)
			}
		case t.class != plain:
		case isSymbol(t.raw):
			set(i, marker)
		case before.class == organism && !hasEnding(before.raw, "ic", "al", "ous") && hasEnding(t.raw, "a", "us", "i", "um", "is", "ns", "ae"):
			set(i, species)
		case before.class == side && i+1 < len(words) && words[i+1].class.isSite(), before.word == "sided" && i+1 < len(words) && words[i+1].class.isSite():
			set(i, structure)
		case strings.HasPrefix(t.word, "post") && !strings.HasPrefix(t.word, "poster"), !tumour && isParticiple(t) && strings.HasSuffix(t.raw, "ed"):
			set(i, state)
		}
	}
}

// opensPlace reports whether "of" or "in" stands between before and t.
func (t token) opensPlace(before token) bool { return t.placed && !before.placed }

func isParticiple(t token) bool {
	return t.class == plain && len(t.raw) > 5 && hasEnding(t.raw, "ing", "ed", "iven")
}

func isProper(t token) bool {
	return t.class == plain && t.raw != "" && t.raw[0] >= 'A' && t.raw[0] <= 'Z'
}

// isSymbol reports whether a word is written as genes and codes are: "EGFR", "pT3N1".
func isSymbol(written string) bool {
	digit := strings.IndexAny(written, "0123456789")
	return digit > 0 || digit < 0 && len(written) <= 5 && isCapitals(written)
}

func hasEnding(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(word, e) })
}

var positions = []string{"peri", "para", "retro", "intra", "extra", "infra", "supra", "juxta", "antero", "postero", "dorso", "ventro", "sub", "endo"}

// isPosition reports whether a word that the table may lack says where something lies.
func isPosition(word string) bool {
	return hasEnding(word, "al", "ar", "ic", "eous", "ary") && slices.ContainsFunc(positions, func(p string) bool { return strings.HasPrefix(word, p) })
}

func (v *Vocabulary) isTumour(cl clause) bool {
	return slices.ContainsFunc(cl.hits, func(h hit) bool { return v.within(h.id, v.tumour) }) ||
		len(cl.hits) == 0 && slices.ContainsFunc(cl.words, func(t token) bool { return strings.HasSuffix(t.word, "oma") })
}

// incidental reports whether a word only gives a cause, a place or a circumstance.
func (t token) incidental() bool {
	return t.about != defining || t.agent || t.class == plain && (t.placed || isPosition(t.word))
}

// standsAlone reports whether a clause still names one disease without its incidental words.
func (v *Vocabulary) standsAlone(cl clause) bool {
	core := slices.DeleteFunc(slices.Clone(cl.words), token.incidental)
	return cl.isSpecific(v) || tellingWords(core) >= 2 || len(cl.hits) == 0 && v.isTumour(clause{words: core})
}

// needed reports whether a word beside a name changes which disease is meant.
// A site does so only for a family: any organ can have an abscess.
func (v *Vocabulary) needed(t token, cl clause) bool {
	switch {
	case t.bracketed, t.about == sequel:
		return false
	case t.class.isSite():
		return !cl.isDiagnosis(v) && (t.class == bodySite || len(cl.hits) == 0)
	case !t.class.telling(), t.class == plain && t.detail:
		return false
	case t.about == scale:
		return !cl.isSpecific(v)
	case t.class == subtype: // after a comma, it classes a lesion; of a disease, it names another
		return !t.detail || !v.standsAlone(cl) || cl.isSpecific(v) || slices.ContainsFunc(cl.words, soundsLikeDisease)
	case t.incidental():
		return !v.standsAlone(cl)
	}
	return t.class == organism || !cl.isSpecific(v) || cl.role == main
}

// incidentalHit reports whether a disease in a clause is only the cause or the
// setting of another there, or is that other's name with an organ added.
func (v *Vocabulary) incidentalHit(h hit, cl clause) bool {
	return slices.ContainsFunc(cl.hits, func(other hit) bool {
		if other == h || v.concepts[other.id].vague {
			return false
		}
		own, others := cl.at(h.words&^other.words), cl.at(other.words&^h.words)
		defines := func(t token) bool {
			return !t.agent && t.about != state && t.about != sequel && (!t.class.isSite() || h.words&other.words == 0)
		}
		return len(own) > 0 && !slices.ContainsFunc(own, defines) && slices.ContainsFunc(others, defines)
	})
}

// replaced finds a circumstance that the answer may leave out but has changed.
func (c comparison) replaced() string {
	for _, kind := range []circumstance{marker, structure, species} {
		on := func(t token) bool { return t.about == kind && !structures[t.word] && !t.bracketed }
		answer, gold := c.answer.words(main), c.gold.words(main)
		shared := slices.ContainsFunc(answer, func(t token) bool { return on(t) && has(c.gold.words(extra), t.word) })
		if why := clash(slices.Concat(answer, unmarked(c.answer.words(extra))), gold, on); why != "" && !shared {
			return why
		}
	}
	return ""
}

func unmarked(words []token) []token {
	for i := range words {
		words[i].about = defining
	}
	return words
}
