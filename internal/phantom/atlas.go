package phantom

import (
	"math"
	"sync"
)

// The smooth structures of the head are the same for everyone and on both
// sides, so they are drawn once, for the right half, on a lattice.
const (
	atlasStep                  = 2.5
	atlasX, atlasY, atlasZ     = 40, 94, 76
	atlasBack, atlasBottom     = -128, -90
	skullThickness, scalpDepth = 6.5, 12.5 // measured from the inner table
)

// The layers of the atlas are signed depths, but for the three of outward.
const (
	skinLayer = iota
	cavityLayer
	cerebrumLayer
	hindbrainLayer
	stemLayer
	ventricleLayer
	nucleiLayer
	outwardLayer // x, y and z of the direction in which the nearest cortex faces
	layerCount   = outwardLayer + 3
)

type (
	layers [layerCount]float32
	atlas  []layers
)

var (
	lateralVentricle = []bead{
		{point{17, 27, 6}, 2.4}, {point{8, 20, 9}, 4.8}, {point{5.5, 8, 15}, 4.6}, {point{8, -8, 22}, 5.2},
		{point{14, -26, 23}, 5.4}, {point{24, -41, 14}, 6.2}, {point{27, -54, 8}, 3.4}, {point{23, -72, 4}, 0.4},
	}
	temporalHorn = []bead{{point{25, -41, 12}, 5}, {point{32, -33, -2}, 2}, {point{33, -18, -14}, 0.6}, {point{28, -7, -21}, 1.4}}
	caudate      = []bead{{point{12, 14, -2}, 5}, {point{14.5, 13, 9}, 6}, {point{16, 0, 18}, 4}, {point{19, -18, 23}, 1.5}}
	putamen      = []bead{{point{22, 11, 0}, 4.6}, {point{26, 1, 2}, 6}, {point{29.5, -13, 3}, 3}}
	brainstem    = []bead{{point{3, -20, -4}, 12}, {point{2, -24, -18}, 10.5}, {point{2, -26, -32}, 14}, {point{0, -36, -52}, 8}, {point{0, -44, -95}, 5.5}}
	peduncle     = []bead{{point{8, -29, -32}, 8}, {point{19, -46, -35}, 7}, {point{22, -57, -35}, 8}}
)

var sharedAtlas = sync.OnceValue(func() atlas {
	a := make(atlas, atlasX*atlasY*atlasZ)
	for n := range a {
		i, j, k := n%atlasX, n/atlasX%atlasY, n/(atlasX*atlasY)
		a[n] = drawLayers(point{float64(i) * atlasStep, atlasBack + float64(j)*atlasStep, atlasBottom + float64(k)*atlasStep})
	}
	return a
})

func drawLayers(p point) layers {
	vault := vaultDepth(p)
	cerebellum := meet(ellipsoid(p, point{17, -60, -33}, point{35, 29, 25}), -0.55*p.x-0.3*math.Abs(p.y+48)+0.85*(-4-p.z), 5) // under the tent
	stem := tube(p, brainstem)
	cavity := join(join(vault+1.4, cerebellum+1.2, 7), stem+4, 5)
	face := join(ellipsoid(p, point{0, 24, -52}, point{66, 56, 66}), ellipsoid(p, point{0, -38, -75}, point{66, 62, 75}), 12)
	nose := ellipsoid(p, point{0, 76, -60}, point{9, 18, 26})
	l := layers{
		skinLayer:   float32(join(join(cavity+scalpDepth, face, 8), nose, 8)),
		cavityLayer: float32(cavity),
	}
	if cavity < -12 { // no voxel of the brain is interpolated from here
		return l
	}
	// The tentorium and the basal cisterns part the cerebrum from what lies below.
	cistern := max(stem+2.5-9*clamp((p.z+15)/10), ellipsoid(p, point{0, -4, -29}, point{15, 15, 14}))
	l[cerebrumLayer] = float32(meet(meet(vault, -cerebellum-0.3, 3), -cistern, 3))
	l[hindbrainLayer] = float32(meet(cerebellum, -stem-1.5+4*clamp((-p.y-30)/8), 3))
	l[stemLayer] = float32(join(stem, tube(p, peduncle), 3))
	l[nucleiLayer] = float32(nucleiDepth(p))
	l[ventricleLayer] = float32(ventricleDepth(p))
	outward := outwardAt(p)
	l[outwardLayer], l[outwardLayer+1], l[outwardLayer+2] = float32(outward.x), float32(outward.y), float32(outward.z)
	return l
}

// vaultDepth is the outline of both hemispheres together.
func vaultDepth(p point) float64 {
	narrowed := point{p.x * (1 + 0.0008*(p.y+25)), p.y, p.z} // the forehead is narrower than the parietal bosses
	dome := join(ellipsoid(narrowed, point{0, -18, 13}, point{66, 85, 63}), ellipsoid(p, point{9, 32, 1}, point{33, 31, 27}), 5)
	floor := p.z + 38 - 16*clamp((p.y+5)/30) // the orbits lift the frontal lobes
	temporal := ellipsoid(p, point{39, -17, -18}, point{24, 42, 23})
	return join(meet(dome, floor, 10), temporal, 8)
}

// outwardAt points from the core of the hemisphere towards its surface.
func outwardAt(p point) point {
	core := point{24, max(-52, min(p.y, 16)), 14}
	away := p.minus(core)
	if away.x < 0 { // the medial surface is flat
		away.x *= 1 - away.x/14
	}
	return away.unit()
}

func nucleiDepth(p point) float64 {
	tall := point{p.x, p.y, p.z * 0.6}
	thalamus := ellipsoid(p, point{11.5, -19, 7}, point{9.5, 15, 9.5})
	return max(tube(p, caudate), tube(tall, putamen), thalamus-0.3)
}

func ventricleDepth(p point) float64 {
	lateral := meet(max(tube(p, lateralVentricle), tube(p, temporalHorn)), 1.5-tube(p, caudate), 2)
	third := ellipsoid(p, point{0, -12, 1}, point{2, 14, 9})
	fourth := ellipsoid(p, point{0, -44, -32}, point{7, 4.5, 10})
	return max(lateral, third, fourth)
}

// at interpolates layers from first up to end at p, which may be on either
// side. It reports false beyond the lattice.
func (a atlas) at(l *layers, p point, first, end int) bool {
	x, y, z := math.Abs(p.x)/atlasStep, (p.y-atlasBack)/atlasStep, (p.z-atlasBottom)/atlasStep
	if x >= atlasX-1 || y < 0 || y >= atlasY-1 || z < 0 || z >= atlasZ-1 {
		return false
	}
	i, j, k := int(x), int(y), int(z)
	u, v, w := float32(x-float64(i)), float32(y-float64(j)), float32(z-float64(k))
	n := i + atlasX*(j+atlasY*k)
	const row, plane = atlasX, atlasX * atlasY
	c := (*[plane + row + 2]layers)(a[n:])
	for m := first; m < end; m++ {
		l[m] = lerp(
			lerp(lerp(c[0][m], c[1][m], u), lerp(c[row][m], c[row+1][m], u), v),
			lerp(lerp(c[plane][m], c[plane+1][m], u), lerp(c[plane+row][m], c[plane+row+1][m], u), v), w)
	}
	return true
}
