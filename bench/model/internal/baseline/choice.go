package baseline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/volume"
)

// A topic is a kind of multiple-choice question that measurements can answer.
type topic struct {
	asks lazy.Pattern
	// fit says how well an option agrees with what was seen; 0 is not at all.
	fit func(option string, s seen) float64
}

type seen struct {
	findings
	question string
	views    []*view
}

// topics are tried in order, since most questions name a lesion in passing.
var topics = []topic{
	{words(`(?:which|what) (?:\w+ ){0,3}(?:sequence|weighting|modality)|(?:kind|type) of (?:image|scan)`), fitSequence},
	{words(`how many|number of`), func(option string, s seen) float64 { return fitNumber(option, float64(s.count)) }},
	{words(`how (?:large|big|wide|long)|size\b|diameter`), fitSize},
	{words(`(?:which|what) (?:side|(?:cerebral )?hemisphere)|left or right`), fitSide},
	{words(`(?:which|what) (?:region|lobe|part)|where\b`), func(option string, s seen) float64 {
		return agree(s.region != "" && firstNamed(option, regionWords) == s.region)
	}},
	{words(`bright|dark|signal|intensity|density|compared? (?:with|to)`), fitSignal},
	{words(`enhance(?:ment)?\b`), fitEnhancement},
	{words(`(?:is|are) there|do(?:es)? th\w+ (?:\w+ )?show|can you see|visible|present\b`), func(option string, s seen) float64 {
		return agree(lesionWord().MatchString(s.question) && denial().MatchString(option) == (s.count == 0))
	}},
}

var (
	denial = words(`no\b|not\b|none\b|normal\b|absent`)
	below  = words(`under|less|fewer|below|smaller|up to|at most`)
	above  = words(`over|more|above|larger|greater|at least`)
)

// choose answers a question about what the images show, and no other.
func choose(q query, f findings, views []*view) string {
	s := seen{f, strings.ToLower(q.question), views}
	asked := slices.IndexFunc(topics, func(t topic) bool { return t.asks().MatchString(s.question) })
	if f.source == "" || asked < 0 {
		return cannotAnswer
	}
	var letter string
	var best float64
	for _, o := range q.options {
		fit := topics[asked].fit(strings.ToLower(o.text), s)
		if fit > best {
			letter, best = o.letter, fit
		}
	}
	if letter == "" {
		return f.describe() + " I cannot answer: no option fits what I measured."
	}
	return fmt.Sprintf(`%s The answer is \boxed{%s}.`, f.describe(), letter)
}

func agree(fits bool) float64 {
	if fits {
		return 1
	}
	return 0
}

func fitSide(option string, s seen) float64 {
	switch {
	case s.count == 0:
		return agree(denial().MatchString(option))
	case strings.Contains(option, "both") || bothSides().MatchString(option):
		return 2 * agree(s.bothSides)
	}
	return agree(s.side != "" && sideWord().FindString(option) == s.side)
}

func fitSize(option string, s seen) float64 {
	if s.sizeMM == 0 {
		return 0
	}
	if strings.Contains(option, "cm") {
		return fitNumber(option, s.sizeMM/10)
	}
	return fitNumber(option, s.sizeMM)
}

// fitNumber is 1 for a value within an option such as "two", "2 to 4" or
// "more than 5", and falls with the distance from it.
func fitNumber(option string, value float64) float64 {
	bounds := numbersIn(option)
	for word := range strings.FieldsFuncSeq(option, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if n, ok := numerals[word]; ok {
			bounds = append(bounds, float64(n))
		}
	}
	if bounds == nil {
		return agree(value == 0 && denial().MatchString(option))
	}
	low, high := slices.Min(bounds), slices.Max(bounds)
	margin := 0.01 * agree(strings.Contains(option, "than")) // "more than 3" leaves 3 out
	if below().MatchString(option) {
		low, high = 0, high-margin
	} else if above().MatchString(option) {
		low, high = low+margin, math.Inf(1)
	}
	return 1 / (1 + max(low-value, value-high, 0))
}

func fitSignal(option string, s seen) float64 {
	sequence := firstNamed(s.question, sequenceWords)
	if sequence == "" && len(s.views) > 0 {
		sequence = s.views[0].sequence
	}
	signal, known := s.signal[sequence]
	match := signalWord().FindStringSubmatchIndex(option)
	if match != nil {
		return agree(known && signalOf(match) == signal)
	}
	return agree(known && signal == similar) / 2 // "about the same"
}

func fitEnhancement(option string, s seen) float64 {
	if denial().MatchString(option) {
		return agree(!s.signs[enhances])
	}
	isRing := strings.Contains(option, "ring") || strings.Contains(option, "rim")
	return agree(s.signs[enhances]) * (1 + agree(isRing == s.signs[ring]))
}

// lookalikes are the sequences that are most easily taken for each other.
var lookalikes = map[volume.Sequence]volume.Sequence{
	volume.T1: volume.T1c, volume.T1c: volume.T1, volume.T2: volume.ADC, volume.ADC: volume.T2,
	volume.FLAIR: volume.DWI, volume.DWI: volume.FLAIR,
}

func fitSequence(option string, s seen) float64 {
	named := firstNamed(option, sequenceWords)
	if strings.Contains(option, "flair") { // "T2-FLAIR"
		named = volume.FLAIR
	}
	if len(s.views) == 0 || named == "" {
		return 0
	}
	sequence := s.views[0].sequence
	return 2*agree(named == sequence) + agree(named == lookalikes[sequence])
}
