package jpeg2000

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// slowMQ is the decoder as the flowcharts of annex C draw it.
type slowMQ struct {
	data       []byte
	a, c       uint32
	count      int
	state, mps [19]uint64
}

func (m *slowMQ) byteIn() {
	switch {
	case m.data[0] != 0xFF:
		m.data, m.c, m.count = m.data[1:], m.c+uint32(m.data[1])<<8, 8
	case m.data[1] > 0x8F:
		m.c, m.count = m.c+0xFF00, 8
	default:
		m.data, m.c, m.count = m.data[1:], m.c+uint32(m.data[1])<<9, 7
	}
}

func (m *slowMQ) decode(context int) uint64 {
	s, decision := mqStates[m.state[context]], m.mps[context]
	qe := uint32(s.qe)
	m.a -= qe
	lps := m.a < qe
	if m.c>>16 < qe {
		lps, m.a = !lps, qe
	} else if m.c -= qe << 16; m.a >= 0x8000 {
		return decision
	}
	if m.state[context] = s.afterMPS; lps {
		m.state[context], m.mps[context], decision = s.afterLPS, decision^s.swap, decision^1
	}
	for ; m.a < 0x8000; m.a, m.c, m.count = m.a<<1, m.c<<1, m.count-1 {
		if m.count == 0 {
			m.byteIn()
		}
	}
	return decision
}

// randomSegment returns bytes that some run of decisions could have produced,
// with many stuffed bits.
func randomSegment(random *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		if data[i] = byte(random.Uint32()); random.IntN(16) == 0 {
			data[i] = 0xFF
		}
		if i > 0 && data[i-1] == 0xFF {
			data[i] &= 0x7F
		}
	}
	return data
}

func TestMQFollowsTheFlowcharts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		data := append(randomSegment(random, n), 0xFF, 0xFF)
		slow := slowMQ{data: data, a: 0x8000, c: uint32(data[0]) << 16}
		slow.byteIn()
		slow.c, slow.count = slow.c<<7, slow.count-7
		var fast mqDecoder
		for i := range fast.contexts {
			fast.contexts[i] = mqContext(0, 0)
		}
		fast.start(data)
		for i := range 100 + 20*n {
			if context := random.IntN(1 + n%19); fast.decode(uint8(context)) != slow.decode(context) {
				t.Fatalf("decision %d of % x differs", i, data)
			}
		}
	}
}

func TestAssemblyAgreesWithGo(t *testing.T) {
	if !accelerated {
		t.Skip("no assembly for this processor")
	}
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 1000 {
		width := 1 + random.IntN(4<<random.IntN(9))
		bounds := rect{x1: width, y1: 1 + random.IntN(min(4096/width, 70))}
		c := &tileComponent{componentParams: &componentParams{}}
		c.style, c.reversible = random.IntN(styleSegmentation)&^(styleBypass|styleTerminateAll), true
		c.ints.samples = make([]int32, bounds.area())
		b := &block{bounds: bounds, planes: 1 + random.IntN(maxPlanes)}
		b.band = &band{component: c, bounds: bounds, orientation: random.IntN(4), stride: width}
		b.passes = 1 + random.IntN(3*b.planes-2)
		chunks := []chunk{{data: randomSegment(random, random.IntN(bounds.area()+1)), passes: b.passes}}
		var fast, slow blockDecoder
		var slowErr error
		portably(func() { slowErr = slow.decode(b, chunks) })
		if err := fast.decode(b, chunks); err != nil || slowErr != nil {
			t.Fatal(err, slowErr)
		}
		if !slices.Equal(fast.columns, slow.columns) || fast.mq.c != slow.mq.c || fast.mq.contexts != slow.mq.contexts {
			t.Fatalf("trial %d: a block of %v with style %#x differs", trial, bounds, c.style)
		}
	}
}
