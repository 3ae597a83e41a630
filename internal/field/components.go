package field

import (
	"cmp"
	"slices"
)

// A Component is a set of voxels joined by their faces.
type Component struct {
	Count int // voxels
	size  [3]int
	runs  []run
}

// Components returns the connected parts of m, largest first.
func (m Mask) Components() []Component {
	runs, firsts := m.runs()
	sets := make(forest, len(runs))
	for i := range sets {
		sets[i] = int32(i)
	}
	for row := range len(firsts) - 1 {
		if row%m.Size[1] > 0 {
			sets.joinRows(runs, firsts[row:], firsts[row-1:])
		}
		if row >= m.Size[1] {
			sets.joinRows(runs, firsts[row:], firsts[row-m.Size[1]:])
		}
	}
	var parts []Component
	partOf := make([]int32, len(runs))
	for i, r := range runs {
		root := sets.root(int32(i))
		if root == int32(i) {
			partOf[i] = int32(len(parts))
			parts = append(parts, Component{size: m.Size})
		}
		part := &parts[partOf[root]]
		part.runs = append(part.runs, r)
		part.Count += int(r.end - r.start)
	}
	slices.SortStableFunc(parts, func(a, b Component) int { return cmp.Compare(b.Count, a.Count) })
	return parts
}

// Each calls visit for every voxel of c, in storage order.
func (c Component) Each(visit func(index, i, j, k int)) {
	for _, r := range c.runs {
		row := int(r.row)
		j, k := row%c.size[1], row/c.size[1]
		for i := int(r.start); i < int(r.end); i++ {
			visit(row*c.size[0]+i, i, j, k)
		}
	}
}

// AddTo puts the voxels of c into m, which has the size of c's own mask.
func (c Component) AddTo(m Mask) {
	for _, r := range c.runs {
		line := m.Data[int(r.row)*c.size[0]:][r.start:r.end]
		for i := range line {
			line[i] = true
		}
	}
}

// Largest returns the largest connected part of m.
func (m Mask) Largest() Mask {
	out := NewMask(m.Size)
	if parts := m.Components(); len(parts) > 0 {
		parts[0].AddTo(out)
	}
	return out
}

// FillHoles returns m with the cavities that do not reach a face of the box.
func (m Mask) FillHoles() Mask {
	out := Mask{m.Size, slices.Clone(m.Data)}
	for _, part := range m.Not().Components() {
		if !slices.ContainsFunc(part.runs, part.atFace) {
			part.AddTo(out)
		}
	}
	return out
}

// FillSlices returns m with the holes of each slice across the last axis filled.
// Unlike FillHoles it also fills a cavity that is open above or below.
func (m Mask) FillSlices() Mask {
	out := Mask{m.Size, slices.Clone(m.Data)}
	size, area := [3]int{m.Size[0], m.Size[1], 1}, m.Size[0]*m.Size[1]
	for k := range m.Size[2] {
		slice := Mask{size, out.Data[k*area:][:area]}
		for _, part := range slice.Not().Components() {
			if !slices.ContainsFunc(part.runs, part.atSide) {
				part.AddTo(slice)
			}
		}
	}
	return out
}

func (c Component) atSide(r run) bool {
	j := int(r.row) % c.size[1]
	return r.start == 0 || int(r.end) == c.size[0] || j == 0 || j == c.size[1]-1
}

func (c Component) atFace(r run) bool {
	k := int(r.row) / c.size[1]
	return c.atSide(r) || k == 0 || k == c.size[2]-1
}

// A forest holds disjoint sets of runs. The root of a set is its first run.
type forest []int32

func (f forest) root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

// joinRows joins the overlapping runs of two rows, each given by its first run
// and the first run after it.
func (f forest) joinRows(runs []run, a, b []int32) {
	for i, j := a[0], b[0]; i < a[1] && j < b[1]; {
		if runs[i].start < runs[j].end && runs[j].start < runs[i].end {
			p, q := f.root(i), f.root(j)
			f[max(p, q)] = min(p, q)
		}
		if runs[i].end < runs[j].end {
			i++
		} else {
			j++
		}
	}
}
