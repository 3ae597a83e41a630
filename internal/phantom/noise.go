package phantom

import (
	"math"
	"math/rand/v2"
	"sync"
)

const (
	rippleCells = 32  // along each axis of the table, which repeats
	rippleWaves = 3.6 // wavelengths in one repeat
)

// A ripple is a smooth random field with unit variance and a wavelength of 1:
// a sum of plane waves of nearly equal length. Its zero crossings wind like
// sulci, and its values roughen anything that would look drawn with compasses.
type ripple [rippleCells * rippleCells * rippleCells]float32

var ripples = sync.OnceValue(func() *ripple {
	const count = 48
	var sine [rippleCells]float32
	for i := range sine {
		sine[i] = float32(math.Sin(2*math.Pi*float64(i)/rippleCells) * math.Sqrt(2.0/count))
	}
	field := new(ripple)
	random := rand.New(rand.NewPCG(1, 2))
	for made := 0; made < count; {
		a, b, c := random.IntN(11)-5, random.IntN(11)-5, random.IntN(11)-5
		if math.Abs(math.Sqrt(float64(a*a+b*b+c*c))-rippleWaves) > 0.7 {
			continue
		}
		made++
		phase := random.IntN(rippleCells)
		for i := range field {
			x, y, z := i%rippleCells, i/rippleCells%rippleCells, i/(rippleCells*rippleCells)
			field[i] += sine[(a*x+b*y+c*z+phase)&(rippleCells-1)]
		}
	}
	return field
})

// at returns the field at p, stretched to the given wavelength.
func (r *ripple) at(p point, wavelength float64) float64 {
	const n, wrap = rippleCells, rippleCells - 1
	scale := n / rippleWaves / wavelength
	x, y, z := p.x*scale+1024*n, p.y*scale+1024*n, p.z*scale+1024*n // positive, so that int rounds down
	i, j, k := int(x), int(y), int(z)
	u, v, w := float32(x-float64(i)), float32(y-float64(j)), float32(z-float64(k))
	i0, i1 := i&wrap, (i+1)&wrap
	j0, j1 := (j&wrap)*n, ((j+1)&wrap)*n
	k0, k1 := (k&wrap)*n*n, ((k+1)&wrap)*n*n
	return float64(lerp(
		lerp(lerp(r[i0+j0+k0], r[i1+j0+k0], u), lerp(r[i0+j1+k0], r[i1+j1+k0], u), v),
		lerp(lerp(r[i0+j0+k1], r[i1+j0+k1], u), lerp(r[i0+j1+k1], r[i1+j1+k1], u), v), w))
}

func lerp(a, b, t float32) float32 { return a + (b-a)*t }

// dice are the random choices behind one head.
type dice struct{ *rand.Rand }

// The streams keep choices apart: one seed has one anatomy, whatever its
// disease, and one scan has the same noise, whatever else is in the protocol.
const (
	anatomyStream = iota
	lesionStream
	patientStream
	scannerStream // and above: one for each sequence
)

func newDice(seed, stream int) dice {
	// Odd multipliers spread small consecutive numbers over the whole state.
	return dice{rand.New(rand.NewPCG(uint64(seed)*0x9e3779b97f4a7c15, uint64(stream+1)*0xd1342543de82ef95))}
}

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// within returns a point up to reach from the origin along each axis.
func (d dice) within(reach float64) point {
	return point{d.between(-reach, reach), d.between(-reach, reach), d.between(-reach, reach)}
}
