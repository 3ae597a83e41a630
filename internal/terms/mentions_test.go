package terms

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Each line is a diagnosis and a text, in which braces mark its mentions.
const mentionCases = `
glioblastoma = A ring-enhancing mass, typical of {GBM}. {Glioblastoma multiforme} is likely.
glioma = Appearances of a {pilocytic astrocytoma}.
glioblastoma = A large tumour, probably a glioma.
multiple sclerosis = TR 9000 ms, TE 120 MS. Time in ms. Multiple lesions; mesial temporal sclerosis. Ms Smith.
multiple sclerosis = Plaques of {MS}, or {RRMS}; known {multiple sclerosis}.
brain metastases = Three nodules in keeping with {metastases}.
brain metastases = She met the criteria for admission. Goals were not met.
brain metastases = Probably a {met}, a solitary {met}, or several {mets}.
brain metastases = Known liver metastases.
ischaemic stroke = A wedge-shaped {infarct} of the left MCA territory.
ischaemic stroke = Previous myocardial infarction.
subdural haematoma = Une lésion: {sub-dural haemorrhage} ({SDH}).
Hydrocephalus due to a colloid cyst = There is hydrocephalus and a {colloid cyst}.
hydrocephalus = There is {hydrocephalus}.
Glioblastoma with oedema and haemorrhage = There is oedema and haemorrhage.
Zorblat-Quill syndrome (ZQS) = Features of {Zorblat–Quill} disease, or {ZQS}.
Parkinson disease = Axial PD and T2 images.
posterior reversible encephalopathy syndrome = The pres note says {PRES}.
meningioma = No {meningioma} is seen.
normal = The ventricles are normal.
`

func TestMentions(t *testing.T) {
	marked := regexp.MustCompile(`\{(.*?)\}`)
	for line := range tableLines(mentionCases) {
		diagnosis, text, _ := strings.Cut(line, " = ")
		var want, got []string
		for _, m := range marked.FindAllStringSubmatch(text, -1) {
			want = append(want, m[1])
		}
		text = marked.ReplaceAllString(text, "$1")
		for _, s := range Builtin().Mentions(text, []string{diagnosis}) {
			got = append(got, text[s.Start:s.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s in %q: %q, want %q", diagnosis, text, got, want)
		}
	}
}

func TestDescriptionMentionsNoDiagnosis(t *testing.T) {
	const findings = `There are multiple lesions. Lesion 1: left frontal lobe, 42 x 35 x 30 mm (21.3 ml), rounded.
It is hypointense on T1, hyperintense on T2 and FLAIR (TE 90 ms). It shows ring enhancement. It restricts diffusion.
There is surrounding oedema and a necrotic, cystic centre. It abuts the lateral ventricle. It reaches the cortex.
Lesion 2: periventricular white matter, hyperdense mass. The midline is shifted 4 mm to the right. It does not enhance.`
	v := Builtin()
	for _, c := range v.concepts {
		if spans := v.Mentions(findings, []string{c.label}); spans != nil && !strings.Contains(c.label, "oedema") {
			t.Errorf("%s is found in %q", c.label, findings[spans[0].Start:spans[0].End])
		}
	}
	for _, diagnosis := range []string{"Necrotic ring-enhancing tumour", "Left frontal lesion", "Tumour with surrounding oedema", "Metastases and oedema"} {
		if spans := v.Mentions(findings, []string{diagnosis}); spans != nil {
			t.Errorf("%s is found in %q", diagnosis, findings[spans[0].Start:spans[0].End])
		}
	}
}
