package phantom

import "github.com/scanbench/scanbench/volume"

// A protocol is chosen for a complaint, before anyone knows its cause. Each is
// shared by several diseases and by normal heads, so none gives an answer away.
type protocol []volume.Sequence

var (
	emergencyCT = protocol{volume.CT}
	strokeMRI   = protocol{volume.FLAIR, volume.DWI, volume.ADC}
	contrastMRI = protocol{volume.T1, volume.T1c, volume.T2, volume.FLAIR}
	routineMRI  = protocol{volume.T1, volume.T2, volume.FLAIR}
)

// A presentation is how a patient comes to be scanned.
type presentation struct {
	age      int    // give or take five years
	history  string // {other} stands for the side opposite the lesion
	protocol protocol
	site     site
	severity float64
}

// presentations holds, for each disease, what successive heads come with.
// As in a clinic, some histories point to the answer and some point away.
var presentations = map[Disease][]presentation{
	Glioblastoma: {
		{62, "Six weeks of worsening morning headache, and a change in personality.", contrastMRI, frontal, 0.9},
		{57, "A first seizure, after a month of poor memory.", contrastMRI, temporal, 0.35},
		{71, "Found confused at home with a weak {other} arm. Takes tablets for hypertension.", emergencyCT, parietal, 0.65},
		{66, "Two months of progressive clumsiness of the {other} hand. Ex-smoker.", contrastMRI, central, 0.55},
	},
	Infarct: {
		{72, "Sudden weakness of the {other} face and arm, nine hours ago. Atrial fibrillation.", strokeMRI, central, 0.8},
		{64, "Woke with numbness of the {other} arm and leg. Diabetes and hypertension.", strokeMRI, thalamus, 0.3},
		{77, "Sudden confusion and neglect of the {other} side, five hours ago.", emergencyCT, parietal, 0.35},
		{54, "Three days of headache and of bumping into things on the {other}.", routineMRI, occipital, 0.55},
	},
	Demyelination: {
		{29, "Ten days of tingling in both legs. Blurred vision in one eye last year, which recovered.", contrastMRI, site{}, 0.9},
		{36, "Several months of fatigue, and episodes of dizziness.", routineMRI, site{}, 0.45},
		{42, "Woke with numbness of the {other} arm two days ago. Smoker.", strokeMRI, site{}, 0.6},
		{33, "Headache and poor concentration for three months.", routineMRI, site{}, 0.05},
	},
	Haemorrhage: {
		{66, "Sudden headache, vomiting and weakness of the {other} side. Poorly controlled hypertension.", emergencyCT, ganglia, 0.85},
		{76, "Five days of headache and confusion. Takes an anticoagulant.", contrastMRI, parietal, 0.7},
		{59, "Sudden numbness of the {other} side, three hours ago. Diabetes.", emergencyCT, thalamus, 0.1},
		{69, "Sudden weakness of the {other} leg yesterday. Hypertension.", strokeMRI, central, 0.45},
	},
	Metastases: {
		{63, "Three weeks of headache and unsteadiness. Long-term smoker with weight loss and a cough.", contrastMRI, parietal, 0.9},
		{55, "A first seizure. A melanoma was removed four years ago.", contrastMRI, frontal, 0.1},
		{68, "A month of worsening headache and drowsiness.", contrastMRI, temporal, 0.55},
		{60, "Two weeks of progressive weakness of the {other} arm.", routineMRI, central, 0.4},
	},
	Normal: {
		{34, "Six months of intermittent headache. The examination is normal.", routineMRI, site{}, 0},
		{67, "Sudden dizziness and tingling of the {other} hand, now resolved. Hypertension.", strokeMRI, site{}, 0},
		{48, "Sudden severe headache this morning.", emergencyCT, site{}, 0},
		{58, "New headaches. Treated for bowel cancer three years ago.", contrastMRI, site{}, 0},
	},
}
