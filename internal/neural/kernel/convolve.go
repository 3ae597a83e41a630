package kernel

import (
	"math"
	"slices"
	"unsafe"
)

// Block is a number of columns that every engine takes in whole panels.
const Block = widestPanel

// A Pair holds two signed 16-bit numbers, the first in its low half. Processors
// multiply pairs twice as fast as floats.
type Pair = uint32

// NewPair returns the pair of two whole numbers.
func NewPair(first, second float32) Pair {
	return Pair(uint16(int16(first))) | Pair(uint16(int16(second)))<<16
}

// Convolve sets dst to a × b. Each row of a has a pair for each start, and row i
// of b is the pairs from data[starts[i]] on. The rows may overlap, as the taps
// of a convolution do. The product of two pairs is their dot product. The
// columns of dst are a multiple of Block.
func Convolve(dst Matrix, a, data []Pair, starts []int) {
	depth := len(starts)
	if len(a) != dst.Rows*depth || dst.Cols%Block != 0 {
		panic("kernel: the shapes of a convolution do not fit")
	}
	// The kernels check no bounds.
	_, _ = dst.Row(dst.Rows-1), data[slices.Min(starts):slices.Max(starts)+dst.Cols:len(data)]
	if active == portable {
		convolvePortable(dst, a, data, starts)
		return
	}
	var zeros [widestPanel]float32
	t := tile{depth: depth, starts: &starts[0], start: &zeros[0], ahead: &zeros[0], aStride: 4 * depth, dstStride: 4 * dst.Stride}
	for first := 0; first < dst.Cols; first += active.tapsPanel {
		t.b = unsafe.Pointer(&data[first])
		for row := 0; row < dst.Rows; row += tileRows {
			t.rows = min(tileRows, dst.Rows-row)
			t.a = unsafe.Pointer(&a[row*depth])
			t.dst = &dst.Data[row*dst.Stride+first]
			active.taps(&t)
		}
	}
}

func convolvePortable(dst Matrix, a, data []Pair, starts []int) {
	sums := make([]int32, dst.Cols)
	for row := range dst.Rows {
		clear(sums)
		for i, weights := range a[row*len(starts):][:len(starts)] {
			first, second := int32(int16(weights)), int32(weights)>>16
			for column, values := range data[starts[i]:][:len(sums)] {
				sums[column] += first*int32(int16(values)) + second*(int32(values)>>16)
			}
		}
		for column, sum := range sums {
			dst.Row(row)[column] = float32(sum)
		}
	}
}

// A Ramp is the straight line x × Scale + Bias.
type Ramp struct{ Scale, Bias float32 }

// At returns the same bits on every processor: the conversion keeps the compiler
// from fusing the product with the sum.
func (r Ramp) At(x float32) float32 { return float32(x*r.Scale) + r.Bias }

// Quantise fills pairs from two rows, each through its own ramp, with the nearest
// whole numbers from 0 to most.
func Quantise(pairs []Pair, first, second []float32, ramps [2]Ramp, most float32) {
	first, second = first[:len(pairs)], second[:len(pairs)]
	n := vectorPart(first)
	if n > 0 {
		quantiseAVX2(pairs[:n], &first[0], &second[0], &ramps, most)
	}
	nearest := func(value float32) float32 { return float32(math.RoundToEven(float64(min(max(value, 0), most)))) }
	for i := n; i < len(pairs); i++ {
		pairs[i] = NewPair(nearest(ramps[0].At(first[i])), nearest(ramps[1].At(second[i])))
	}
}
