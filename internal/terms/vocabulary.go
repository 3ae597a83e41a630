// Package terms knows the names of diseases: their synonyms, abbreviations and
// spellings, and which is a kind of which. It says whether an answer names the
// gold diagnosis, and where a text gives a diagnosis away.
//
// A text becomes canonical words (token.go, lexicon.go), then clauses that assert,
// deny or offer alternatives (statement.go), each with the diseases that it names
// (find.go) and the words that only add to them (circumstance.go).
// docs/matching.md gives the rules.
package terms

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// rules goes into Hash. Raise it with any change of code that alters a verdict.
const rules = "4"

//go:embed table/*.txt
var table embed.FS

// A Vocabulary is a set of diseases. It is never changed once made, so it is
// safe for concurrent use.
type Vocabulary struct {
	lexicon                   lexicon
	concepts                  []concept
	names                     map[string]*name     // by their sorted words
	index                     map[string][]string  // keys of names, each under one of its words
	abbreviations             map[string][]reading // by their lower-case form
	unbroken                  trie[struct{}]       // names that hold a cue: "dementia with Lewy bodies"
	longWords                 map[string]bool      // those of every name
	spellings                 map[string][]string  // the table's long words, by their first letters
	forms                     map[string]token     // the table's words as they may be written, and what each stands for
	byInitial                 map[byte][]string    // the longer of those
	divisions                 []division
	own                       id // the number of the table's diseases; an ontology's follow them
	neural                    id // the number of those from table/neuro.txt, which come first
	normal, tumour, infection id
	hash                      string
}

// An id is an index into Vocabulary.concepts.
type id int32

type concept struct {
	label     string
	words     []token // of the label; an abbreviation expands to them
	severity  []token // the grades that its names give
	parents   []id
	near      []id // overlapping diseases, which are never called different
	eponymous bool // "Kawasaki disease"
	vague     bool // a family or a manifestation, not a diagnosis of its own
}

// A name is a set of words, in any order, and what they can mean.
type name struct {
	words    []string
	readings []reading
}

type reading struct {
	id      id
	assumed bool   // holds only where no other organ is named: "abscess" for brain abscess
	written string // for an abbreviation, its capitals
}

// Builtin returns the project's own table. The first call builds it.
func Builtin() *Vocabulary { return builtin() }

var builtin = sync.OnceValue(func() *Vocabulary {
	v, _ := parseTable(table) // a test checks that the table has no fault
	return v
})

// Hash identifies the rules, the table and any ontology: equal hashes grade alike.
func (v *Vocabulary) Hash() string { return v.hash }

// tableLines yields the lines that are neither blank nor comments.
func tableLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, " \r\n")
			if line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

// parseTable builds a vocabulary, and lists the links that name no disease.
func parseTable(files fs.FS) (v *Vocabulary, broken []string) {
	v = &Vocabulary{
		names: map[string]*name{}, index: map[string][]string{}, abbreviations: map[string][]reading{},
		unbroken: newTrie[struct{}](), spellings: map[string][]string{}, longWords: map[string]bool{},
	}
	sum := sha256.New()
	sum.Write([]byte(rules))
	read := func(path string) string {
		data, _ := fs.ReadFile(files, path)
		text := strings.ReplaceAll(string(data), "\r", "")
		sum.Write([]byte(text))
		return text
	}
	v.lexicon = parseLexicon(read("table/words.txt"))
	v.divisions, broken = v.lexicon.parseSites(read("table/sites.txt"))
	links := v.addDiseases(read("table/neuro.txt"))
	v.neural = id(len(v.concepts))
	links = append(links, v.addDiseases(read("table/general.txt"))...)
	labels := make(map[string]id, len(v.concepts))
	for i, c := range v.concepts {
		labels[c.label] = id(i)
	}
	for _, l := range links {
		to, ok := labels[l.to]
		switch {
		case !ok:
			broken = append(broken, l.to)
		case l.parent:
			v.addParent(l.from, to)
		default:
			v.addNear(l.from, to)
		}
	}
	for _, w := range slices.Sorted(maps.Keys(v.longWords)) {
		v.spellings[w[:sureLetters]] = append(v.spellings[w[:sureLetters]], w)
	}
	v.noteForms()
	v.own = id(len(v.concepts))
	v.normal, v.tumour, v.infection = labels["normal"], labels["tumour"], labels["infection"]
	v.hash = hex.EncodeToString(sum.Sum(nil))
	return v, broken
}

type link struct {
	from   id
	to     string
	parent bool
}

// addDiseases reads the format that the head of table/neuro.txt describes.
func (v *Vocabulary) addDiseases(text string) []link {
	var links []link
	var above []id // the last disease at each depth
	for line := range tableLines(text) {
		entry := strings.TrimLeft(line, " ")
		above = above[:min(len(above), (len(line)-len(entry))/2)]
		entry, vague := strings.CutPrefix(entry, "*")
		fields := strings.Split(entry, " | ")
		c := v.addConcept(fields[0])
		v.concepts[c].vague = vague
		v.concepts[c].eponymous = fields[0][0] <= 'Z' && hasEnding(fields[0], " disease", " syndrome")
		if len(above) > 0 {
			v.addParent(c, above[len(above)-1])
		}
		above = append(above, c)
		for _, field := range fields {
			switch field[0] {
			case '<', '~':
				links = append(links, link{c, field[1:], field[0] == '<'})
			case '?':
				v.addName(v.nameWords(field[1:]), reading{id: c, assumed: true})
			default:
				v.addSynonym(field, c)
				if eponym, ok := cutEponym(field); ok {
					v.addSynonym(eponym, c)
				}
			}
		}
	}
	return links
}

// cutEponym returns "Alzheimer" for "Alzheimer disease".
func cutEponym(synonym string) (string, bool) {
	eponym, rest, _ := strings.Cut(synonym, " ")
	return eponym, eponym[0] <= 'Z' && !isCapitals(eponym) && (rest == "disease" || rest == "syndrome")
}

func (v *Vocabulary) addConcept(label string) id {
	v.concepts = append(v.concepts, concept{label: label, words: v.nameWords(label)})
	return id(len(v.concepts) - 1)
}

// The appends below clip first, since a derived vocabulary shares its slices.

func (v *Vocabulary) addParent(child, parent id) {
	c := &v.concepts[child]
	if child != parent && !slices.Contains(c.parents, parent) {
		c.parents = append(slices.Clip(c.parents), parent)
	}
}

func (v *Vocabulary) addNear(a, b id) {
	v.concepts[a].near = append(slices.Clip(v.concepts[a].near), b)
}

func isAbbreviation(synonym string) bool {
	return isCapitals(synonym) && len(scan(synonym)) == 1
}

func (v *Vocabulary) addSynonym(synonym string, c id) {
	if isAbbreviation(synonym) {
		written := scan(synonym)[0].raw
		key := strings.ToLower(written)
		v.abbreviations[key] = append(slices.Clip(v.abbreviations[key]), reading{id: c, written: written})
		return
	}
	words := v.nameWords(synonym)
	v.noteSeverity(words, c)
	v.addName(words, reading{id: c})
}

// nameWords returns the words of a name, and notes it if a cue would break it up.
func (v *Vocabulary) nameWords(text string) []token {
	words := v.lexicon.words(text)
	if !slices.ContainsFunc(words, func(t token) bool { return t.class.divides() }) {
		return words
	}
	if len(words) > 1 && !words[0].class.divides() {
		v.unbroken.put(words, struct{}{})
	}
	return appendUnbroken(nil, words)
}

// appendUnbroken appends a name without its cues. A denial is part of the name:
// migraine without aura is not migraine with aura.
func appendUnbroken(out, name []token) []token {
	for _, t := range name {
		if t.class == denyCue {
			t.class = plain
		}
		if !t.class.divides() {
			out = append(out, t)
		}
	}
	return out
}

// sortedWords returns each word once.
func sortedWords(tokens []token) []string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.word
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func nameKey(words []string) string { return strings.Join(words, "|") }

func (v *Vocabulary) addName(tokens []token, r reading) {
	if len(tokens) < 3 && !slices.ContainsFunc(tokens, func(t token) bool { return t.class != soft && t.class != generic }) {
		return // "disease", "chronic disorder"
	}
	words := sortedWords(tokens)
	key := nameKey(words)
	old := v.names[key]
	if old != nil {
		if !slices.ContainsFunc(old.readings, func(o reading) bool { return o.id == r.id }) {
			v.names[key] = &name{words, append(slices.Clip(old.readings), r)}
		}
		return
	}
	v.names[key] = &name{words, []reading{r}}
	rarest := slices.MinFunc(words, func(a, b string) int { return len(v.index[a]) - len(v.index[b]) })
	v.index[rarest] = append(slices.Clip(v.index[rarest]), key)
	for _, w := range words {
		if len(w) >= correctable {
			v.longWords[w] = true
		}
	}
}

// within reports whether a is b or a kind of b.
func (v *Vocabulary) within(a, b id) bool {
	return v.anyAbove(a, func(c id) bool { return c == b })
}

// anyAbove reports whether c, or a disease that it is a kind of, passes the test.
func (v *Vocabulary) anyAbove(c id, test func(id) bool) bool {
	for above := range v.lineage(c) {
		if test(above) {
			return true
		}
	}
	return false
}

// lineage yields c and each disease that it is a kind of, the nearest first.
// An ontology may hold cycles.
func (v *Vocabulary) lineage(c id) iter.Seq[id] {
	return func(yield func(id) bool) {
		seen := append(make([]id, 0, 32), c)
		for i := 0; i < len(seen); i++ {
			if !yield(seen[i]) {
				return
			}
			for _, parent := range v.concepts[seen[i]].parents {
				if !slices.Contains(seen, parent) {
					seen = append(seen, parent)
				}
			}
		}
	}
}

// related reports whether a and b could be one patient's one disease.
func (v *Vocabulary) related(a, b id) bool {
	overlaps := func(a, b id) bool {
		return slices.ContainsFunc(v.concepts[a].near, func(n id) bool { return v.within(b, n) })
	}
	return v.within(a, b) || v.within(b, a) || overlaps(a, b) || overlaps(b, a)
}
