package terms

import (
	"slices"
	"strings"
)

// A role is what a clause does in a statement.
type role uint8

const (
	main    role = iota // "A", "A and B", "A, probably B"
	cause               // "due to B"
	extra               // "with B", or a later sentence
	doubted             // "B cannot be excluded"
	denied              // "no B", "mimicking B"
)

type clause struct {
	words  []token
	hits   []hit
	role   role
	aside  bool // in brackets
	option bool // one of several alternatives
	tail   bool // only a comma or a bracket parts it from the clause before
}

func (c clause) asserted() bool { return c.role <= extra }

// rest returns the words that are no part of a known name.
func (c clause) rest() []token {
	var named uint64
	for _, h := range c.hits {
		named |= h.words
	}
	var rest []token
	for i, t := range c.words {
		if named&(1<<i) == 0 {
			rest = append(rest, t)
		}
	}
	return rest
}

// substantial reports whether a clause says more than "a large mass".
func (c clause) substantial() bool {
	return len(c.hits) > 0 || slices.ContainsFunc(c.words, func(t token) bool { return t.class.telling() })
}

// A statement is an answer or a gold diagnosis, read.
type statement struct {
	clauses   []clause
	defined   []string // abbreviations that it defines
	ambiguous bool
}

// diseases returns those named in roles up to the one given.
func (s statement) diseases(upTo role) []id {
	var ids []id
	for _, c := range s.clauses {
		for _, h := range c.hits {
			if c.role <= upTo && !slices.Contains(ids, h.id) {
				ids = append(ids, h.id)
			}
		}
	}
	return ids
}

// words returns those in roles up to the one given.
func (s statement) words(upTo role) []token {
	var words []token
	for _, c := range s.clauses {
		if c.role <= upTo {
			words = append(words, c.words...)
		}
	}
	return words
}

// longestStatement bounds the work of a comparison, in bytes. A longer text is an
// essay, and is left to a judge.
const longestStatement = 4 << 10

func (v *Vocabulary) read(text string, context []id) statement {
	r := reader{Vocabulary: v, context: context}
	var s statement
	for _, c := range split(r.tokens(text[:min(len(text), longestStatement)])) {
		c.hits = r.find(c.words)
		if n := len(s.clauses); n > 0 && qualifies(c, s.clauses[n-1]) {
			last := &s.clauses[n-1]
			last.words = slices.Clip(last.words)
			for _, t := range c.words {
				t.detail = true
				last.words = append(last.words, t)
			}
			last.hits = r.find(last.words)
			continue
		}
		s.clauses = append(s.clauses, c)
	}
	s.promote()
	if s.findsNothing() {
		s.clauses = append(s.clauses, clause{hits: []hit{{id: v.normal}}})
	}
	s.defined, s.ambiguous = r.defined, r.ambiguous
	return s
}

// qualifies reports whether c only adds detail, as in "neurofibromatosis, type 2".
func qualifies(c, before clause) bool {
	return c.tail && len(c.hits) == 0 && !c.option && c.role == before.role && c.role != denied && before.substantial() &&
		!slices.ContainsFunc(c.words, soundsLikeDisease) && len(c.words)+len(before.words) <= longestClause
}

var diseaseEndings = []string{"oma", "itis", "osis", "pathy", "iasis", "emia", "plasia", "trophy", "cele", "omatosis", "uria"}

// soundsLikeDisease reports whether a word that the table may lack names a disease.
func soundsLikeDisease(t token) bool {
	return t.word == "disease" || t.class == plain && slices.ContainsFunc(diseaseEndings, func(e string) bool { return strings.HasSuffix(t.word, e) })
}

// promote makes the first clause that says something the main one, as in "a mass
// with features of glioma".
func (s statement) promote() {
	for i, c := range s.clauses {
		if c.asserted() && c.substantial() {
			s.clauses[i].role = main
			return
		}
	}
}

// findsNothing reports whether a statement only denies disease in general.
func (s statement) findsNothing() bool {
	nothing := false
	for _, c := range s.clauses {
		if c.role != denied && c.substantial() || c.asserted() && slices.ContainsFunc(c.words, isGeneric) {
			return false
		}
		nothing = nothing || c.role == denied && !c.substantial() && slices.ContainsFunc(c.words, isGeneric)
	}
	return nothing
}

func isGeneric(t token) bool { return t.class == generic }

// A splitter cuts tokens into clauses at cues and punctuation.
type splitter struct {
	done  []clause
	open  clause // the one being read
	outer []role // the roles outside each open bracket
	said  bool   // something has been asserted
}

func split(tokens []token) []clause {
	var s splitter
	from := 0
	for i, t := range tokens {
		if t.class.divides() {
			s.open.words, from = tokens[from:i:i], i+1
			s.divide(t)
		} else if i+1-from == longestClause {
			s.open.words, from = tokens[from:i+1:i+1], i+1
			s.close()
		}
	}
	s.open.words = tokens[from:]
	s.close()
	return s.done
}

func (s *splitter) close() {
	if len(s.open.words) > 0 {
		s.open.aside = len(s.outer) > 0
		s.said = s.said || s.open.asserted() && s.open.substantial()
		s.done = append(s.done, s.open)
		s.open = clause{role: s.open.role}
	}
}

func (s *splitter) divide(t token) {
	if t.class == denyEitherCue || t.class == doubtEitherCue {
		s.judge(t.class)
		return
	}
	s.close()
	now := &s.open.role
	switch t.class {
	case causeCue:
		if *now == main {
			*now = cause
		}
	case extraCue:
		*now = max(*now, extra)
	case orCue:
		if n := len(s.done); n > 0 {
			s.done[n-1].option = true
		}
		s.open.option = true
	case restateCue:
		if *now > extra && len(s.done) > 0 && !s.done[len(s.done)-1].asserted() {
			*now = main
		}
	case denyCue:
		*now = denied
	case doubtCue:
		*now = doubted
	case mark:
		s.punctuate(t.word)
	}
}

// judge applies "unlikely" to the clause that it ends, or to the one that it opens.
func (s *splitter) judge(cue class) {
	verdict, was := doubted, s.open.role
	if cue == denyEitherCue {
		verdict = denied
	}
	s.open.role = verdict
	if s.open.substantial() {
		s.close()
		s.open.role = was
	}
}

func (s *splitter) punctuate(mark string) {
	now := &s.open.role
	switch mark {
	case "(":
		s.outer, s.open.tail = append(s.outer, *now), true
	case ")":
		if n := len(s.outer); n > 0 {
			*now, s.outer, s.open.tail = s.outer[n-1], s.outer[:n-1], false
		}
	case ",":
		// "No A, B" may deny B or assert it.
		if s.open.tail = true; *now == denied {
			*now = doubted
		}
	case ";", ".":
		if len(s.done) > 0 && s.done[len(s.done)-1].role != *now {
			return // "less likely: B"
		}
		if *now = main; s.said && mark == "." {
			*now = extra
		}
	}
}
