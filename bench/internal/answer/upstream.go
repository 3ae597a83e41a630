package answer

import (
	"maps"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
)

var capital = lazy.Regexp(`\b[A-Z]\b(?: [a-z])?`)

// ChoiceUpstream extracts an option as MR-Bench does, faults included, so that
// published figures can be compared. It returns the first and the last candidate,
// and the rule that fired, which is upstream's ans_type:
//
//	0  the last valid letter, in either case, inside the first \boxed{}
//	1  capital letters that stand alone, after the last cue such as "answer is"
//	2  options whose text occurs in the reply
//	3  the option most like the reply; this rule never abstains
//
// Only an empty reply gives no candidate.
func ChoiceUpstream(reply string, options map[string]string) (first, last, rule string) {
	reply = clip(reply)
	labels := slices.Sorted(maps.Keys(options))
	if strings.TrimSpace(reply) == "" || len(labels) == 0 {
		return "", "", ""
	}
	if _, inside, ok := strings.Cut(reply, `\boxed{`); ok {
		inside, _, _ = strings.Cut(inside, "}")
		for _, c := range slices.Backward([]rune(inside)) {
			label := offered(string(c), options)
			if label != "" {
				return label, label, "0"
			}
		}
	}
	for _, cue := range []string{"## Final Response", "## Final Answer", "<answer>", "answer is", "answer:"} {
		if after, ok := cutLast(reply, cue); ok {
			reply = after
		}
	}
	var found []string
	for _, match := range capital().FindAllString(reply, -1) {
		_, ok := options[match[:1]]
		if ok && (match[0] != 'A' || len(match) == 1) {
			found = append(found, match[:1])
		}
	}
	if len(found) > 0 {
		return found[0], found[len(found)-1], "1"
	}
	first, last = quotedOptions(reply, labels, options)
	if first != "" {
		return first, last, "2"
	}
	best := -1.0
	for _, label := range labels {
		ratio := similarity(options[label], reply)
		if ratio > best {
			first, best = label, ratio
		}
	}
	return first, first, "3"
}

// quotedOptions returns the options whose text comes first and last in the reply.
func quotedOptions(reply string, labels []string, options map[string]string) (first, last string) {
	reply = strings.ToLower(reply)
	earliest, latest := len(reply), -1
	for _, label := range labels {
		text := strings.ToLower(options[label])
		at := strings.Index(reply, text)
		if text == "" || at < 0 {
			continue
		}
		if at < earliest {
			first, earliest = label, at
		}
		at = strings.LastIndex(reply, text)
		if at > latest {
			last, latest = label, at
		}
	}
	return first, last
}

// similarity is the ratio of Python's difflib.SequenceMatcher(None, a, b): twice
// the characters in matching blocks over the characters of both (Ratcliff and
// Obershelp).
func similarity(a, b string) float64 {
	m := blockMatcher{a: []rune(a), b: []rune(b), places: map[rune][]int{}}
	if len(m.a)+len(m.b) == 0 {
		return 1
	}
	for j, c := range m.b {
		m.places[c] = append(m.places[c], j)
	}
	// difflib's "autojunk": in a long b, no block starts from a common character.
	if len(m.b) >= 200 {
		maps.DeleteFunc(m.places, func(_ rune, at []int) bool { return len(at) > len(m.b)/100+1 })
	}
	return 2 * float64(m.matched(0, len(m.a), 0, len(m.b))) / float64(len(m.a)+len(m.b))
}

type blockMatcher struct {
	a, b   []rune
	places map[rune][]int // where each character stands in b
}

// matched counts the longest block that a[a0:a1] and b[b0:b1] share, and then
// the blocks on either side of it.
func (m blockMatcher) matched(a0, a1, b0, b1 int) int {
	i, j, size := a0, b0, 0
	var runs map[int]int
	for x := a0; x < a1; x++ {
		next := map[int]int{}
		for _, y := range m.places[m.a[x]] {
			if y >= b0 && y < b1 {
				next[y] = runs[y-1] + 1
				if next[y] > size {
					size = next[y]
					i, j = x-size+1, y-size+1
				}
			}
		}
		runs = next
	}
	for i > a0 && j > b0 && m.a[i-1] == m.b[j-1] {
		i, j, size = i-1, j-1, size+1
	}
	for i+size < a1 && j+size < b1 && m.a[i+size] == m.b[j+size] {
		size++
	}
	if size == 0 {
		return 0
	}
	return size + m.matched(a0, i, b0, j) + m.matched(i+size, a1, j+size, b1)
}
