package terms

import (
	"strings"
	"testing"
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
Multiple sclerosis = no = Zorblat syndrome
Normal = no = glioma
Normal pressure hydrocephalus = no = normal
Non-Hodgkin lymphoma = no = Hodgkin lymphoma
Neurofibromatosis type 1 = no = NF2
Chiari II malformation = no = Chiari malformation type I
Spinocerebellar ataxia type 7 = no = spinocerebellar ataxia type 17
Cryptococcal meningitis = no = tuberculous meningitis
Nocardia brain abscess = no = Aspergillus brain abscess
Right MCA infarct = undecided = left MCA infarct
Frontal meningioma = undecided = cerebellar meningioma
Ependymoma, grade 2 = undecided = Ependymoma, WHO grade III
Acute subdural haematoma = undecided = chronic subdural haematoma
Ruptured aneurysm = undecided = subarachnoid haemorrhage
Quill disease = undecided = Zorblat syndrome
`

func TestMatch(t *testing.T) {
	for line := range tableLines(matchCases) {
		f := strings.Split(line, " = ")
		if got, why := Builtin().Match(f[0], f[2], nil); got != Match(f[1]) || why == "" {
			t.Errorf("%q against %q: %s (%s), want %s", f[0], f[2], got, why, f[1])
		}
	}
}

func TestTableLinksNameDiseases(t *testing.T) {
	if _, broken := parseTable(table); broken != nil {
		t.Errorf("links to no label: %q", broken)
	}
}
