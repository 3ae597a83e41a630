package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomPairs returns pairs of numbers from low to high, and the same numbers apart.
func randomPairs(random *rand.Rand, count, low, high int) (pairs []Pair, numbers [][2]float32) {
	for range count {
		first, second := float32(low+random.IntN(high-low+1)), float32(low+random.IntN(high-low+1))
		pairs = append(pairs, NewPair(first, second))
		numbers = append(numbers, [2]float32{first, second})
	}
	return pairs, numbers
}

func TestEveryEngineConvolvesAlike(t *testing.T) {
	defer func(was *engine) { active = was }(active)
	random := rand.New(rand.NewPCG(5, 6))
	data, values := randomPairs(random, 500, 0, 510)
	for _, active = range engines() {
		for rows := 1; rows <= 2*tileRows; rows++ {
			sums, starts := NewMatrix(rows, 2*Block), make([]int, rows+2)
			for i := range starts {
				starts[i] = random.IntN(len(data) - sums.Cols + 1)
			}
			a, weights := randomPairs(random, rows*len(starts), -1000, 1000)
			Convolve(sums, a, data, starts)
			for row := range rows {
				for column, got := range sums.Row(row) {
					var want float32
					for i, start := range starts {
						weight, value := weights[row*len(starts)+i], values[start+column]
						want += weight[0]*value[0] + weight[1]*value[1]
					}
					if got != want {
						t.Fatalf("%s: the sum is %v, want %v", active.name, got, want)
					}
				}
			}
		}
	}
}

func TestEveryEngineQuantisesAlike(t *testing.T) {
	defer func(was *engine) { active = was }(active)
	values := make([]float32, 1003)
	for i := range values {
		values[i] = float32(i - 200)
	}
	for _, active = range engines() {
		pairs := make([]Pair, len(values))
		Quantise(pairs, values, values, [2]Ramp{{0.5, 0}, {-2, 7}}, 255)
		for i, got := range pairs {
			first := min(max(math.RoundToEven(float64(values[i])/2), 0), 255)
			second := min(max(7-2*float64(values[i]), 0), 255)
			if float64(got&0xffff) != first || float64(got>>16) != second {
				t.Fatalf("%s: %v gives %#x, want %v and %v", active.name, values[i], got, first, second)
			}
		}
	}
}
