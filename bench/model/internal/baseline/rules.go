package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/volume"
)

// Signs that follow from other findings.
const (
	noLesion      sign = "no lesion"
	anyLesion     sign = "a lesion"
	single        sign = "a single lesion"
	multiple      sign = "several lesions"
	widespread    sign = "disease on both sides"
	small         sign = "small size"
	large         sign = "large size"
	deep          sign = "a deep position"
	lucent        sign = "low density"
	solid         sign = "solid enhancement"
	noEnhancement sign = "no enhancement"
	freeDiffusion sign = "free diffusion"
)

// Cues in the history.
const (
	sudden      sign = "an abrupt onset"
	progressive sign = "a progressive course"
	relapsing   sign = "an episodic course"
	vascular    sign = "vascular risk"
	bleeding    sign = "a risk of bleeding"
	cancer      sign = "a risk of cancer"
	infection   sign = "signs of infection"
	seizure     sign = "a seizure"
	young       sign = "youth"
	old         sign = "older age"
)

var (
	cueWords = map[sign]lazy.Pattern{
		sudden:      words(`sudden|abrupt|acute|woke|hours? ago`),
		progressive: words(`progressive|worsening|gradual`),
		relapsing:   words(`relaps|episodes|recovered|optic neuritis`),
		vascular:    words(`hypertensi|diabet|atrial fibrillation`),
		bleeding:    words(`anticoagul|warfarin|vomit`),
		cancer:      words(`cancer|carcinoma|melanoma|malignan|weight loss`),
		infection:   words(`fever|febrile|sepsis|endocarditis`),
		seizure:     words(`seizure|convuls|epilep`),
	}
	ageWords = lazy.Regexp(`\b(\d{1,3})[- ]years?[- ]old|\bage\W{1,4}(\d{1,3})`)
)

// A rule scores a diagnosis by adding the weights of the signs that are present.
// The weights are textbook neuroradiology in round numbers, not fitted to data.
// A cue from the history weighs 1 at most, and a telling sign 3 or more.
type rule struct {
	diagnosis string
	prior     float64
	weights   weights
}

type weights map[sign]float64

var rules = []rule{
	{"normal", 1, weights{noLesion: 8, anyLesion: -8}},
	{"acute ischaemic stroke", 1, weights{
		restricts: 5, freeDiffusion: -4, cortical: 1, single: 0.5, lucent: 1, noEnhancement: 0.5, enhances: -2, oedema: -1.5, blood: -2, cavity: -2,
		sudden: 1, vascular: 0.5, old: 0.3, progressive: -1,
	}},
	{"glioblastoma", 0.5, weights{
		ring: 2.5, enhances: 1, single: 1, large: 1.5, oedema: 1, massEffect: 0.5, small: -2, multiple: -1.5, noEnhancement: -3,
		progressive: 0.7, seizure: 0.5, old: 0.3, sudden: -0.5,
	}},
	{"brain metastases", 0.5, weights{
		enhances: 2, multiple: 1.5, widespread: 0.5, oedema: 2, solid: 0.5, ring: 0.5, noEnhancement: -3,
		cancer: 1, progressive: 0.5, seizure: 0.3, old: 0.3, young: -0.5, sudden: -0.5,
	}},
	{"intracerebral haemorrhage", 0.5, weights{
		blood: 6, single: 0.5, deep: 0.5, enhances: -2, lucent: -2,
		sudden: 0.8, bleeding: 1, vascular: 0.5,
	}},
	{"epidural haematoma", -4, weights{blood: 6, biconvex: 7, enhances: -4}},
	{"subdural haematoma", -4, weights{blood: 4, crescentic: 11, enhances: -4}},
	{"subarachnoid haemorrhage", -4, weights{blood: 6, sulcal: 7, enhances: -4}},
	{"intraventricular haemorrhage", -4, weights{blood: 6, inVentricle: 7, enhances: -4}},
	{"multiple sclerosis", 0.5, weights{
		multiple: 1.5, widespread: 1, periventricular: 2, small: 1, noEnhancement: 0.5, single: -1, large: -1, oedema: -2, massEffect: -2, restricts: -1, blood: -2, lucent: -2,
		young: 1, relapsing: 1, old: -1,
	}},
	{"cerebral small vessel disease", 0, weights{
		multiple: 1, widespread: 1, small: 1, periventricular: 1, noEnhancement: 0.5, enhances: -3, oedema: -2, massEffect: -2, restricts: -1, large: -1,
		old: 0.7, vascular: 0.5, young: -1,
	}},
	{"low-grade glioma", 0, weights{
		single: 1, noEnhancement: 1.5, freeDiffusion: 1, large: 0.5, cortical: 0.5, enhances: -2, restricts: -2, blood: -2,
		seizure: 0.7, young: 0.5, old: -0.5, sudden: -0.5,
	}},
	{"chronic infarct", 0, weights{cavity: 5, freeDiffusion: 0.5, cortical: 0.5, enhances: -2, massEffect: -2, oedema: -1, vascular: 0.3}},
	{"meningioma", 0, weights{extraAxial: 6, solid: 2, single: 1, cortical: 1, noEnhancement: -3, blood: -2, progressive: 0.3}},
	{"brain abscess", -1, weights{ring: 3, restricts: 3.5, oedema: 1.5, freeDiffusion: -3, noEnhancement: -3, infection: 1}},
	{"primary CNS lymphoma", -1, weights{solid: 2.5, restricts: 2, periventricular: 1, deep: 1, oedema: 0.5, noEnhancement: -3}},
}

// present returns every sign that the findings show or imply.
func (f findings) present() map[sign]bool {
	if f.count == 0 {
		return map[sign]bool{noLesion: f.source != ""}
	}
	has := maps.Clone(f.signs)
	lacks := func(s sign) bool { present, known := f.signs[s]; return known && !present }
	has[anyLesion], has[single], has[multiple] = true, f.count == 1 && !f.bothSides, f.count > 1
	has[small], has[large] = f.sizeMM > 0 && f.sizeMM < 20, f.sizeMM >= 35
	has[widespread] = f.bothSides
	has[deep], has[lucent] = f.region == deepGrey, f.signal[volume.CT] == dark
	has[solid], has[noEnhancement] = has[enhances] && !has[ring], lacks(enhances) && !has[ring]
	// Few things but blood are dense on plain CT, bright on plain T1, or dark on both T2 and FLAIR.
	has[blood] = has[blood] || f.signal[volume.CT] == bright || f.signal[volume.T1] == bright ||
		f.signal[volume.T2] == dark && f.signal[volume.FLAIR] != bright ||
		f.signal[volume.FLAIR] == dark && f.signal[volume.ADC] == dark
	has[restricts] = has[restricts] || !lacks(restricts) && f.signal[volume.DWI] == bright && f.signal[volume.ADC] != bright
	has[freeDiffusion] = lacks(restricts)
	return has
}

func cuesIn(history string) map[sign]bool {
	has := map[sign]bool{}
	history = strings.ToLower(history)
	for _, sentence := range sentences(history) {
		for cue, pattern := range cueWords {
			affirmed, _ := mentions(sentence, pattern)
			has[cue] = has[cue] || affirmed
		}
	}
	match := ageWords().FindStringSubmatch(history)
	if match != nil {
		age, _ := strconv.Atoi(match[1] + match[2]) // one of them holds the digits
		has[young], has[old] = age < 45, age >= 60
	}
	return has
}

// score also returns the signs that speak for the diagnosis, strongest first.
func (r rule) score(has map[sign]bool) (score float64, support []string) {
	signs := slices.Sorted(maps.Keys(r.weights)) // a fixed order gives a fixed sum
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(r.weights[b], r.weights[a]) })
	score = r.prior
	for _, s := range signs {
		if has[s] {
			score += r.weights[s]
			if r.weights[s] > 0 {
				support = append(support, string(s))
			}
		}
	}
	return score, support
}

// diagnose ranks up to five diagnoses, and says why the first is first.
func diagnose(f findings, history string) (ranked []string, rationale string) {
	has := f.present()
	maps.Copy(has, cuesIn(history))
	type candidate struct {
		diagnosis string
		score     float64
		support   []string
	}
	candidates := make([]candidate, len(rules))
	for i, r := range rules {
		score, support := r.score(has)
		candidates[i] = candidate{r.diagnosis, score, support}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for i, c := range candidates[:5] {
		if i == 0 || c.score > 0 {
			ranked = append(ranked, c.diagnosis)
		}
	}

	rationale = "There is no imaging evidence that I can read, so this goes by the history alone."
	if f.source != "" {
		rationale = fmt.Sprintf("From %s: %s", f.source, f.describe())
	}
	best := candidates[0]
	if len(best.support) > 0 && !has[noLesion] {
		rationale += fmt.Sprintf(" In favour of %s: %s.", best.diagnosis, strings.Join(best.support, ", "))
	}
	return ranked, rationale
}
