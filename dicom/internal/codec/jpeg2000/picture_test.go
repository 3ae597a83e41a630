package jpeg2000

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

// A picture is a generated image and the options of opj_compress that code it.
type picture struct {
	name                      string
	width, height, components int
	precision                 int
	signed                    bool
	chroma                    int // the step of every component but the first, if over 1
	options                   string
	tolerance                 int // of a lossy fixture, against the picture
}

// fixtures are the streams in testdata. OpenJPEG 2.5.0 made them, through
//
//	go test -tags reference -run TestReferenceFixtures -update
var fixtures = []picture{
	{name: "plain.j2k", width: 33, height: 21, components: 1, precision: 12, options: "-n 3"},
	{name: "signed.j2k", width: 19, height: 18, components: 1, precision: 16, signed: true, options: "-n 2 -b 8,8"},
	{name: "bypass.j2k", width: 20, height: 17, components: 1, precision: 16, options: "-n 2 -M 1 -r 6,3,1"},
	{name: "styles.j2k", width: 20, height: 17, components: 1, precision: 10, options: "-n 2 -M 63"},
	{name: "checked.j2k", width: 20, height: 17, components: 1, precision: 10, options: "-n 1 -M 32"},
	{name: "lossy.j2k", width: 31, height: 23, components: 1, precision: 12, options: "-n 4 -I -d 3,1", tolerance: 2},
	{name: "lossy-colour.j2k", width: 17, height: 16, components: 3, precision: 8, options: "-n 3 -I -mct 1", tolerance: 3},
	{name: "colour.jp2", width: 17, height: 13, components: 3, precision: 8, options: "-n 2 -mct 1 -p CPRL -c [8,8]"},
	{name: "chroma.j2k", width: 18, height: 14, components: 3, precision: 8, chroma: 2, options: "-n 2 -mct 0 -p PCRL -c [8,8]"},
	{name: "tiles.j2k", width: 29, height: 22, components: 1, precision: 8, options: "-n 2 -t 16,16 -d 5,3 -T 2,1 -p RPCL -c [8,8] -TP R"},
	{name: "markers.j2k", width: 24, height: 16, components: 1, precision: 8, options: "-n 2 -t 16,16 -r 2,1 -p RLCP -SOP -EPH"},
	{name: "changes.j2k", width: 16, height: 16, components: 3, precision: 8, options: "-n 3 -mct 0 -POC T1=0,0,1,2,3,CPRL/T1=2,0,1,3,3,RLCP"},
}

func (p picture) shape() codec.Shape {
	return codec.Shape{Width: p.width, Height: p.height, Components: p.components}
}

func (p picture) step(component int) int {
	if component == 0 {
		return 1
	}
	return max(p.chroma, 1)
}

// value is a noisy ramp with a flat patch and both extremes of the range.
func (p picture) value(x, y, component int) uint16 {
	top := 1<<p.precision - 1
	noise := int(rand.NewPCG(uint64(x<<16|y), uint64(component)).Uint64() >> 40)
	v := min(top, (x+y*(component+1))%64*top/80+noise%(top/8+2))
	switch {
	case x < p.width/3 && y < p.height/2:
		v = top / 3
	case (x+3*y)%41 == 0:
		v = top * (y & 1)
	}
	if p.signed {
		v -= 1 << (p.precision - 1)
	}
	return uint16(v)
}

func (p picture) samples() []uint16 {
	samples := make([]uint16, p.shape().Samples())
	for i := range samples {
		c, pixel := i%p.components, i/p.components
		samples[i] = p.value(pixel%p.width/p.step(c), pixel/p.width/p.step(c), c)
	}
	return samples
}

func (p picture) decode(src []byte) ([]uint16, codec.Info, error) {
	dst := make([]uint16, p.shape().Samples())
	info, err := Decode(dst, src, p.shape())
	return dst, info, err
}

// expect fails unless src decodes to within the tolerance of want.
func (p picture) expect(t *testing.T, src []byte, want []uint16, tolerance int) codec.Info {
	t.Helper()
	got, info, err := p.decode(src)
	if err != nil {
		t.Fatal(err)
	}
	number := func(v uint16) int {
		if p.signed {
			return int(int16(v))
		}
		return int(v)
	}
	for i := range got {
		if d := number(got[i]) - number(want[i]); max(d, -d) > tolerance {
			t.Fatalf("sample %d is %d, want %d within %d", i, number(got[i]), number(want[i]), tolerance)
		}
	}
	return info
}

func fixture(t testing.TB, name string) (picture, []byte) {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", name))
	for _, p := range fixtures {
		if p.name == name && err == nil {
			return p, src
		}
	}
	t.Fatalf("no fixture %s: %v", name, err)
	return picture{}, nil
}
