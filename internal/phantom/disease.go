package phantom

import "fmt"

// A Disease is what is wrong with a head.
type Disease string

// The diseases.
const (
	Glioblastoma  Disease = "glioblastoma"
	Metastases    Disease = "metastases"
	Infarct       Disease = "infarct"
	Haemorrhage   Disease = "haemorrhage"
	Demyelination Disease = "demyelination"
	Normal        Disease = "normal"
)

// Diseases returns every disease, in the order in which seeds 1, 2, ... get them.
func Diseases() []Disease {
	return []Disease{Glioblastoma, Infarct, Demyelination, Haemorrhage, Metastases, Normal}
}

// A pathology says how a disease is named, explained and drawn.
type pathology struct {
	diagnosis string
	accept    []string
	rationale string // {site} stands for where the main lesion is
	labels    map[string]string
	grow      func(growth) []lesion
}

var (
	tumourLabels = map[string]string{"1": "necrosis", "2": "oedema", "3": "enhancing"}
	plainLabels  = map[string]string{"1": "lesion", "2": "oedema"}
)

var pathologies = map[Disease]pathology{
	Glioblastoma: {
		"glioblastoma", []string{"high-grade glioma"},
		"There is a single mass in the {site} with a thick irregular rim, central necrosis and surrounding oedema. In an older adult this favours glioblastoma over a solitary metastasis or an abscess.",
		tumourLabels, growGlioblastoma,
	},
	Metastases: {
		"brain metastases", nil,
		"There are several rounded masses near the junction of grey and white matter, the largest in the {site}, with oedema out of proportion to their size. Their number and position favour metastases.",
		tumourLabels, growMetastases,
	},
	Infarct: {
		"acute ischaemic stroke", []string{"cerebral infarction"},
		"The lesion in the {site} keeps to one arterial territory and has the look of cytotoxic oedema, with little mass effect. With an abrupt onset this is an acute infarct.",
		plainLabels, growInfarct,
	},
	Haemorrhage: {
		"intracerebral haemorrhage", nil,
		"A well-defined collection in the {site} has the appearance of recent blood, with a thin rim of oedema. With an abrupt onset this is an intracerebral haemorrhage.",
		plainLabels, growHaemorrhage,
	},
	Demyelination: {
		"multiple sclerosis", []string{"demyelination"},
		"There are several small ovoid white matter lesions that point away from the lateral ventricles, without mass effect. In a young adult this pattern favours multiple sclerosis.",
		plainLabels, growPlaques,
	},
	Normal: {
		"normal", nil,
		"The brain is symmetrical, with no focal lesion or mass effect. The ventricles and sulci are normal for age.",
		nil, func(growth) []lesion { return nil },
	},
}

// growth is what decides a head's lesions.
type growth struct {
	dice
	side     float64 // 1 for the right, -1 for the left
	severity float64 // 0 for small and faint to 1 for large and plain
	site     site    // of the main lesion
	older    bool    // imaged days, not hours, after the onset
}

// A site is a place in the right hemisphere.
type site struct {
	name   string
	centre point
}

var (
	frontal    = site{"frontal lobe", point{29, 24, 27}}
	central    = site{"frontal lobe", point{33, -8, 40}}
	parietal   = site{"parietal lobe", point{32, -52, 36}}
	temporal   = site{"temporal lobe", point{44, -28, -6}}
	occipital  = site{"occipital lobe", point{25, -76, 12}}
	ganglia    = site{"basal ganglia", point{25, -1, 5}}
	thalamus   = site{"thalamus", point{16, -19, 8}}
	cerebellum = site{"cerebellum", point{27, -62, -36}}
)

// scale returns a value from low to high, by severity.
func (g growth) scale(low, high float64) float64 { return low + (high-low)*g.severity }

// place starts a lesion near s.
func (g growth) place(s site, side, radius float64) lesion {
	centre := s.centre.plus(g.within(3))
	centre.x *= side
	name := Right
	if side < 0 {
		name = Left
	}
	return lesion{
		site: fmt.Sprint(name, " ", s.name), centre: centre, radius: radius,
		axis: point{0, 1, 0}.plus(g.within(0.5)).unit(), strength: 1,
	}
}

func growGlioblastoma(g growth) []lesion {
	l := g.place(g.site, g.side, g.scale(10, 19))
	l.stretch, l.rough = g.between(0.15, 0.35), 0.13
	l.core, l.rim, l.rimWidth, l.rimLabel = &necrosis, &tumour, g.scale(3.5, 5), enhancingLabel
	l.oedema, l.push = g.scale(5, 14), g.scale(3, 10)
	l.mass, l.swells = true, true
	return []lesion{l}
}

func growMetastases(g growth) []lesion {
	sites := []site{g.site}
	others := []site{frontal, parietal, temporal, occipital, cerebellum}
	for _, i := range g.Perm(len(others)) {
		if others[i].name != g.site.name && len(sites) < int(g.scale(2.5, 5.4)) {
			sites = append(sites, others[i])
		}
	}
	var lesions []lesion
	for i, s := range sites {
		side, radius := g.side, g.scale(3.5, 12)
		if i > 0 {
			radius *= g.between(0.5, 0.8)
		}
		if i%2 == 1 {
			side = -side
		}
		s.centre = s.centre.plus(outwardAt(s.centre).times(6))
		l := g.place(s, side, radius)
		l.rough, l.oedema, l.push = 0.04, radius*g.scale(0.5, 1.2)*g.between(0.8, 1.2), radius/4
		l.core, l.rim, l.rimWidth, l.rimLabel = &tumour, &tumour, 3*radius, enhancingLabel
		if radius > 8 { // large deposits outgrow their blood supply
			l.core, l.rimWidth = &necrosis, 3.5
		}
		l.mass, l.swells = true, true
		lesions = append(lesions, l)
	}
	return lesions
}

func growInfarct(g growth) []lesion {
	s, radius := g.site, g.scale(3, 9) // a perforating artery
	if s != ganglia && s != thalamus { // a cortical branch: broad at the surface
		radius = g.scale(11, 27)
		s.centre = s.centre.plus(outwardAt(s.centre).times(16))
	}
	l := g.place(s, g.side, radius)
	l.stretch, l.rough = 0.3, 0.09
	l.core, l.strength, l.swells = &infarcted, g.scale(0.35, 1), true
	return []lesion{l}
}

func growHaemorrhage(g growth) []lesion {
	l := g.place(g.site, g.side, g.scale(4.5, 16))
	l.stretch, l.rough = g.between(0.25, 0.5), 0.09
	l.core = &clot
	if g.older {
		l.rim, l.rimWidth, l.rimLabel = &olderClot, 0.55*l.radius, coreLabel
	}
	l.oedema, l.push = g.scale(2.5, 5), g.scale(2, 7)
	l.mass, l.swells = true, true
	return []lesion{l}
}

// plaqueSites lie beside the lateral ventricle, and in the centrum semiovale.
var plaqueSites = []point{
	{22, -10, 28}, {31, -46, 20}, {21, 28, 15}, {25, -29, 30}, {20, 9, 28}, {35, -55, 5}, {25, -16, 43}, {22, -52, 35},
}

func growPlaques(g growth) []lesion {
	var lesions []lesion
	orders := [2][]int{g.Perm(len(plaqueSites)), g.Perm(len(plaqueSites))}
	for i := range int(g.scale(3, 13)) {
		side, radius := g.side, g.between(2.6, g.scale(3.4, 4.8))
		if i == 0 {
			radius = g.scale(3.4, 5.6)
		}
		if i%2 == 1 {
			side = -side
		}
		centre := plaqueSites[orders[i%2][i/2]]
		l := g.place(site{"periventricular white matter", centre}, side, radius)
		l.axis, l.stretch, l.rough = point{side, 0.012 * (centre.y + 15), 0.3}.unit(), g.between(0.4, 0.8), 0.06
		l.core, l.strength = &plaque, g.scale(0.55, 1.1)
		if i == 0 && g.severity > 0.5 {
			l.rim, l.rimWidth, l.rimLabel = &activeEdge, 2.4, coreLabel
		}
		lesions = append(lesions, l)
	}
	return lesions
}
