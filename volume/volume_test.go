package volume

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

var identity = Affine{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}

func randomVec(r *rand.Rand, scale float64) Vec {
	return Vec{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}.Scale(scale)
}

// randomVolume has its axes in any order and direction, tilted if tilt is not 0.
func randomVolume(r *rand.Rand, tilt float64) *Volume {
	var steps [3]Vec
	for a, world := range r.Perm(3) {
		steps[a] = randomVec(r, tilt)
		steps[a][world] += float64(2*r.IntN(2)-1) * (1 + 2*r.Float64())
	}
	v := &Volume{Slope: -0.5, Intercept: 7}
	v.Grid = Grid{[3]int{1 + r.IntN(9), 1 + r.IntN(9), 1 + r.IntN(9)}, NewAffine(steps[0], steps[1], steps[2], randomVec(r, 50))}
	data := make([]int16, v.Len())
	for i := range data {
		data[i] = int16(r.IntN(2000) - 1000)
	}
	v.Data = data
	return v
}

// slowSample is Sample for one point, straight from the definition.
func slowSample(v *Volume, p Vec, method Interpolation, outside float64) float64 {
	toVoxel, _ := v.Affine.Inverse()
	p = toVoxel.Apply(p)
	for a, n := range v.Size {
		if p[a] < -0.5 || p[a] > float64(n)-0.5 {
			return outside
		}
		if p[a] = min(max(p[a], 0), float64(n-1)); method == Nearest {
			p[a] = math.Round(p[a])
		}
	}
	tent := func(x float64, i int) float64 { return max(0, 1-math.Abs(x-float64(i))) }
	sum := 0.0
	for n := range v.Len() {
		i, j, k := n%v.Size[0], n/v.Size[0]%v.Size[1], n/v.Size[0]/v.Size[1]
		if weight := tent(p[0], i) * tent(p[1], j) * tent(p[2], k); weight > 0 {
			sum += weight * v.At(i, j, k)
		}
	}
	return sum
}

func TestSampleAgreesWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		v := randomVolume(r, 0.2)
		inVoxels := NewAffine(randomVec(r, 0.4), randomVec(r, 0.6), randomVec(r, 1), randomVec(r, 2))
		if trial%2 == 0 { // rows that run from centre to centre, on and off the centres across them
			order, step := r.Perm(3), float64([]int{1, -1, 2}[trial%3])
			inVoxels = NewAffine(identity.Column(order[0]).Scale(step), identity.Column(order[1]).Scale(0.4), identity.Column(order[2]), Vec{})
			inVoxels[order[0]][3], inVoxels[order[2]][3] = 2-5*step, float64(r.IntN(2))*0.3
		}
		grid := Grid{[3]int{14, 6, 3}, v.Affine.Mul(inVoxels)}
		for _, method := range []Interpolation{Linear, Nearest} {
			got := v.Resample(grid, method, -9999)
			for n := range grid.Len() {
				i, j, k := n%14, n/14%6, n/14/6
				want := slowSample(v, grid.Affine.Apply(Vec{float64(i), float64(j), float64(k)}), method, -9999)
				if math.Abs(got.At(i, j, k)-want) > 0.01 {
					t.Fatalf("trial %d, method %d, voxel %d %d %d: got %v, want %v", trial, method, i, j, k, got.At(i, j, k), want)
				}
			}
		}
	}
}

func TestSampleOutsideAndNotFinite(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	v := &Volume{Grid: Grid{[3]int{4, 1, 1}, identity}, Data: []float32{1, nan, inf, 4}}
	for _, method := range []Interpolation{Linear, Nearest} {
		got := make([]float32, 4)
		if v.Sample(got, v.Grid, method, -1); !slices.Equal(got, []float32{1, -1, -1, 4}) {
			t.Errorf("method %d: got %v", method, got)
		}
		for _, far := range []float64{math.NaN(), math.Inf(1), 1e300, -1e19} {
			grid := v.Grid
			grid.Affine[0][0], grid.Affine[0][3] = far, far
			if v.Sample(got, grid, method, -1); slices.Max(got) != -1 {
				t.Errorf("at %v: got %v", far, got)
			}
		}
	}
}

func TestReorientMovesNoVoxel(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		v := randomVolume(r, 0.1)
		turned := v.Reorient()
		if axis, reversed := turned.Affine.Axes(); axis != [3]int{0, 1, 2} || reversed != [3]bool{} {
			t.Fatalf("the axes are %v, reversed %v", axis, reversed)
		}
		i, j, k := r.IntN(turned.Size[0]), r.IntN(turned.Size[1]), r.IntN(turned.Size[2])
		p := turned.Affine.Apply(Vec{float64(i), float64(j), float64(k)})
		if got, want := turned.At(i, j, k), slowSample(v, p, Nearest, 1e9); got != want {
			t.Fatalf("at %v: got %v, want %v", p, got, want)
		}
		if got, want := slowSample(v.Mirror(), Vec{-p[0], p[1], p[2]}, Nearest, 1e9), turned.At(i, j, k); got != want {
			t.Fatalf("mirrored at %v: got %v, want %v", p, got, want)
		}
	}
}

func TestInverse(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	a, p := randomVolume(r, 0.5).Affine, randomVec(r, 30)
	if inverse, ok := a.Inverse(); !ok || inverse.Mul(a).Apply(p).Sub(p).Norm() > 1e-9 {
		t.Errorf("%v is not the inverse of %v", inverse, a)
	}
	for _, bad := range []Affine{{}, {{1, 0, 0, math.NaN()}, {0, 1, 0}, {0, 0, 1}}, {{1, 1, 0}, {1, 1, 0}, {0, 0, 1}}} {
		if _, ok := bad.Inverse(); ok {
			t.Errorf("%v was inverted", bad)
		}
	}
}

func TestValidate(t *testing.T) {
	grid := Grid{[3]int{2, 1, 1}, identity}
	for want, v := range map[string]*Volume{
		"not supported": {Grid: grid, Data: []int{1, 2}},
		"empty axis":    {Grid: Grid{Affine: identity}, Data: []uint8{}},
		"calls for 4":   {Grid: grid, Times: 2, Data: []uint8{1, 2}},
		"singular":      {Grid: Grid{Size: grid.Size}, Data: []uint8{1, 2}},
	} {
		if err := v.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimesAndChannels(t *testing.T) {
	v := &Volume{Grid: Grid{[3]int{1, 1, 1}, identity}, Times: 2, Channels: 3, Slope: 2, Data: []uint8{1, 2, 3, 10, 20, 30}}
	if v.At(0, 0, 0) != 4 || v.Time(1).At(0, 0, 0) != 40 || !slices.Equal(v.Time(1).Float32(), []float32{20, 40, 60}) {
		t.Errorf("got %v and %v", v.At(0, 0, 0), v.Time(1).Float32())
	}
}

func TestValues(t *testing.T) {
	v := &Volume{Grid: Grid{[3]int{1, 2, 3}, identity}, Slope: -2, Intercept: 2, Data: []float64{1, math.NaN(), 0, 1, math.Inf(-1), 4}}
	if low, high := v.Range(); low != -6 || high != 2 || v.NonFinite() != 2 {
		t.Errorf("the range is %v to %v, with %d not finite", low, high, v.NonFinite())
	}
	if got := slices.Collect(v.NonZero()); !slices.Equal(got, [][3]int{{0, 0, 1}, {0, 1, 2}}) {
		t.Errorf("not zero: %v", got)
	}
	v.Data = slices.Repeat([]float64{math.NaN()}, 6)
	if low, _ := v.Range(); !math.IsNaN(low) {
		t.Errorf("the lowest of no numbers is %v", low)
	}
}

func TestInverseAgreesWithGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 9))
	square := func(a Affine) *mat.Dense {
		return mat.NewDense(4, 4, slices.Concat(a[0][:], a[1][:], a[2][:], []float64{0, 0, 0, 1}))
	}
	for range 200 {
		a := randomVolume(r, 0.4).Affine
		got, ok := a.Inverse()
		var want mat.Dense
		err := want.Inverse(square(a))
		if !ok || err != nil || !mat.EqualApprox(square(got), &want, 1e-9) {
			t.Fatalf("%v has the inverse %v, want %v", a, got, mat.Formatted(&want))
		}
		flat := NewAffine(a.Column(0), a.Column(1), a.Column(0).Scale(0.3).Add(a.Column(1)), Vec{})
		_, ok = flat.Inverse()
		if ok {
			t.Fatalf("%v has no volume, yet was inverted", flat)
		}
	}
}
