package phantom

import "github.com/scanbench/scanbench/volume"

// A tissue is how something looks on each sequence. ADC is in 10⁻⁶ mm²/s and
// CT in Hounsfield units; the rest are in a scanner's arbitrary units.
type tissue [7]float32

// contrasts are the sequences of a tissue, in order.
var contrasts = []volume.Sequence{volume.T1, volume.T1c, volume.T2, volume.FLAIR, volume.DWI, volume.ADC, volume.CT}

var (
	//             T1   T1c  T2   FLAIR DWI  ADC  CT
	air      = tissue{0, 0, 0, 0, 0, 0, -1000}
	skin     = tissue{430, 520, 300, 300, 25, 0, 45}
	fat      = tissue{950, 960, 620, 560, 20, 0, -90}
	muscle   = tissue{380, 430, 190, 220, 25, 0, 50}
	bone     = tissue{50, 55, 35, 35, 0, 0, 1350}
	marrow   = tissue{520, 540, 310, 290, 10, 0, 750}
	vitreous = tissue{190, 190, 980, 110, 50, 2900, 10}
	fluid    = tissue{140, 145, 1050, 60, 55, 3000, 6}
	dura     = tissue{300, 560, 330, 200, 70, 1500, 52}
	vein     = tissue{330, 980, 120, 110, 40, 900, 50}
	grey     = tissue{440, 465, 530, 500, 390, 860, 38}
	nuclei   = tissue{540, 555, 430, 440, 350, 780, 36}
	white    = tissue{660, 665, 340, 380, 325, 740, 27}

	oedema     = tissue{460, 465, 740, 760, 370, 1500, 17}
	tumour     = tissue{440, 1180, 590, 660, 470, 950, 39}
	necrosis   = tissue{280, 290, 930, 520, 190, 2100, 15}
	infarcted  = tissue{410, 425, 650, 680, 880, 380, 17}
	clot       = tissue{540, 550, 170, 200, 170, 480, 72}   // deoxyhaemoglobin: the first three days
	olderClot  = tissue{1100, 1110, 200, 260, 230, 520, 62} // intracellular methaemoglobin: the first week
	plaque     = tissue{440, 450, 760, 830, 430, 1200, 19}
	activeEdge = tissue{480, 980, 700, 800, 500, 950, 22}
)

// mix moves t a share of the way to other.
func (t *tissue) mix(other *tissue, share float64) {
	switch {
	case share <= 0:
	case share >= 1:
		*t = *other
	default:
		for i := range t {
			t[i] = lerp(t[i], other[i], float32(share))
		}
	}
}
