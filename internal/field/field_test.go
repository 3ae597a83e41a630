package field

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sizes include single layers and rows that cross the words of Bits.
var sizes = [][3]int{{1, 1, 1}, {7, 6, 5}, {9, 1, 8}, {64, 3, 2}, {67, 4, 3}, {130, 2, 2}}

func randomMask(random *rand.Rand, size [3]int, density float64) Mask {
	m := NewMask(size)
	for i := range m.Data {
		m.Data[i] = random.Float64() < density
	}
	return m
}

func randomImage(random *rand.Rand, size [3]int) Image {
	im := NewImage(size)
	for i := range im.Data {
		im.Data[i] = float32(random.NormFloat64())
	}
	return im
}

func eachMask(check func(m Mask)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		for _, density := range []float64{0, 0.02, 0.4, 0.75, 0.97, 1} {
			check(randomMask(random, size, density))
		}
	}
}

// slowDistance tries every voxel of m. The point may lie beyond the box.
func slowDistance(m Mask, p [3]int) float64 {
	least := math.Inf(1)
	for index, in := range m.Data {
		if q := Voxel(m.Size, index); in {
			least = min(least, float64((p[0]-q[0])*(p[0]-q[0])+(p[1]-q[1])*(p[1]-q[1])+(p[2]-q[2])*(p[2]-q[2])))
		}
	}
	return math.Sqrt(least)
}

func TestSetOperations(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	eachMask(func(a Mask) {
		b := randomMask(random, a.Size, 0.5)
		not, and, or, minus := a.Not(), a.Bits().And(b.Bits()).Mask(), a.Or(b), a.Bits().Minus(b.Bits()).Mask()
		var want, got []int
		for i, p := range a.Data {
			if q := b.Data[i]; not.Data[i] == p || and.Data[i] != (p && q) || or.Data[i] != (p || q) || minus.Data[i] != (p && !q) {
				t.Fatalf("size %v: voxel %d is wrong", a.Size, i)
			}
			if p {
				want = append(want, i)
			}
		}
		first, last, filled := a.Bounds()
		a.Each(func(index, i, j, k int) {
			if p := Voxel(a.Size, index); p != [3]int{i, j, k} || i < first[0] || j < first[1] || k < first[2] || i > last[0] || j > last[1] || k > last[2] {
				t.Fatalf("voxel %d is at %d, %d, %d, within %v to %v", index, i, j, k, first, last)
			}
			got = append(got, index)
		})
		if !slices.Equal(got, want) || a.Count() != len(want) || a.Bits().Count() != len(want) || filled != (len(want) > 0) {
			t.Errorf("size %v: visited %d voxels and counted %d of %d", a.Size, len(got), a.Count(), len(want))
		}
	})
}

func TestDistanceAndMorphologyMatchTheSlowWay(t *testing.T) {
	radii := []float64{0, 1, 1.5, 2.2, 4}
	eachMask(func(m Mask) {
		distance, depth, outside := m.Distance(), m.Bits().Depth(radii...), m.Not()
		var dilated, eroded []Mask
		for _, radius := range radii {
			dilated, eroded = append(dilated, m.Dilate(radius)), append(eroded, m.Bits().Erode(radius).Mask())
		}
		for index, in := range m.Data {
			to, from := slowDistance(m, Voxel(m.Size, index)), slowDistance(outside, Voxel(m.Size, index))
			if distance.Data[index] != float32(to) {
				t.Fatalf("size %v: distance %v, want %v", m.Size, distance.Data[index], to)
			}
			layers := bit(in)
			for n, radius := range radii {
				if dilated[n].Data[index] != (to <= radius) || eroded[n].Data[index] != (from > radius) {
					t.Fatalf("size %v, radius %v: voxel %d is wrong", m.Size, radius, index)
				}
				layers += bit(from > radius)
			}
			if uint64(depth[index]) != layers {
				t.Fatalf("size %v: depth %d, want %d", m.Size, depth[index], layers)
			}
		}
	})
}

func TestCloseLeavesWhatABallCanReach(t *testing.T) {
	const radius = 2
	m := randomMask(rand.New(rand.NewPCG(5, 6)), [3]int{9, 8, 7}, 0.08)
	closed := m.Bits().Close(radius).Mask()
	for index, got := range closed.Data {
		p, want := Voxel(m.Size, index), true
		for n := range 125 {
			d := Voxel([3]int{5, 5, 5}, n)
			x, y, z := d[0]-radius, d[1]-radius, d[2]-radius
			if x*x+y*y+z*z <= radius*radius && slowDistance(m, [3]int{p[0] + x, p[1] + y, p[2] + z}) > radius {
				want = false
			}
		}
		if got != want {
			t.Fatalf("voxel %v is %v", p, got)
		}
	}
	if opened := closed.Bits().Open(1).Mask(); !slices.Equal(opened.Data, closed.Not().Dilate(1).Not().Dilate(1).Data) {
		t.Error("Open is not Erode, then Dilate")
	}
}

// flood returns the voxels of m that are joined to a seed, along the first axes only.
func flood(m Mask, axes int, seed func(p [3]int) bool) Mask {
	reached := NewMask(m.Size)
	var visit func(p [3]int)
	visit = func(p [3]int) {
		index := p[0] + m.Size[0]*(p[1]+m.Size[1]*p[2])
		if !m.Data[index] || reached.Data[index] {
			return
		}
		reached.Data[index] = true
		for n := range 2 * axes {
			q := p
			if q[n/2] += n%2*2 - 1; q[n/2] >= 0 && q[n/2] < m.Size[n/2] {
				visit(q)
			}
		}
	}
	for index := range m.Data {
		if p := Voxel(m.Size, index); seed(p) {
			visit(p)
		}
	}
	return reached
}

func TestComponentsAndHolesMatchAFloodFill(t *testing.T) {
	eachMask(func(m Mask) {
		total, previous := 0, math.MaxInt
		parts, bulk := m.Components(), m.Bits().Bulk(0.5)
		for n, part := range parts {
			got := NewMask(m.Size)
			part.AddTo(got)
			start := Voxel(m.Size, slices.Index(got.Data, true))
			want := flood(m, 3, func(p [3]int) bool { return p == start })
			if !slices.Equal(got.Data, want.Data) || part.Count != want.Count() || part.Count > previous {
				t.Fatalf("size %v: part %d has %d voxels, want %d", m.Size, n, part.Count, want.Count())
			}
			if large := 2*part.Count >= parts[0].Count; large != bulk.Has(start[0], start[1], start[2]) {
				t.Fatalf("size %v: Bulk is wrong about part %d", m.Size, n)
			}
			total, previous = total+part.Count, part.Count
		}
		if total != m.Count() {
			t.Errorf("size %v: the parts hold %d voxels of %d", m.Size, total, m.Count())
		}
		open := flood(m.Not(), 2, func(p [3]int) bool { return p[0] == 0 || p[1] == 0 || p[0] == m.Size[0]-1 || p[1] == m.Size[1]-1 })
		if !slices.Equal(m.Bits().FillSlices().Mask().Data, open.Not().Data) {
			t.Errorf("size %v: the holes are wrong", m.Size)
		}
	})
}

func TestLatticeIsEvenAndSymmetric(t *testing.T) {
	for _, size := range [][3]int{{40, 31, 22}, {41, 60, 1}, {3, 3, 3}} {
		picked, all := NewImage(size), NewMask(size).Not()
		all.Lattice(500, func(index, _, _, _ int) { picked.Data[index]++ })
		before, count := slices.Clone(picked.Data), picked.Between(0, 1).Count()
		if want := min(500, len(all.Data)); count < want/2 || count > 3*want {
			t.Errorf("size %v: %d voxels were visited once, want about %d", size, count, want)
		}
		if picked.Flip(); !slices.Equal(picked.Data, before) {
			t.Errorf("size %v: the lattice is not symmetric", size)
		}
	}
}
