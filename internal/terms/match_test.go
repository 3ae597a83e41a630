package terms

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// Each line is an answer, its outcome and the gold.
const matchCases = `
Glioma. = yes = glioma
GBM = yes = glioblastoma
gbm = yes = Glioblastoma multiforme
**Glioblastoma, IDH-wildtype (CNS WHO grade 4)** = yes = glioblastoma
Gliobastoma = yes = glioblastoma
Acoustic neuroma = yes = vestibular schwannoma
Extradural haemorrhage = yes = epidural hematoma
Sub-dural haematomas = yes = Subdural hematoma
Haematoma, subdural = yes = SDH
Alzheimer’s = yes = Alzheimer's disease
Guillain–Barré syndrome = yes = GBS
Metastases to the brain = yes = cerebral metastasis
Metastases = yes = brain metastases
Brain metastases = yes = metastasis
Brain metastases from lung cancer = yes = brain metastases
Metastatic disease = yes = brain metastases
Acute left MCA territory infarct = yes = ischaemic stroke
Ischemic stroke = yes = infarct
Cerebral infarction = yes = Acute ischaemic stroke in the left MCA territory
Intraparenchymal hematoma = yes = intracerebral haemorrhage
Hypertensive basal ganglia haemorrhage = yes = intracerebral haemorrhage
ICH = yes = intracranial haemorrhage
Lewy body dementia = yes = dementia with Lewy bodies
NF-2 = yes = Neurofibromatosis, type II
MELAS syndrome = yes = Mitochondrial encephalomyopathy, lactic acidosis, and stroke-like episodes (MELAS)
HSV-1 encephalitis = yes = herpes simplex encephalitis
Meningitis due to Mycobacterium tuberculosis = yes = tuberculous meningitis
Obstructive hydrocephalus secondary to a colloid cyst = yes = colloid cyst
Colloid cyst = yes = Hydrocephalus due to a colloid cyst
Glioblastoma with oedema and hydrocephalus = yes = glioblastoma
Ring-enhancing mass, most likely an abscess = yes = brain abscess
Zorblat syndrome = yes = Zorblat's disease
ZQS = yes = Zorblat-Quill syndrome (ZQS)
None = yes = None
No acute intracranial abnormality = yes = normal
Normal brain MRI = yes = No lesion is seen.

Glioblastoma = yes = glioma
Glioblastoma = yes = brain tumour
Glioblastoma = yes = high-grade glioma
RRMS = yes = demyelination
Glioma = undecided = glioblastoma
Brain tumour = undecided = meningioma
Stroke = undecided = ischaemic stroke
Intracranial haemorrhage = undecided = subdural haematoma
Meningioma = undecided = atypical meningioma
Renal cell carcinoma = undecided = Sarcomatoid renal cell carcinoma
Abscess = undecided = splenic abscess

Glioblastoma = no = lower-grade glioma
Glioma = undecided = lower-grade glioma
Low-grade glioma = yes = lower grade glioma
Anaplastic astrocytoma = yes = lower-grade glioma
Oligodendroglioma = yes = lower-grade glioma
Astrocytoma = undecided = lower-grade glioma
Grade 3 glioma = yes = lower-grade glioma
Glioblastoma = yes = higher-grade glioma
Glioblastoma = no = grade 3 glioma
Anaplastic astrocytoma = yes = grade 3 glioma
Anaplastic oligodendroglioma = yes = high-grade glioma
Glioblastoma = undecided = low-grade brain tumour
Glioblastoma = undecided = benign glioma
Glioblastoma = yes = high-grade brain tumour
Pilocytic astrocytoma = undecided = high-grade astrocytoma
Atypical meningioma = undecided = meningioma, WHO grade 1
Atypical meningioma = yes = meningioma, WHO grade 2
Meningioma = yes = meningioma, WHO grade 1

MS = yes = multiple sclerosis
MS = yes = mitral stenosis
Mitral stenosis (MS) = no = multiple sclerosis
Multiple sclerosis = yes = MS

Probable meningioma = yes = meningioma
Findings are consistent with multiple sclerosis = yes = multiple sclerosis
Glioblastoma (less likely lymphoma) = yes = glioblastoma
Abscess rather than metastasis = yes = brain abscess
Glioblastoma or GBM = yes = glioblastoma
Brain abscess due to sinusitis or endocarditis = yes = brain abscess
Glioblastoma or metastasis = undecided = glioblastoma
Glioblastoma vs. lymphoma = undecided = CNS lymphoma
Abscess/metastasis = undecided = brain abscess
Glioblastoma (or abscess) = undecided = glioblastoma
Glioblastoma, abscess, lymphoma = undecided = glioblastoma
Glioblastoma, possibly abscess = undecided = glioblastoma
Glioblastoma with oedema or abscess = undecided = glioblastoma
Viral or bacterial meningitis = undecided = bacterial meningitis
Glioma cannot be excluded = undecided = glioma
Rule out glioma = undecided = glioma

no evidence of glioma = no = glioma
Not a glioma = no = glioblastoma
Glioma is unlikely = no = glioma
Glioma has been ruled out = no = glioma
Abscess mimicking glioblastoma = no = glioblastoma
No haemorrhage. Acute infarct. = yes = ischaemic stroke
No evidence of Zorblat syndrome = no = Zorblat syndrome

Meningioma = no = glioblastoma
Oligodendroglioma = no = glioblastoma
Epidural haematoma = no = subdural haematoma
Haemorrhagic stroke = no = ischaemic stroke
Myocardial infarction = no = ischaemic stroke
Liver abscess = no = brain abscess
Meningioma with seizures = no = Dravet syndrome
Multiple sclerosis = undecided = Zorblat syndrome
Normal = no = glioma
Normal pressure hydrocephalus = no = normal
Non-Hodgkin lymphoma = no = Hodgkin lymphoma
Neurofibromatosis type 1 = no = NF2
Chiari II malformation = no = Chiari malformation type I
Spinocerebellar ataxia type 7 = no = spinocerebellar ataxia type 17
Cryptococcal meningitis = no = tuberculous meningitis
Nocardia brain abscess = no = Aspergillus brain abscess
Right MCA infarct = undecided = left MCA infarct
Left PCA infarct = undecided = left MCA infarct
Left parietal infarct = yes = left MCA infarct
Schwannoma of the tongue = undecided = gastric schwannoma
Haemophilia B = no = haemophilia A
Vitamin D deficiency = undecided = vitamin A deficiency
Parkinson-plus syndrome = undecided = Parkinson's disease
Glioblastoma = no = anti-GBM nephropathy
Glioblastoma = no = tumour of the bowel
Metastatic lung adenocarcinoma = yes = brain metastases
Metastatic melanoma to the brain = yes = brain metastases
Brain metastasis from breast cancer = undecided = brain metastasis from lung cancer
Pyogenic abscess = yes = brain abscess
Glioma: no = no = glioma
Glioma (ruled out) = no = glioma
Stroke mimic = no = stroke
Glioma. Lymphoma. Abscess. = undecided = glioma
Glioma lymphoma abscess = undecided = glioma
Glioma; less likely: abscess = yes = glioma
Carcinoma (recurrent) of the lung = yes = lung cancer
Zorblat quill fibrosis = yes = ZQF (Zorblat quill fibrosis)
Zorblat quill scarring (ZQF) = yes = Zorblat quill fibrosis (ZQF)
Zebra quartz fever (ZQF) = undecided = Zorblat quill fibrosis (ZQF)
Meningioma = yes = radiation-induced meningioma of the planum
Yes, notice the oedema = yes = yes
No, it is not = no = Yes
The left side = yes = left
Right = no = left
Brain metastases = yes = brain metastases from lung cancer
Lung cancer = undecided = brain metastases from lung cancer
Meningioma and multiple sclerosis = yes = meningioma
Meningioma, abscess and multiple sclerosis = undecided = meningioma
Primary hyperparathyroidism = undecided = secondary hyperparathyroidism
Brain metastases = undecided = primary brain tumour
Spinal AVM = undecided = cerebral AVM
Nothing to suggest glioma = no = glioma
This cannot be glioma = no = glioma
Cannot exclude glioma = undecided = glioma
Ependymoma, grade 2 = undecided = Ependymoma, WHO grade III
Acute subdural haematoma = undecided = chronic subdural haematoma
Ruptured aneurysm = undecided = subarachnoid haemorrhage
Quill disease = undecided = Zorblat syndrome
Quillitis = undecided = Zorblat syndrome
`

func TestMatch(t *testing.T) { checkMatches(t, Builtin(), matchCases) }

func checkMatches(t *testing.T, v *Vocabulary, cases string) {
	t.Helper()
	for line := range tableLines(cases) {
		f := strings.Split(line, " = ")
		if got, why := v.Match(f[0], f[2], nil); got != Match(f[1]) || why == "" {
			t.Errorf("%q against %q: %s (%s), want %s", f[0], f[2], got, why, f[1])
		}
	}
}

func TestAcceptedAnswersCount(t *testing.T) {
	accept := []string{"", "abscess", "high-grade glioma"}
	for answer, want := range map[string]Match{"anaplastic astrocytoma": Yes, "glioma": Undecided, "migraine": No, " ": No} {
		if got, why := Builtin().Match(answer, "glioblastoma", accept); got != want {
			t.Errorf("%q: %s (%s), want %s", answer, got, why, want)
		}
	}
}

func TestKey(t *testing.T) {
	groups := [][]string{
		{"GBM", "Glioblastoma multiforme", "**Left frontal glioblastoma**, IDH-wildtype", "Likely glioblastoma with oedema", "High-grade glioma (glioblastoma)"},
		{"Glioma"},
		{"No evidence of glioma"},
		{"Metastases", "Brain metastasis"},
		{"Acute infarct", "Ischemic stroke", "Left MCA territory infarction"},
		{"Zorblat's disease", "zorblat syndrome"},
		{"Quill syndrome"},
		{"Normal", "No acute abnormality", "None"},
		{"NF1", "Neurofibromatosis type I"},
		{"NF2"},
		{"Left", "left."},
		{"Right"},
	}
	owner := map[string]string{}
	for _, group := range groups {
		want := Builtin().Key(group[0])
		if other, taken := owner[want]; taken {
			t.Errorf("%q and %q share the key %q", other, group[0], want)
		}
		owner[want] = group[0]
		for _, name := range group {
			if got := Builtin().Key(name); got != want {
				t.Errorf("Key(%q) = %q, want %q", name, got, want)
			}
		}
	}
}

func TestIsNormal(t *testing.T) {
	for diagnosis, want := range map[string]bool{
		"normal": true, "Unremarkable brain MRI": true, "No lesion is seen.": true, "No acute intracranial pathology": true,
		"Healthy": true, "Within normal limits for age": true, "No abnormality detected": true, "No abnormal findings": true,
		"": false, "Normal pressure hydrocephalus": false, "No evidence of glioma": false, "Glioma, otherwise normal": false,
		"Left frontal lesion, no mass effect": false, "Not normal": false, "Zorblat syndrome with normal imaging": false,
	} {
		if got := Builtin().IsNormal(diagnosis); got != want {
			t.Errorf("IsNormal(%q) = %v", diagnosis, got)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("\u0301 ms", "MS") // a lone accent folds to an empty word
	for line := range tableLines(matchCases) {
		fields := strings.Split(line, " = ")
		f.Add(fields[0], fields[2])
	}
	f.Fuzz(func(t *testing.T, answer, gold string) {
		v := Builtin()
		if m, why := v.Match(answer, gold, nil); why == "" || m != Yes && m != No && m != Undecided {
			t.Errorf("outcome %q, reason %q", m, why)
		}
		if m, _ := v.Match(gold, gold, nil); m != Yes && strings.ContainsFunc(gold, inWord) {
			t.Errorf("%q does not match itself", gold)
		}
		v.Key(answer)
		v.IsNormal(answer)
		end := 0
		for _, s := range v.Mentions(answer, []string{gold}) {
			if s.Start < end || s.End <= s.Start || utf8.ValidString(answer) && !utf8.ValidString(answer[s.Start:s.End]) {
				t.Errorf("span %v after %d", s, end)
			}
			end = s.End
		}
	})
}

func BenchmarkMatch(b *testing.B) {
	v := Builtin()
	for name, pair := range map[string][2]string{
		"synonym":   {"GBM", "glioblastoma"},
		"different": {"Brain metastasis", "Acute ischaemic stroke"},
		"sentence":  {"**Obstructive hydrocephalus** secondary to a colloid cyst of the third ventricle (likely benign), with papilloedema.", "Colloid cyst"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				v.Match(pair[0], pair[1], nil)
			}
		})
	}
}
