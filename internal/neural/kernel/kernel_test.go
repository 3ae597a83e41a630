package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"
)

func with(t *testing.T, list []*engine, test func(t *testing.T, rng *rand.Rand)) {
	defer func(e *engine) { active = e }(active)
	for _, active = range list {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func random(rng *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(spread * rng.NormFloat64())
	}
	return x
}

// randomMatrix fills the gaps between rows too.
func randomMatrix(rng *rand.Rand, rows, cols int) Matrix {
	stride := cols + rng.IntN(5)
	return Matrix{rows, cols, stride, random(rng, rows*stride, 1)}
}

// slowTile is the twin of the assembly kernels. With it, the widest panels are
// laid out and walked on a processor that lacks their instructions.
func slowTile(t *tile) {
	at := func(p unsafe.Pointer, row, stride, col int) *float32 {
		return (*float32)(unsafe.Add(p, row*stride+4*col))
	}
	for i := range t.rows {
		for j := range active.panel {
			sum := *at(unsafe.Pointer(t.start), i, t.startStride, j)
			for k := range t.depth {
				sum += *at(t.a, i, t.aStride, k) * *at(t.b, k, 4*active.panel, j)
			}
			*at(unsafe.Pointer(t.dst), i, t.dstStride, j) = sum
		}
	}
}

func TestMultiplyAgreesWithTheDefinition(t *testing.T) {
	with(t, append(engines(), &engine{name: "wide twin", panel: widestPanel, kernel: slowTile}), func(t *testing.T, rng *rand.Rand) {
		var packed Packed // reused, as in the encoder
		for rows := 1; rows <= 2*tileRows+1; rows++ {
			for _, cols := range []int{1, 15, 16, 17, 64, 65, 130} {
				for _, depth := range []int{1, 2, 3, 4, 7, 64, maxDepth + 5} {
					a, b, dst := randomMatrix(rng, rows, depth), randomMatrix(rng, depth, cols), randomMatrix(rng, rows+1, cols)
					packed.Set(b)
					if rng.IntN(2) == 0 {
						packed.SetTransposed(transpose(b))
					}
					var bias []float32
					if rng.IntN(2) == 0 {
						bias = random(rng, cols, 1)
					}
					dst.Rows-- // what lies beside and below dst must stay as it is
					want := dst
					want.Data = slices.Clone(dst.Data)
					slowMultiply(want, a, b, bias)
					Multiply(dst, a, &packed, bias)
					for i, x := range want.Data {
						if !(math.Abs(float64(dst.Data[i]-x)) <= 1e-6*float64(depth)) {
							t.Fatalf("%d×%d×%d: value %d is %v, want %v", rows, depth, cols, i, dst.Data[i], x)
						}
					}
				}
			}
		}
	})
}

func slowMultiply(dst, a, b Matrix, bias []float32) {
	for i := range dst.Rows {
		for j := range dst.Cols {
			var sum float64
			if bias != nil {
				sum = float64(bias[j])
			}
			for k, x := range a.Row(i) {
				sum += float64(x) * float64(b.Row(k)[j])
			}
			dst.Row(i)[j] = float32(sum)
		}
	}
}

func transpose(m Matrix) Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			t.Row(j)[i] = x
		}
	}
	return t
}

func TestVectorsAgreeWithTheirFormulas(t *testing.T) {
	with(t, engines(), func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{1, 7, 8, 9, 16, 31, 512, 771} {
			for _, spread := range []float64{0.01, 1, 4, 300} {
				x, y, z := random(rng, n, spread), random(rng, n, 1), random(rng, n, 1)
				var mean, variance, exponentials float64
				top := float64(slices.Max(x))
				for _, v := range x {
					mean += float64(v) / float64(n)
					exponentials += math.Exp((float64(v) - top) / 8)
				}
				for _, v := range x {
					variance += (float64(v) - mean) * (float64(v) - mean) / float64(n)
				}
				check := func(name string, fast func([]float32), slow func(x, y, z float64) float64) {
					got := append(slices.Clone(x), 42)
					if fast(got[:n]); got[n] != 42 {
						t.Errorf("%s wrote past %d values", name, n)
					}
					for i := range x {
						want := slow(float64(x[i]), float64(y[i]), float64(z[i]))
						if !(math.Abs(float64(got[i])-want) <= 2e-6*(1+math.Abs(want))) {
							t.Fatalf("%s of %d values: %v became %v, want %v", name, n, x[i], got[i], want)
						}
					}
				}
				check("Add", func(x []float32) { Add(x, y) }, func(x, y, _ float64) float64 { return x + y })
				check("Scale", func(x []float32) { Scale(x, 3) }, func(x, _, _ float64) float64 { return 3 * x })
				check("GELU", GELU, func(x, _, _ float64) float64 { return x * math.Erfc(-x/math.Sqrt2) / 2 })
				check("Softmax", func(x []float32) { Softmax(x, 0.125) }, func(x, _, _ float64) float64 { return math.Exp((x-top)/8) / exponentials })
				check("Normalise", func(x []float32) { Normalise(x, y, z, 1e-5) }, func(x, gain, bias float64) float64 {
					return (x-mean)/math.Sqrt(variance+1e-5)*gain + bias
				})
			}
		}
	})
}

// Damaged weights are noticed only if their NaN reaches the end.
func TestNaNIsNotHidden(t *testing.T) {
	with(t, engines(), func(t *testing.T, rng *rand.Rand) {
		for name, apply := range map[string]func([]float32){"GELU": GELU, "Softmax": func(x []float32) { Softmax(x, 1) }} {
			for at := range 19 {
				x := random(rng, 19, 1)
				x[at] = float32(math.NaN())
				if apply(x); !math.IsNaN(float64(x[at])) {
					t.Errorf("%s turned NaN at %d into %v", name, at, x[at])
				}
			}
		}
	})
}

// The shapes are those of a base model's feed-forward layers.
func BenchmarkMultiply(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{20, 768, 3072}, {90, 768, 3072}, {90, 3072, 768}, {512, 3072, 768}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		a, dst, weights := transpose(randomMatrix(rng, depth, rows)), NewMatrix(rows, cols), randomMatrix(rng, depth, cols)
		layers := make([]Packed, 10) // too many for the caches, as in a model
		for i := range layers {
			layers[i].Set(weights)
		}
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				Multiply(dst, a, &layers[i%len(layers)], nil)
			}
			b.ReportMetric(2*float64(rows*depth*cols)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
		})
	}
}
