package slicer

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/scanbench/scanbench/internal/simd"
)

func TestEveryPathBlendsAsBytesDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		k := newKernel(1, 40*random.Float64()-0.5, 0.2+4*random.Float64()*float64(random.IntN(2)), 40)
		var source, got raster
		source.reshape(1+random.IntN(100), 40)
		for i := range source.pix {
			source.pix[i] = []uint8{0, 255, uint8(random.Uint32())}[random.IntN(3)] // the extremes overshoot
		}
		want := make([]uint8, source.width)
		blendBytes(want, source.pix[k.first[0]*source.width:], source.width, k.weights)
		simd.EachPath(func() {
			clear(got.pix)
			if k.resize(&got, &source); !bytes.Equal(got.pix, want) {
				t.Fatalf("weights %v:\n%v\n%v", k.weights, got.pix, want)
			}
		})
	}
}

func TestEveryPathTransposes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		var source raster
		source.reshape(1+random.IntN(50), 1+random.IntN(50))
		for i := range source.pix {
			source.pix[i] = uint8(random.Uint32())
		}
		simd.EachPath(func() {
			var got raster
			transpose(&got, &source)
			for i, want := range source.pix {
				if got.row(i % source.width)[i/source.width] != want {
					t.Fatalf("%d×%d: pixel %d is wrong", source.width, source.height, i)
				}
			}
		})
	}
}

func TestEveryPathGivesTheSameGreys(t *testing.T) {
	values := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1)), math.MaxFloat32}
	for i := range 30001 {
		values = append(values, float32(i)/8-100) // with ties to round
	}
	for _, tone := range []tone{{0, 80, false}, {0, 255, false}, {-3.3, 0.7, false}, {5, 5, false}, {10, 333, true}, {0, 1e-40, true}, {5, 5, true}} {
		var want []uint8
		simd.EachPath(func() {
			got := make([]uint8, len(values))
			if tone.apply(got, values); want != nil && !bytes.Equal(got, want) {
				t.Errorf("%v: the greys differ", tone)
			}
			want = got
		})
	}
}
