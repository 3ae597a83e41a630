package kernel

import "math"

// Each function here gives the vector kernel the whole groups of eight values
// and does the rest itself. Without such a kernel the rest is everything.
func vectorPart(x []float32) int {
	if active == portable {
		return 0
	}
	return len(x) &^ 7
}

// Add adds y to x.
func Add(x, y []float32) {
	y = y[:len(x)]
	n := vectorPart(x)
	if n > 0 {
		addAVX2(x[:n], y)
	}
	for i := n; i < len(x); i++ {
		x[i] += y[i]
	}
}

// Scale multiplies x by a factor.
func Scale(x []float32, factor float32) {
	n := vectorPart(x)
	if n > 0 {
		scaleAVX2(x[:n], factor)
	}
	for i := n; i < len(x); i++ {
		x[i] *= factor
	}
}

// GELU multiplies each value by the normal distribution function at that value.
func GELU(x []float32) {
	n := vectorPart(x)
	if n > 0 {
		geluAVX2(x[:n])
	}
	for i := n; i < len(x); i++ {
		x[i] *= float32(0.5 + 0.5*math.Erf(float64(x[i])/math.Sqrt2))
	}
}

// Softmax replaces x with the softmax of scale × x, for a positive scale.
func Softmax(x []float32, scale float32) {
	n := vectorPart(x)
	top, sum := x[0], float32(0)
	if n > 0 {
		top = maxAVX2(x[:n])
	}
	for _, v := range x[n:] {
		top = max(top, v)
	}
	if n > 0 {
		sum = expAVX2(x[:n], top, scale)
	}
	for i := n; i < len(x); i++ {
		x[i] = float32(math.Exp(float64((x[i] - top) * scale)))
		sum += x[i]
	}
	Scale(x, 1/sum)
}

// Normalise is layer normalisation: it brings x to mean 0 and variance 1, and
// then applies a gain and a bias to each value.
func Normalise(x, gain, bias []float32, epsilon float32) {
	gain, bias = gain[:len(x)], bias[:len(x)]
	sum, _ := moments(x, 0)
	mean := sum / float32(len(x))
	_, squares := moments(x, mean)
	factor := float32(1 / math.Sqrt(float64(squares/float32(len(x))+epsilon)))
	n := vectorPart(x)
	if n > 0 {
		standardiseAVX2(x[:n], gain, bias, mean, factor)
	}
	for i := n; i < len(x); i++ {
		x[i] = (x[i]-mean)*factor*gain[i] + bias[i]
	}
}

// moments sums the differences from centre, and their squares.
func moments(x []float32, centre float32) (sum, squares float32) {
	n := vectorPart(x)
	if n > 0 {
		sum, squares = momentsAVX2(x[:n], centre)
	}
	for _, v := range x[n:] {
		sum += v - centre
		squares += (v - centre) * (v - centre)
	}
	return sum, squares
}
