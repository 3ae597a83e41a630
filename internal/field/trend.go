package field

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/mat"
)

const (
	trendTerms  = 10 // of a quadratic in three variables
	trendPoints = 2000
)

// A Trend is a quadratic surface through an image, such as the shading that a
// receiver coil lays over an MRI.
type Trend struct {
	size   [3]int
	even   bool
	weight [trendTerms]float64
}

// Trend fits a quadratic to about two thousand evenly spaced voxels of m, which
// must hold no NaN. Tukey's biweight keeps a minority of unlike voxels, such as
// fluid or a lesion, from bending it.
func (im Image) Trend(m Bits) Trend { return im.fit(m, Trend{size: im.Size}) }

// EvenTrend is Trend for a surface that is its own mirror image along the first axis.
func (im Image) EvenTrend(m Bits) Trend { return im.fit(m, Trend{size: im.Size, even: true}) }

func (im Image) fit(m Bits, t Trend) Trend {
	terms, values := make([][trendTerms]float64, 0, trendPoints*9/8), make([]float32, 0, trendPoints*9/8)
	m.Lattice(trendPoints, func(index, i, j, k int) {
		terms, values = append(terms, t.terms(i, j, k)), append(values, im.Data[index])
	})
	residuals, scratch := make([]float32, len(values)), make([]float32, len(values))
	copy(scratch, values)
	t.weight[0] = float64(Quantile(scratch, 0.5))
	for range 5 {
		for n := range terms {
			residuals[n] = values[n] - float32(t.apply(&terms[n]))
			scratch[n] = float32(math.Abs(float64(residuals[n])))
		}
		limit := 4.5 * Quantile(scratch, 0.5)
		if limit > 0 {
			t.refine(terms, residuals, limit)
		}
	}
	return t
}

// refine takes one step of weighted least squares, ignoring residuals over limit.
func (t *Trend) refine(terms [][trendTerms]float64, residuals []float32, limit float32) {
	var normal [trendTerms * trendTerms]float64
	var right [trendTerms]float64
	for n := range terms {
		u := float64(residuals[n] / limit)
		w := 1 - u*u
		if w <= 0 {
			continue
		}
		for a, x := range terms[n] {
			x *= w * w
			right[a] += x * float64(residuals[n])
			for b := a; b < trendTerms; b++ {
				normal[a*trendTerms+b] += x * terms[n][b]
			}
		}
	}
	for a := 1; a < trendTerms; a++ {
		normal[a*trendTerms+a] += 1e-3 * normal[0] // a slab cannot fix every term
	}
	var factors mat.Cholesky
	var step mat.VecDense
	if factors.Factorize(mat.NewSymDense(trendTerms, normal[:])) && factors.SolveVecTo(&step, mat.NewVecDense(trendTerms, right[:])) == nil {
		for a := range t.weight {
			t.weight[a] += step.AtVec(a)
		}
	}
}

// unit maps an index to the range from −1 to 1.
func (t *Trend) unit(axis, index int) float64 {
	return float64(2*index+1-t.size[axis]) / float64(t.size[axis])
}

func (t *Trend) terms(i, j, k int) [trendTerms]float64 {
	x, y, z := t.unit(0, i), t.unit(1, j), t.unit(2, k)
	odd := x
	if t.even {
		odd = 0
	}
	return [trendTerms]float64{1, y, z, y * y, z * z, y * z, odd, odd * y, odd * z, x * x}
}

func (t *Trend) apply(terms *[trendTerms]float64) float64 {
	sum := 0.0
	for a, x := range terms {
		sum += t.weight[a] * x
	}
	return sum
}

// Row fills dst with the trend's values along the first axis, at j and k.
func (t *Trend) Row(dst []float32, j, k int) { t.Along(dst, Run{End: len(dst), J: j, K: k}) }

// Along puts the trend's values for a run at the start of dst.
func (t *Trend) Along(dst []float32, r Run) {
	w, y, z := &t.weight, t.unit(1, r.J), t.unit(2, r.K)
	constant, slope := w[0]+w[1]*y+w[2]*z+w[3]*y*y+w[4]*z*z+w[5]*y*z, w[6]+w[7]*y+w[8]*z
	first, step := t.unit(0, 0), 2/float64(t.size[0])
	at, curve := float64(r.Start), w[9]
	for i := range dst[:r.End-r.Start] {
		x := first + step*at
		dst[i] = float32(constant + x*(slope+x*curve))
		at++
	}
}

// Lattice calls visit for about count evenly spaced voxels of b, or for all of
// them if b has fewer. The lattice is centred on the box, so a mirrored mask is
// visited at the mirrored voxels.
func (b Bits) Lattice(count int, visit func(index, i, j, k int)) {
	gap := max(1, math.Cbrt(float64(b.Count())/float64(count)))
	var picks [3][]int
	for a, n := range b.Size {
		picked := make([]bool, n)
		for at := float64(n-1)/2 + gap/2; int(at+0.5) < n; at += gap {
			picked[int(at+0.5)], picked[n-1-int(at+0.5)] = true, true
		}
		for i := range picked {
			if picked[i] || gap == 1 || float64(n) < 2*gap {
				picks[a] = append(picks[a], i)
			}
		}
	}
	columns := NewBits([3]int{b.Size[0], 1, 1})
	for _, i := range picks[0] {
		columns.Add(i, 0, 0)
	}
	for _, k := range picks[2] {
		for _, j := range picks[1] {
			row := j + b.Size[1]*k
			for n, word := range b.row(row) {
				for word &= columns.bits[n]; word != 0; word &= word - 1 {
					i := 64*n + bits.TrailingZeros64(word)
					visit(i+b.Size[0]*row, i, j, k)
				}
			}
		}
	}
}

// Sample returns the values of about count evenly spaced voxels of m. See Lattice.
func (im Image) Sample(m Bits, count int) []float32 {
	values := make([]float32, 0, count)
	m.Lattice(count, func(index, _, _, _ int) { values = append(values, im.Data[index]) })
	return values
}
