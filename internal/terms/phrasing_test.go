package terms

import "testing"

// Answers as a model phrases them, in the form of matchCases. The outcomes are model-labelled.
const neuroradiologyCases = `
Butterfly glioblastoma = yes = Glioblastoma, IDH-wildtype
High-grade glial neoplasm (glioblastoma) with central necrosis and vasogenic edema = yes = Left temporal glioblastoma
Oligodendroglioma = yes = Oligodendroglioma, IDH-mutant and 1p/19q-codeleted
Diffuse midline glioma, H3 K27M-mutant = yes = Diffuse midline glioma, H3 K27-altered
Meningioma = yes = Left sphenoid wing meningioma en plaque with hyperostosis
Schwannoma of the eighth cranial nerve = yes = Vestibular schwannoma
Pituitary macroadenoma with suprasellar extension and chiasmal compression = yes = Non-functioning pituitary macroadenoma
Hemorrhagic pituitary macroadenoma with apoplexy = yes = Pituitary apoplexy
Primary CNS diffuse large B-cell lymphoma = yes = CNS lymphoma
PCNSL = yes = Primary diffuse large B-cell lymphoma of the CNS
Hemorrhagic metastases (melanoma) = yes = Melanoma brain metastases
Leptomeningeal spread of breast cancer = yes = Leptomeningeal carcinomatosis
Basilar tip aneurysm = yes = Cerebral aneurysm
Thrombosis of the left transverse and sigmoid sinuses = yes = Dural venous sinus thrombosis
Cerebral AVM = yes = Spetzler-Martin grade III arteriovenous malformation
Dural AV fistula with cortical venous reflux = yes = Cognard type IIb dural arteriovenous fistula
CNS toxoplasmosis in an AIDS patient = yes = Cerebral toxoplasmosis
Absent corpus callosum with colpocephaly = yes = Agenesis of the corpus callosum
Complete absence of the corpus callosum = yes = Callosal agenesis
Neuromyelitis optica spectrum disorder = yes = AQP4-IgG-seropositive NMOSD
No significant intracranial abnormality; age-appropriate appearances = yes = Normal
Metastasis until proven otherwise = yes = Brain metastasis
L4-L5 paracentral disc extrusion compressing the left L5 nerve root = yes = Lumbar disc herniation
Glioblastoma is favored over metastasis = yes = Glioblastoma

Glioblastoma with hemorrhage = no = Cavernous malformation with haemorrhage
Meningioma with hydrocephalus = no = Colloid cyst with hydrocephalus
Tumefactive MS = no = Glioblastoma
Tumor recurrence (glioblastoma) = no = Radiation necrosis
Findings are not typical of multiple sclerosis; favor small vessel disease = no = Multiple sclerosis
Abscess is unlikely given the lack of restricted diffusion; glioblastoma = no = Brain abscess
Glioma is not suspected = no = Glioma
The appearance argues against glioma = no = Glioma

IDH-wildtype astrocytoma = undecided = IDH-mutant astrocytoma
WNT-activated medulloblastoma = undecided = SHH-activated medulloblastoma
Hypoglossal nerve schwannoma = undecided = Vagus nerve schwannoma
Unruptured MCA aneurysm = undecided = Ruptured MCA aneurysm
Disc herniation at L4-L5 = undecided = Disc herniation at C5-C6
Hemorrhagic metastasis = no = Intracerebral haemorrhage
PML in a patient with multiple sclerosis = undecided = Multiple sclerosis
Closed-lip schizencephaly = undecided = Open-lip schizencephaly
Low suspicion for stroke = undecided = Stroke
I doubt this is a meningioma = undecided = Meningioma
Could be a meningioma, but schwannoma is equally likely = undecided = Meningioma
Ring-enhancing lesion (abscess, metastasis, or glioblastoma) = undecided = Brain abscess
Demyelination (MS/ADEM) = undecided = ADEM
`

func TestNeuroradiologyAnswers(t *testing.T) { checkMatches(t, Builtin(), neuroradiologyCases) }

// A circumstance may be left out but not replaced, and a subtype is no circumstance.
const circumstanceCases = `
Xanthoma disseminatum = yes = Xanthoma disseminatum involving the pituitary stalk and upper airway
Synovial sarcoma of the kidney = yes = Primary renal synovial sarcoma harboring an SS18-SSX2 fusion
Kawasaki disease = yes = Atypical Kawasaki disease with giant coronary aneurysms
Gastric adenocarcinoma = yes = pT3N1M0 gastric adenocarcinoma
Schwannoma = yes = Sciatic nerve schwannoma
Immune checkpoint inhibitor-related colitis = yes = Nivolumab-induced colitis
Cardiac myxoma = yes = Left atrial myxoma
Disseminated nocardiosis = yes = Disseminated Nocardia farcinica infection
Uterine artery pseudoaneurysm = yes = Post-cesarean uterine artery pseudoaneurysm
Obturator hernia with small bowel obstruction = yes = Incarcerated left obturator hernia
KMT2A-related disorder (Wiedemann-Steiner syndrome) = yes = Wiedemann-Steiner syndrome
STXBP1 encephalopathy = yes = Developmental and epileptic encephalopathy caused by an STXBP1 mutation
Crohn's disease with enterovesical fistula = yes = Enterovesical fistula
Wilson's disease, a disorder of copper metabolism, with liver cirrhosis = yes = Wilson disease
Tuberculous osteomyelitis of the sternum = yes = Primary sternal tuberculosis
Metastatic cardiac angiosarcoma = yes = Primary cardiac angiosarcoma with lung metastases
Currarino syndrome (sacral agenesis, teratoma) = yes = Currarino syndrome
Moyamoya disease causing an infarct = yes = ischaemic stroke
Zorblat quill bursopathy = yes = Zorblat quill bursitis
Zorblatia quilli infection = yes = Zorblatia quilli sepsis
Squamous cell carcinoma = yes = Squamous cell carcinoma of the stomach

Clear cell renal cell carcinoma = undecided = TFE3-rearranged renal cell carcinoma
Laryngeal squamous cell carcinoma = undecided = Primary squamous cell carcinoma of the thyroid
Pemphigus vulgaris = undecided = IgA pemphigus
Drug-induced myopathy = undecided = Exercise-induced myopathy
Alcohol-induced pancreatitis = undecided = Azathioprine-induced pancreatitis
Connective tissue disease = undecided = Undifferentiated connective tissue disease
Hemolytic anemia = undecided = Hemolytic disease of the newborn
HLH secondary to EBV infection = undecided = HLH secondary to visceral leishmaniasis
Pheochromocytoma = undecided = ACTH-secreting pheochromocytoma
Herpes zoster = undecided = Herpes zoster ophthalmicus
Guillain-Barre syndrome due to Zika virus = undecided = Guillain-Barre syndrome due to influenza
Pancreatitis due to gallstones = undecided = Post-ERCP pancreatitis
Horner syndrome = undecided = Horner syndrome due to carotid dissection and Pancoast tumour
Idiopathic myocarditis = undecided = Clozapine-induced myocarditis
Benign tumour = undecided = Sialoblastoma
Medulloblastoma = undecided = Small round blue cell tumour
Dilated cardiomyopathy due to an LMNA mutation = undecided = LMNA-related lipodystrophy
Lymphoma presenting as stroke = undecided = stroke
Pleomorphic adenoma = no = Sialoblastoma
Atypical meningioma = no = Atypical choroid plexus papilloma
`

func TestCircumstances(t *testing.T) { checkMatches(t, Builtin(), circumstanceCases) }

// However many words of a gold may be left out, all of them may not.
func TestUnrelatedAnswerIsNeverYes(t *testing.T) {
	befores := []string{"", "left ", "post-lumbar ", "ABCD1-related ", "retroaortic vein ", "ruptured ", "lupus-associated ", "paraspinal "}
	names := []string{"", "zorblat", "artery sling", "Zorblat syndrome", "cyst", "uveitis"}
	afters := []string{"", ", type 2", " of the ulnar nerve", " in sarcoidosis", " encasing the duct", " (quill form), quill"}
	for _, before := range befores {
		for _, name := range names {
			for _, after := range afters {
				if m, why := Builtin().Match("Meningioma", before+name+after, nil); m == Yes {
					t.Errorf("against %q: yes (%s)", before+name+after, why)
				}
			}
		}
	}
}
