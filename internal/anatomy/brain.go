package anatomy

import (
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A Brain is the brain's extent and the head's own frame.
type Brain struct {
	Grid   volume.Grid // coarse, isotropic and aligned with RAS
	Inside []bool      // on Grid; ventricles, sulci and lesions are inside

	// Centre is the point of the mirror plane nearest the brain's centroid.
	// Right, the plane's normal, Front and Up are unit vectors at right angles.
	// Front runs roughly from the posterior to the anterior commissure.
	Centre, Right, Front, Up volume.Vec

	Stripped bool // the scan shows no scalp: the skull was removed beforehand
	Whole    bool // the scan covers the brain, not just a slab of it

	// Doubt says why this is not plausible as a brain, and is empty if it is.
	Doubt string

	runs     []field.Run // of Inside
	unlikely bool        // the doubt is more than a slab or a poor scan of a head would raise
}

// FindBrain finds the brain in scans of one patient, with or without skull, neck
// or CT table. On CT that is all that lies inside the skull. In a scan of something
// else it returns the bulk of what is there, with a Doubt. It fails only if every
// scan is blank.
func FindBrain(scans []*volume.Volume) (*Brain, error) { return silhouettes{}.findBrain(scans) }

func (known silhouettes) findBrain(scans []*volume.Volume) (*Brain, error) {
	const mostTries = 2
	var tried []*Brain
	for _, scan := range byClearness(scans) {
		b := known.brainIn(withBackground(scan))
		if b == nil {
			continue
		}
		if b.Doubt == "" {
			return b, nil
		}
		tried = append(tried, b)
		if len(tried) == mostTries {
			break
		}
	}
	if len(tried) == 0 {
		return nil, ErrNoHead
	}
	return tried[0], nil
}

// brainIn returns nil for a blank scan.
func (known silhouettes) brainIn(scan *volume.Volume) *Brain {
	s, ok := known[scan]
	if !ok { // it is not kept, since the scan may be a copy
		s, ok = newSilhouette(scan)
	}
	if !ok {
		return nil
	}
	c := newCranium(scan, s)
	inside, unsure := c.extract()
	share := c.shareOfVault(inside)
	b := &Brain{Grid: c.grid, Stripped: share > mostShareUnderScalp}
	switch {
	case share < leastShare:
		inside = c.head.Minus(c.unseen)
	case b.Stripped: // its own edge is then the surer one
		inside = inside.Dilate(c.voxels(12)).And(c.head).Minus(c.unseen)
	}
	if inside.Count() == 0 {
		return nil
	}
	b.Inside, b.runs, b.Whole = inside.Mask().Data, inside.Runs(), c.covers(inside)
	core := c.erode(inside, 5)
	if !c.hounsfield() && !b.Stripped && core.Count() > 0 {
		c.flatten(core)
	}
	b.Centre, b.Right = findMirror(c, inside)
	b.setFrame(inside)
	b.Doubt = b.doubt(inside, c.unseen, share, unsure)
	b.unlikely = share < leastShare || unsure > mostUnsureOfAnyHead
	return b
}

// clearest lists sequences by how plainly they separate the brain from the skull.
var clearest = []volume.Sequence{
	volume.CT, volume.T2, volume.FLAIR, volume.T1, volume.T1c, volume.DWI,
	volume.T2star, volume.SWI, volume.BOLD, volume.ADC,
}

// byClearness returns the scans in the order of clearest, with slabs last.
func byClearness(scans []*volume.Volume) []*volume.Volume {
	const enough = 120.0 // mm
	thickness := func(v *volume.Volume) float64 {
		s := v.Affine.Spacing()
		return min(s[0]*float64(v.Size[0]), s[1]*float64(v.Size[1]), s[2]*float64(v.Size[2]), enough)
	}
	thickest := 0.0
	for _, scan := range scans {
		thickest = max(thickest, thickness(scan))
	}
	rank := func(v *volume.Volume) int {
		r := slices.Index(clearest, v.Sequence)
		if r < 0 {
			r = len(clearest)
		}
		if thickness(v) < 0.8*thickest {
			r += len(clearest) + 1
		}
		return r
	}
	return slices.SortedStableFunc(slices.Values(scans), func(a, b *volume.Volume) int { return rank(a) - rank(b) })
}

// Mask returns Inside with its size, sharing its voxels.
func (b *Brain) Mask() field.Mask { return field.Mask{Size: b.Grid.Size, Data: b.Inside} }

// Contains reports whether a point is inside the brain.
func (b *Brain) Contains(p volume.Vec) bool {
	index, ok := nearest(b.Grid, p)
	return ok && b.Inside[index]
}

// Local returns a point's millimetres to the right of, in front of and above Centre.
func (b *Brain) Local(p volume.Vec) volume.Vec {
	d := p.Sub(b.Centre)
	return volume.Vec{d.Dot(b.Right), d.Dot(b.Front), d.Dot(b.Up)}
}

// Reflect returns the mirror image of a point.
func (b *Brain) Reflect(p volume.Vec) volume.Vec {
	return p.Sub(b.Right.Scale(2 * p.Sub(b.Centre).Dot(b.Right)))
}

// Span returns the least and greatest of direction·p over the centres of the
// brain's voxels.
func (b *Brain) Span(direction volume.Vec) (low, high float64) {
	origin, step := direction.Dot(b.Grid.Affine.Column(3)), direction.Scale(b.Grid.Affine[0][0])
	for n, r := range b.runs {
		base := origin + step[1]*float64(r.J) + step[2]*float64(r.K)
		p, q := base+step[0]*float64(r.Start), base+step[0]*float64(r.End-1)
		if n == 0 {
			low, high = p, p
		}
		low, high = min(low, p, q), max(high, p, q)
	}
	return low, high
}

// nearest returns the index of the voxel that holds p, on a grid aligned with RAS.
func nearest(g volume.Grid, p volume.Vec) (index int, ok bool) {
	for a := 2; a >= 0; a-- {
		at := (p[a]-g.Affine[a][3])/g.Affine[a][a] + 0.5
		if !(at >= 0 && at < float64(g.Size[a])) {
			return 0, false
		}
		index = index*g.Size[a] + int(at)
	}
	return index, true
}

// position returns the centre of a voxel of a grid aligned with RAS.
func position(g *volume.Grid, i, j, k int) volume.Vec {
	a := &g.Affine
	return volume.Vec{a[0][3] + a[0][0]*float64(i), a[1][3] + a[1][1]*float64(j), a[2][3] + a[2][2]*float64(k)}
}

// On returns the voxels of another grid whose centres are inside the brain.
func (b *Brain) On(grid volume.Grid) field.Bits {
	toVoxel, _ := b.Grid.Affine.Inverse()
	m, size := toVoxel.Mul(grid.Affine), b.Grid.Size
	out := field.NewMask(grid.Size)
	// Indices are stepped in fixed point, with a half added so that they round.
	const one = 1 << 32
	fixed := func(v volume.Vec) (x, y, z int64) { return int64(v[0] * one), int64(v[1] * one), int64(v[2] * one) }
	dx, dy, dz := fixed(m.Column(0))
	for row := range grid.Size[1] * grid.Size[2] {
		x, y, z := fixed(m.Apply(volume.Vec{0, float64(row % grid.Size[1]), float64(row / grid.Size[1])}).Add(volume.Vec{0.5, 0.5, 0.5}))
		line := out.Data[row*grid.Size[0]:][:grid.Size[0]]
		for n := range line {
			i, j, k := int(x>>32), int(y>>32), int(z>>32)
			if uint(i) < uint(size[0]) && uint(j) < uint(size[1]) && uint(k) < uint(size[2]) {
				line[n] = b.Inside[i+size[0]*(j+size[1]*k)]
			}
			x, y, z = x+dx, y+dy, z+dz
		}
	}
	return out.Bits()
}
