package baseline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/volume"
)

// words compiles alternatives that must each begin a word, in lower-case text.
func words(alternatives string) lazy.Pattern {
	return lazy.Regexp(`\b(?:` + alternatives + `)`)
}

var (
	sentenceEnd = lazy.Regexp(`[.;!?](?:\s+|$)|\n`)

	// As in NegEx (Chapman and others, 2001), a negation reaches forwards to
	// the end of its sentence, or to a word that turns the sentence round.
	negation      = words(`no\b|not\b|non-?|without\b|neither\b|nor\b|absence of|negative for|lacks?\b|denies|never\b|spar(?:es|ing)\b`)
	turnsRound    = words(`but\b|however|although|except|apart from|with\b|which\b|there (?:is|are)|and (?:it|is|has|shows)\b|(?:non-?|un)\w+\W`)
	negationAfter = lazy.Regexp(`^\w*(?: \w+)?(?::| is| are| was| were) (?:absent|not\b|no\b|none\b|spared)`)

	lesionWord = words(`lesion|mass(?:es)?\b(?:$|[^ ]| [^e]| e[^f])|foc(?:us|i)\b|nodul|plaque|tumou?r|collection|ha?ematoma|infarct|abnormalit|areas? of|cavity|hy(?:per|po)(?:intens|dens|attenuat)`)
	normalWord = words(`normal|unremarkable`)
	counted    = lazy.Regexp(`\b(\d+|one|two|three|four|five|six|seven|eight|nine|ten|single|solitary|multiple|several|numerous|many|scattered|multifocal)(?: [a-z][a-z0-9/-]*,?){0,5}? (lesions?|mass(?:es)?|foci|nodules?|plaques?|areas)\b`)
	plural     = words(`lesions|confluent|masses|foci\b|nodules|plaques|hyperintensities`)
	laterItem  = words(`lesion (?:[2-9]|\d\d+)\b|the other (?:\w+ )?measures?\b`)
	overview   = words(`by volume, they|they (?:keep to|lie in) the territor`) // of all the lesions, so not the place of the main one
	bothSides  = words(`bilateral|both (?:sides|(?:cerebral )?hemispheres)|each side|both lateral ventricles`)
	sideWord   = words(`(?:left|right)\b`)
	length     = lazy.Regexp(`((?:\d+(?:\.\d+)? ?[x×] ?)*\d+(?:\.\d+)?)[ -]?(mm|cm)\b`)
	number     = lazy.Regexp(`\d+(?:\.\d+)?`)
	signalWord = words(`(hyper(?:intens|dens|attenuat)|bright|high (?:\w+ )?(?:signal|density|attenuation))|(hypo(?:intens|dens|attenuat)|dark|low (?:\w+ )?(?:signal|density|attenuation))|iso(?:intens|dens)`)
	onSequence = lazy.Regexp(`^[a-z ]{0,12} (?:on|in) `)
	densities  = lazy.Regexp(`dens|attenuat`)
)

var signWords = map[sign]lazy.Pattern{
	enhances:        words(`(?:non)?enhanc`),
	ring:            words(`(?:ring|rim|peripheral(?:ly)?)(?:-like)?[ -]enhanc|enhancing (?:rim|ring|wall)|(?:ring|rim) of enhanc|central necrosis|necrotic (?:core|cent)`),
	restricts:       words(`restrict|reduced diffusi`),
	oedema:          words(`o?edema`),
	blood:           words(`(?:non)?ha?emorrhag|ha?ematoma|blood\b|blooming`),
	massEffect:      words(`mass effect|shift|effac|herniat`),
	periventricular: words(`periventricular|(?:abuts?|abutting|touches|perpendicular to|adjacent to) the (?:\w+ ){0,2}ventric|callos|dawson`),
	cortical:        words(`cortex|cortical\b|gyr(?:al|iform)|wedge|territory|gr[ae]y-white`),
	extraAxial:      words(`extra-?axial|dural[ -](?:tail|based|attach)`),
	cavity:          words(`encephalomalac|volume loss|ex[ -]vacuo|(?:signal|density) of fluid|follows (?:csf|fluid)|csf[ -](?:signal|intensity|density)`),
}

// formWords are read of the main lesion only.
var formWords = map[sign]lazy.Pattern{
	biconvex:    words(`bi-?convex|lens-shaped|lentiform (?:\S+ )?collection`),
	crescentic:  words(`crescent|sheet-like`),
	sulcal:      words(`follow(?:s|ing) the (?:sulci|basal cisterns)|(?:in|within|fills?|filling) the (?:sulci|basal cisterns)`),
	inVentricle: words(`intraventricular`),
}

var sequenceWords = map[volume.Sequence]lazy.Pattern{
	volume.T1:    words(`t1(?:w|wi)?(?:$|[^a-z+ ]| (?:$|[^aw]|a[^f]|w[^i]))`),
	volume.T1c:   words(`t1c\b|t1\+c|t1\S* (?:after|with) (?:contrast|gadolinium)|(?:post-?contrast|contrast-enhanced) t1`),
	volume.T2:    words(`t2(?:w|wi)?(?:$|[^a-z*])`),
	volume.FLAIR: words(`flair`),
	volume.DWI:   words(`dwi\b|diffusion-weighted`),
	volume.ADC:   words(`adc\b`),
	volume.CT:    words(`ct\b`),
}

// The regions that the reader can name.
const (
	frontalLobe   = "frontal lobe"
	parietalLobe  = "parietal lobe"
	temporalLobe  = "temporal lobe"
	occipitalLobe = "occipital lobe"
	deepGrey      = "basal ganglia and thalamus"
	cerebellum    = "cerebellum"
	brainstem     = "brainstem"
)

var regionWords = map[string]lazy.Pattern{
	frontalLobe:   words(`front(?:al|o)`),
	parietalLobe:  words(`pariet`),
	temporalLobe:  words(`tempor(?:al|o)`),
	occipitalLobe: words(`occipit`),
	deepGrey:      words(`basal ganglia|thalam|putam|caudate|lentiform|capsul(?:e|ar)\b|deep (?:gr[ae]y|nuclei|structures)`),
	cerebellum:    words(`cerebell|posterior fossa`),
	brainstem:     words(`brain ?stem|pons|pontine|midbrain`),
}

var numerals = map[string]int{
	"one": 1, "single": 1, "solitary": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8,
	"nine": 9, "ten": 10, "multiple": 4, "several": 4, "multifocal": 4, "scattered": 6, "numerous": 10, "many": 10,
}

func sentences(text string) []string {
	return slices.DeleteFunc(sentenceEnd().Split(text, -1), func(s string) bool { return strings.TrimSpace(s) == "" })
}

// negated reports whether the words from start to end of a sentence are denied.
func negated(sentence string, start, end int) bool {
	const reach = 200 // bytes; it also keeps a long sentence from costing its length squared
	if strings.HasPrefix(sentence[start:], "non") || negationAfter().MatchString(sentence[end:]) {
		return true
	}
	before := sentence[max(0, start-reach):start]
	cues := negation().FindAllStringIndex(before, -1)
	return cues != nil && !turnsRound().MatchString(before[cues[len(cues)-1][0]:])
}

// mentions reports whether a sentence affirms the pattern, and whether it names it at all.
func mentions(sentence string, pattern lazy.Pattern) (affirmed, named bool) {
	found := pattern().FindAllStringIndex(sentence, -1)
	return slices.ContainsFunc(found, func(at []int) bool { return !negated(sentence, at[0], at[1]) }), found != nil
}

// firstNamed returns the key whose pattern comes first in text.
func firstNamed[K ~string](text string, patterns map[K]lazy.Pattern) (first K) {
	earliest := len(text)
	for key, pattern := range patterns {
		at := pattern().FindStringIndex(text)
		if at != nil && (at[0] < earliest || at[0] == earliest && key > first) {
			first, earliest = key, at[0]
		}
	}
	return first
}

// readFindings reads a radiologist's text, or one made from a mask.
func readFindings(text string) findings {
	f := newFindings("the findings")
	var understood, pastMain, oneSided bool
	for _, sentence := range sentences(strings.ToLower(text)) {
		lesion, named := mentions(sentence, lesionWord)
		understood = understood || named || normalWord().MatchString(sentence)
		if lesion {
			f.count = max(f.count, 1, countIn(sentence))
			f.bothSides = f.bothSides || bothSides().MatchString(sentence)
		}
		if laterItem().MatchString(sentence) {
			pastMain = true
			f.bothSides = f.bothSides || !oneSided && !slices.Contains([]string{"", f.side}, sideWord().FindString(sentence))
		}
		oneSided = oneSided || lesion && strings.Contains(sentence, "lesions, mostly on the")
		f.readSigns(sentence, signWords)
		if !pastMain && !overview().MatchString(sentence) {
			f.readSigns(sentence, formWords)
			f.readSignal(sentence)
			if lesion || !named && f.count > 0 && !normalWord().MatchString(sentence) {
				f.readPlace(sentence)
			}
		}
	}
	if f.signs[enhances] || f.signs[restricts] || f.signs[blood] || f.signs[cavity] || f.signs[oedema] {
		f.count, understood = max(f.count, 1), true
	}
	if !understood {
		return findings{}
	}
	return f
}

func countIn(sentence string) int {
	for _, match := range counted().FindAllStringSubmatch(sentence, -1) {
		if length().MatchString(match[0]) { // "a 12 mm lesion"
			continue
		}
		n, err := strconv.Atoi(match[1])
		if err == nil {
			return n
		}
		return numerals[match[1]]
	}
	if affirmed, _ := mentions(sentence, plural); affirmed {
		return numerals["several"]
	}
	return 0
}

// readSigns notes each sign that a sentence names. A sign of any lesion counts.
func (f *findings) readSigns(sentence string, patterns map[sign]lazy.Pattern) {
	for s, pattern := range patterns {
		if affirmed, named := mentions(sentence, pattern); named {
			f.signs[s] = f.signs[s] || affirmed
		}
	}
}

// readPlace keeps the first side, region and size that it meets.
func (f *findings) readPlace(sentence string) {
	at := signWords[massEffect]().FindStringIndex(sentence)
	if at != nil { // a shift has its own side and size
		sentence = sentence[:strings.LastIndexAny(sentence[:at[0]], ",(")+1]
	}
	if f.side == "" {
		f.side = sideWord().FindString(sentence)
	}
	if f.region == "" {
		f.region = firstNamed(sentence, regionWords)
	}
	match := length().FindStringSubmatch(sentence)
	if match != nil && f.sizeMM == 0 {
		f.sizeMM = slices.Max(numbersIn(match[1]))
		if match[2] == "cm" {
			f.sizeMM *= 10
		}
	}
}

func numbersIn(text string) []float64 {
	var values []float64
	for _, digits := range number().FindAllString(text, -1) {
		value, _ := strconv.ParseFloat(digits, 64) // too many digits give infinity, which compares as it should
		values = append(values, value)
	}
	return values
}

// readSignal pairs each word for brightness with the sequences after it, as in
// "hyperintense on T2 and FLAIR", or else before it, as in "T2-hyperintense".
func (f *findings) readSignal(sentence string) {
	found := signalWord().FindAllStringSubmatchIndex(sentence, -1)
	for i, at := range found {
		start, end := 0, len(sentence)
		if i > 0 {
			start = found[i-1][1]
		}
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		if negated(sentence, at[0], at[1]) {
			continue
		}
		scope := sentence[start:at[1]]
		if densities().MatchString(sentence[at[0]:at[1]]) {
			scope = "ct"
		} else if after := sentence[at[1]:end]; onSequence().MatchString(after) && firstNamed(after, sequenceWords) != "" {
			scope = after
		}
		for sequence, pattern := range sequenceWords {
			_, known := f.signal[sequence]
			if !known && pattern().MatchString(scope) {
				f.signal[sequence] = signalOf(at)
			}
		}
	}
}

// signalOf returns the brightness that a match of signalWord stands for.
func signalOf(match []int) int {
	switch {
	case match[2] >= 0:
		return bright
	case match[4] >= 0:
		return dark
	}
	return similar
}
