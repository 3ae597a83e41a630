package field

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBlurMatchesDirectConvolution(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		for _, sigma := range []float64{0, 0.5, 1.25} {
			im, reach := randomImage(random, size), int(math.Round(2.5*sigma))
			side := 2*reach + 1
			for index, got := range im.Blur(sigma).Data {
				p, sum, weights := Voxel(size, index), 0.0, 0.0
				for n := range side * side * side {
					d := Voxel([3]int{side, side, side}, n)
					x, y, z := float64(d[0]-reach), float64(d[1]-reach), float64(d[2]-reach)
					weight := math.Exp(-(x*x + y*y + z*z) / max(2*sigma*sigma, 1e-9))
					sum, weights = sum+weight*float64(im.At(float64(p[0])+x, float64(p[1])+y, float64(p[2])+z)), weights+weight
				}
				if math.Abs(float64(got)-sum/weights) > 1e-5 {
					t.Fatalf("size %v, sigma %v, voxel %v: %v, want %v", size, sigma, p, got, sum/weights)
				}
			}
		}
	}
}

func TestKernelsAgreeWithTheirPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 140 {
		kernel, stride := gaussian(float64(n%4)/2), 1+n%3
		src := randomImage(random, [3]int{n + 2*(len(kernel)-1)*stride, 1, 1}).Data
		got, want := make([]float32, n+1), make([]float32, n+1) // the last value must be left alone
		convolve(got[:n], src, stride, kernel)
		convolvePortable(want[:n], src, stride, kernel)
		if !slices.Equal(got, want) {
			t.Errorf("convolve, length %d: %v, want %v", n, got, want)
		}

		for i := range n {
			src[i] = []float32{src[i], src[i], -0.5, 1, float32(math.NaN())}[random.IntN(5)]
		}
		fast, slow := make([]uint64, n+1), make([]uint64, n+1)
		between(fast, src[:n], -0.5, 1)
		betweenPortable(slow, src[:n], 0, -0.5, 1)
		if !slices.Equal(fast, slow) {
			t.Errorf("between, length %d: %x, want %x", n, fast, slow)
		}

		rescale(got, src[:n], 0.25, 3, -1, 2)
		rescalePortable(want, src[:n], 0.25, 3, -1, 2)
		if !slices.Equal(got, want) {
			t.Errorf("rescale, length %d: %v, want %v", n, got, want)
		}

		words := make([]uint64, n)
		for i := range words {
			words[i] = random.Uint64()
		}
		union(fast[:n], words)
		unionPortable(slow[:n], words)
		if !slices.Equal(fast, slow) {
			t.Errorf("union, length %d: %x, want %x", n, fast, slow)
		}
	}
}

func TestSlopesAreThoseOfAt(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	im := randomImage(random, [3]int{7, 5, 6})
	for range 50 {
		var at, gradients, slowGradients Points
		var values, slowValues [Batch]float32
		for a := range at {
			for n := range Batch { // some lie outside, and none where the slope changes
				at[a][n] = float32(random.IntN(im.Size[a]+2)-2) + 0.1 + 0.8*random.Float32()
			}
		}
		im.Slopes(&values, &gradients, &at)
		slopesPortable(&slowValues, &slowGradients, &at, &im, &[3]float32{7 - 1.001, 5 - 1.001, 6 - 1.001})
		if values != slowValues || gradients != slowGradients {
			t.Fatalf("got %v and %v; the portable twin gives %v and %v", values, gradients, slowValues, slowGradients)
		}
		for n, value := range values {
			for a := range at {
				const step = 0.05
				p := [3]float64{float64(at[0][n]), float64(at[1][n]), float64(at[2][n])}
				here := im.At(p[0], p[1], p[2])
				p[a] += step
				slope := (im.At(p[0], p[1], p[2]) - here) / step
				if math.Abs(float64(value-here)) > 0.02 || math.Abs(float64(gradients[a][n]-slope)) > 0.03 {
					t.Fatalf("at %v: got %v with the slope %v along %d, want %v and %v", p, value, gradients[a][n], a, here, slope)
				}
			}
		}
	}
}

func TestAtReproducesARamp(t *testing.T) {
	im := NewImage([3]int{4, 3, 2})
	for index := range im.Data {
		p := Voxel(im.Size, index)
		im.Data[index] = float32(p[0] + 10*p[1] + 100*p[2])
	}
	if inside, beyond := im.At(1.5, 0.25, 0.75), im.At(-3, 9, 1); inside != 79 || beyond != 120 {
		t.Errorf("got %v and %v, want 79 and 120", inside, beyond)
	}
}

func TestQuantileMatchesSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		values, kinds := make([]float32, 1+random.IntN(400)), 1+random.IntN(300)
		for i := range values {
			values[i] = float32(random.IntN(kinds) - 5)
		}
		q := random.Float64()
		want := slices.Sorted(slices.Values(values))[int(math.Round(q*float64(len(values)-1)))]
		if got := Quantile(values, q); got != want {
			t.Fatalf("quantile %v of %d values is %v, want %v", q, len(values), got, want)
		}
	}
}

func TestMedianSpreadIgnoresOutliers(t *testing.T) {
	values := randomImage(rand.New(rand.NewPCG(7, 8)), [3]int{10000, 1, 1}).Data
	for i := range 100 {
		values[i] = 1e6
	}
	if median, spread := MedianSpread(values); math.Abs(float64(median)) > 0.05 || math.Abs(float64(spread)-1) > 0.05 {
		t.Errorf("median %v and spread %v, want 0 and 1", median, spread)
	}
}

func TestTrendIgnoresALesion(t *testing.T) {
	size := [3]int{30, 36, 24}
	shade := func(i, j, k int) float32 { return 100 + float32(i) + float32(j*j)/40 - float32(i*k)/30 }
	im, all := randomImage(rand.New(rand.NewPCG(9, 10)), size), NewBits(size).Not()
	all.Each(func(index, i, j, k int) {
		im.Data[index] += shade(i, j, k)
		if i > 15 && j > 10 && j < 24 && k > 6 && k < 18 {
			im.Data[index] += 80
		}
	})
	trend, row := im.Trend(all), make([]float32, size[0])
	all.Each(func(_, i, j, k int) {
		if trend.Row(row, j, k); math.Abs(float64(row[i]-shade(i, j, k))) > 1.5 {
			t.Fatalf("at %d, %d, %d the trend is %v, want %v", i, j, k, row[i], shade(i, j, k))
		}
	})
	even := im.EvenTrend(all)
	if even.Row(row, 3, 3); math.Abs(float64(row[0]-row[29])) > 1e-3 || math.Abs(float64(row[15]-shade(15, 3, 3))) > 5 {
		t.Errorf("the even trend is %v", row)
	}
}
