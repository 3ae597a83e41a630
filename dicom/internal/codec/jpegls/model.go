package jpegls

import (
	"cmp"
	"math/bits"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

// A preset holds the coding parameters that a stream may set (C.2.4.1.1).
type preset struct {
	maxValue   int
	thresholds [3]int
	reset      int
}

func (p *preset) read(body []byte) error {
	if len(body) != 10 {
		return t81.Corrupt("JPEG-LS parameters of the wrong length")
	}
	field := func(i int) int { return t81.Number(body[2*i:][:2]) }
	*p = preset{field(0), [3]int{field(1), field(2), field(3)}, field(4)}
	return nil
}

// complete replaces each zero with its default (C.2.4.1.1.1), and reports
// whether the result is valid.
func (p *preset) complete(precision, near int) bool {
	p.maxValue, p.reset = cmp.Or(p.maxValue, 1<<precision-1), cmp.Or(p.reset, 64)
	floor := near + 1
	for i, basic := range [3]int{3, 7, 21} {
		least, widening := i+2, (2*i+3)*near
		usual := max(least, basic/max(1, 256/(p.maxValue+1))+widening)
		if p.maxValue >= 128 {
			usual = (min(p.maxValue, 4095)+128)/256*(basic-least) + least + widening
		}
		if usual > p.maxValue || usual < floor {
			usual = floor
		}
		p.thresholds[i] = cmp.Or(p.thresholds[i], usual)
		if p.thresholds[i] < floor || p.thresholds[i] > p.maxValue {
			return false
		}
		floor = p.thresholds[i]
	}
	return p.maxValue < 1<<precision && near <= p.maxValue/2 && p.reset >= 3
}

// A context holds the statistics of prediction errors in one kind of
// neighbourhood (A.2.2).
type context struct {
	a    int64 // the sum of their magnitudes
	b    int32 // their sum; in run interruption, how many were negative
	c    int32 // the correction to the prediction
	n    int32 // how many there were
	k    int32 // the Golomb parameter, from a and n
	_, _ int32 // makes the size a power of two
}

// golombParameter returns the least k for which n<<k >= a (A.5.1).
func golombParameter(n int32, a int64) int32 {
	k := max(0, bits.Len64(uint64(a))-bits.Len32(uint32(n)))
	return int32(k) - int32((int64(n)<<(k&63)-a)>>63)
}

// level is the place of a zero gradient in model.regions.
const level = 1 << 16

// A model is the state that encoder and decoder both keep.
type model struct {
	params    preset
	near      int // the largest error allowed in a sample
	span      int // RANGE: how many values a quantised error can take
	errorBits int // qbpp
	limit     int // the length of the longest code

	regular      [365]context
	interruption [2]context
	regions      [2 * level]int8 // by gradient + level: four times -4 to 4, which spares the assembly a shift
}

func (m *model) configure(p preset, precision, near int) error {
	if !p.complete(precision, near) {
		return t81.Corrupt("JPEG-LS parameters out of range")
	}
	if p == m.params && near == m.near {
		return nil // as for every frame of a series but the first
	}
	m.params, m.near = p, near
	m.span = (p.maxValue+2*near)/(2*near+1) + 1
	m.errorBits = bits.Len(uint(m.span - 1))
	sampleBits := max(2, bits.Len(uint(p.maxValue)))
	m.limit = 2 * (sampleBits + max(8, sampleBits))
	// A.3.3
	gradient := 0
	for region, end := range [5]int{near + 1, p.thresholds[0], p.thresholds[1], p.thresholds[2], p.maxValue + 1} {
		for ; gradient < end; gradient++ {
			m.regions[level+gradient], m.regions[level-gradient] = int8(4*region), int8(-4*region)
		}
	}
	return nil
}

func (m *model) resetContexts() {
	first := context{a: int64(max(2, (m.span+32)/64)), n: 1}
	first.k = golombParameter(first.n, first.a)
	for i := range m.regular {
		m.regular[i] = first
	}
	m.interruption = [2]context{first, first}
}

func (m *model) region(gradient int) int { return int(m.regions[(level+gradient)&(2*level-1)]) >> 2 }

// classify returns the signed number of the context of sample x (A.3.4).
func (m *model) classify(p *plane, x int) int {
	a, b, c, d := int(p.line[x-1]), int(p.above[x]), int(p.above[x-1]), int(p.above[x+1])
	return 81*m.region(d-b) + 9*m.region(b-c) + m.region(c-a)
}

// update counts an error in a regular context (A.6).
func (m *model) update(c *context, e int) {
	a, b, n := c.a+int64(max(e, -e)), c.b+int32(e*(2*m.near+1)), c.n
	if int(n) == m.params.reset {
		a, b, n = a>>1, b>>1, n>>1
	}
	n++
	// The bias is as likely to move as not, so a branch would be mispredicted.
	move := (b+n-1)>>31 - -b>>31 // -1 if b <= -n, 1 if b > 0
	c.a, c.b, c.n = a, max(1-n, min(b-move*n, 0)), n
	c.c = max(-128, min(c.c+move, 127))
	c.k = golombParameter(n, a)
}

// reconstruct adds a quantised error to a prediction (F.1).
func (m *model) reconstruct(prediction, e int) uint16 {
	step := 2*m.near + 1
	sample := prediction + e*step
	if sample < -m.near {
		sample += m.span * step
	} else if sample > m.params.maxValue+m.near {
		sample -= m.span * step
	}
	return uint16(clamp(sample, 0, m.params.maxValue))
}
