package volume

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/internal/simd"
)

// noise has whole numbers of the type's full range, or floats of which a few are not finite.
func noise[T number](r *rand.Rand, n int) any {
	data := make([]T, n)
	for i := range data {
		if data[i] = T(r.Uint64()); T(1)/2 != 0 {
			data[i] = T([]float64{math.NaN(), math.Inf(-1), 1e3 * r.NormFloat64()}[min(r.IntN(200), 2)])
		}
	}
	return data
}

var noises = []func(*rand.Rand, int) any{
	noise[uint8], noise[int8], noise[uint16], noise[int16], noise[uint32], noise[int32], noise[uint64], noise[int64], noise[float32], noise[float64],
}

func TestKernelSamplesTheSameBits(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for trial := range 1000 {
		v := randomVolume(r, 0.2)
		v.Channels = 1 + 2*(trial%7/6)
		v.Data = noises[trial%len(noises)](r, v.frameLen())
		inVoxels := NewAffine(Vec{0.1, 0.1, 0.1}.Add(randomVec(r, 0.05)), randomVec(r, 0.5), randomVec(r, 1), randomVec(r, 1))
		if trial%3 == 0 { // rows that run from centre to centre
			axis := r.IntN(3)
			v.Size[axis] = 40
			v.Data = noises[trial%len(noises)](r, v.frameLen())
			step, first := Vec{}, randomVec(r, 1)
			step[axis] = []float64{1, -1, 3}[r.IntN(3)]
			first[axis] = 20 - 15*step[axis]
			down := randomVec(r, 0.5)
			down[axis] = 0
			inVoxels = NewAffine(step, down, Vec{1, 1, 1}, first)
		}
		grid := Grid{[3]int{1 + r.IntN(90), 6, 3}, v.Affine.Mul(inVoxels)}
		var want []float32
		simd.EachPath(func() {
			got := v.Resample(grid, Linear, -9999).Float32()
			if want != nil && !slices.Equal(got, want) {
				t.Fatalf("trial %d, %T: got %v, want %v", trial, v.Data, got, want)
			}
			want = got
		})
	}
}

func TestNonFiniteFindsOneAnywhere(t *testing.T) {
	for at := 0; at < 9000; at += 13 {
		single, double := slices.Repeat([]float32{-math.MaxFloat32}, 9000), slices.Repeat([]float64{math.MaxFloat64}, 9000)
		double[at] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[at%3]
		single[at] = float32(double[at])
		for _, data := range []any{single, double, single[:at+1]} {
			if n := (&Volume{Data: data}).NonFinite(); n != 1 {
				t.Fatalf("%T, at %d: found %d", data, at, n)
			}
		}
	}
}
