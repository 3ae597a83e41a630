package terms

import (
	"slices"
	"strings"
)

// A slip of one letter is fixed only in a long word that starts rightly, since
// short medical words lie close together (ileum, ilium; myelitis, pyelitis).
const (
	correctable = 9
	sureLetters = 4
)

// longestClause is the number of words that a hit's bits can mark.
const longestClause = 64

// A hit is a disease named in a clause.
type hit struct {
	id    id
	words uint64 // which of the clause's words name it
}

// A reader reads one text.
type reader struct {
	*Vocabulary
	context   []id // the diseases of the text that this one is compared with
	prose     bool // findings or a history, not an answer: take fewer liberties
	careless  bool // the writer may have left out the capitals of abbreviations
	ambiguous bool // some name had several readings
	defined   []string
}

// tokens returns the words of text, with abbreviations written out and slips fixed.
func (r *reader) tokens(text string) []token {
	in := r.lexicon.words(text)
	out := make([]token, 0, len(in)+4)
	for i := 0; i < len(in); i++ {
		t := in[i]
		if _, n := r.unbroken.longest(in[i:]); n > 0 {
			out = appendUnbroken(out, in[i:i+n])
			i += n - 1
			continue
		}
		if n := r.gloss(text, in, i); n > 0 {
			r.defined = append(r.defined, in[i+1].word)
			for j := len(out) - 1; j >= max(0, len(out)-len(in[i+1].raw)) && !out[j].class.divides(); j-- {
				out[j].gloss = in[i+1].word
			}
			i += n - 1
			continue
		}
		if word := shortSide(text, in, i); word != "" {
			t.word, t.class = word, side
			out = append(out, t)
			if i+1 < len(in) && in[i+1].word == "." { // "Rt. MCA"
				i++
			}
			continue
		}
		if t.class == plain && !r.longWords[t.word] && joinedSites(t.word) != nil {
			t.class = brainSite
		}
		if isAgenesis(text, in, i) {
			t.word, t.class = "agenesis", plain
			out = append(out, t)
			continue
		}
		if r.prose && isVerbMet(in, i) {
			continue
		}
		readings := r.readingsOf(in, i)
		if n := r.expansion(text, in, i); n > 0 && len(readings) == 0 {
			r.defined = append(r.defined, t.word)
			in = slices.Delete(slices.Delete(in, i+n, i+n+1), i, i+2)
			i--
			continue
		}
		if len(readings) == 0 {
			out = append(out, r.fixSpelling(t))
			continue
		}
		for _, w := range r.concepts[r.choose(readings)].words {
			w.Span = t.Span
			out = append(out, w)
		}
	}
	return out
}

// isAgenesis reports whether in[i] says that a part of the body is absent, which
// denies no disease.
func isAgenesis(text string, in []token, i int) bool {
	if !in[i].class.divides() || !strings.HasPrefix(strings.ToLower(text[in[i].Start:in[i].End]), "absen") {
		return false
	}
	end := i + 1
	for end < len(in) && (in[end].class.isSite() || in[end].class == side) {
		end++
	}
	return i > 0 && in[i-1].word == "congenital" || end > i+1 && (end == len(in) || in[end].class.divides())
}

// isVerbMet tells "the criteria were met" from "a cerebellar met".
func isVerbMet(in []token, i int) bool {
	if !strings.EqualFold(in[i].raw, "met") || in[i].article {
		return false
	}
	return i == 0 || !in[i-1].class.isSite() && !beforeNoun[strings.ToLower(in[i-1].raw)]
}

var beforeNoun = set("one", "single", "solitary", "new", "known", "likely", "probable", "possible", "enhancing")

// In prose these are far more often sequences, units and directions.
var imagingShorthand = set("PD", "CM", "AD", "MD", "PA", "SE", "FA", "TS", "PE", "RA", "CP")

// readingsOf returns the diseases that in[i] may abbreviate. Capitals must be as
// in the table, unless the word can hardly be anything else.
func (r *reader) readingsOf(in []token, i int) []reading {
	written := in[i].raw
	if len(written) > 12 || in[i].class != plain || r.prose && imagingShorthand[written] {
		return nil
	}
	lower := strings.ToLower(written)
	readings := r.abbreviations[lower]
	if readings == nil && strings.HasSuffix(written, "s") && isCapitals(written) {
		written = written[:len(written)-1] // "AVMs"
		readings = r.abbreviations[strings.ToLower(written)]
	}
	if lower == "ms" && i > 0 && strings.IndexAny(in[i-1].word, "0123456789") == 0 {
		return nil // milliseconds
	}
	noWord := len(lower) >= 3 && !strings.ContainsAny(lower, "aeiouy")
	if noWord || !r.prose && (len(in) == 1 || len(lower) >= 5) || written == strings.ToUpper(written) {
		return readings
	}
	return slices.DeleteFunc(slices.Clone(readings), func(a reading) bool { return a.written != written && (!r.careless || a.id >= r.neural) })
}

// gloss returns the length of the bracket at in[i], if that only abbreviates the
// words before it, as in "mitral stenosis (MS)". A long abbreviation that the
// table knows is worth more than the words, and is no gloss.
func (r *reader) gloss(text string, in []token, i int) int {
	if in[i].word != "(" || r.prose {
		return 0
	}
	end := i + 1
	for end < len(in) && end < i+8 && in[end].word != ")" {
		end++
	}
	if end == i+1 || end == len(in) || in[end].word != ")" {
		return 0
	}
	short := text[in[i].End:in[end].Start]
	if strings.Contains(short, " ") || !isCapitals(short) || len(short) > 3 && end == i+2 && len(r.readingsOf(in, i+1)) > 0 {
		return 0
	}
	if slices.ContainsFunc(in[max(0, i-1-len(short)):i], func(t token) bool { return text[t.Start]|0x20 == short[0]|0x20 }) {
		return end + 1 - i
	}
	return 0
}

// expansion returns how far on the bracket closes, if in[i] is an abbreviation that
// the bracket writes out: "TGA (transient global amnesia)".
func (r *reader) expansion(text string, in []token, i int) int {
	if r.prose || i+2 >= len(in) || in[i+1].word != "(" || !isCapitals(in[i].raw) || text[in[i].Start]|0x20 != text[in[i+2].Start]|0x20 {
		return 0
	}
	n := slices.IndexFunc(in[i:], func(t token) bool { return t.word == ")" })
	if n > 3 {
		return n
	}
	return 0
}

func (r *reader) fixSpelling(t token) token {
	if t.class != plain || len(t.word) < correctable {
		return t
	}
	if !r.longWords[t.word] {
		known := r.spellings[t.word[:sureLetters]]
		i := slices.IndexFunc(known, func(w string) bool { return oneSlip(w, t.word) })
		if i >= 0 {
			t.word = known[i]
		}
	}
	return t
}

// choose picks the reading that the context speaks of, or else the first.
func (r *reader) choose(readings []reading) id {
	if len(readings) == 1 {
		return readings[0].id
	}
	r.ambiguous = true
	equal := func(a, b id) bool { return a == b }
	holds := func(a, b id) bool { return r.within(b, a) }
	for _, fits := range []func(a, b id) bool{equal, r.within, holds, r.related} {
		for _, option := range readings {
			if slices.ContainsFunc(r.context, func(c id) bool { return fits(option.id, c) }) {
				return option.id
			}
		}
	}
	return readings[0].id
}

// find returns the diseases that a clause names. The words of a name may come in
// any order, and a name inside a longer one does not count.
func (r *reader) find(words []token) []hit {
	type candidate struct {
		*name
		at uint64
	}
	var candidates []candidate
	for i, t := range words {
		for _, key := range r.index[t.word] {
			n := r.names[key]
			at := r.locate(n.words, words, i)
			if at != 0 {
				candidates = append(candidates, candidate{n, at})
			}
		}
	}
	var hits []hit
	// Beside a disease of the brain, the organ in "metastatic lung cancer" is the cancer's.
	var named uint64
	if !r.prose && len(candidates) > 1 && slices.ContainsFunc(r.context, r.inBrain) {
		for _, c := range candidates {
			named |= c.at
		}
	}
	for _, c := range candidates {
		if slices.ContainsFunc(candidates, func(o candidate) bool { return o.at != c.at && o.at&c.at == c.at }) {
			continue
		}
		readings := c.readings
		if r.elsewhere(words, named|c.at) {
			readings = slices.DeleteFunc(slices.Clone(readings), func(a reading) bool { return a.assumed })
		}
		if len(readings) > 0 {
			hits = append(hits, hit{r.choose(readings), c.at})
		}
	}
	return hits
}

// locate marks where the wanted words stand near words[anchor], or returns 0 if
// one is missing.
func (r *reader) locate(wanted []string, words []token, anchor int) uint64 {
	reach := len(wanted) + 3
	if r.prose {
		reach = len(wanted) + 1
	}
	var at uint64
next:
	for _, w := range wanted {
		for d := range reach {
			for _, i := range [2]int{anchor - d, anchor + d} {
				if i >= 0 && i < len(words) && words[i].word == w {
					at |= 1 << i
					continue next
				}
			}
		}
		return 0
	}
	return at
}

// elsewhere reports whether the other words of a clause may place a disease
// outside the brain. In an answer, any unknown word may.
func (r *reader) elsewhere(words []token, named uint64) bool {
	inBrain, unknown, doubtful := false, false, false
	for i, t := range words {
		switch {
		case named&(1<<i) != 0:
		case t.class == bodySite && !alsoInBrain[t.word]:
			return true
		case t.class == bodySite:
			doubtful = true
		case t.class.inBrain():
			inBrain = true
		case t.class == plain && !t.detail && t.word != "hemorrhagic":
			unknown = true
		}
	}
	return !inBrain && (doubtful || unknown && !r.prose)
}

// Parts of the brain share these words with other organs.
var alsoInBrain = set("atrium", "tonsil", "tongue", "limb", "vertebra", "gland")
