package anatomy

import (
	"math"
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A pose places a mirror plane: millimetres to the right of the centroid, then
// yaw and roll in degrees. A degree moves the edge of a brain by about a millimetre.
type pose [3]float64

func (p pose) normal() volume.Vec {
	yaw, roll := p[1]*math.Pi/180, p[2]*math.Pi/180
	return volume.Vec{math.Cos(yaw) * math.Cos(roll), math.Sin(yaw) * math.Cos(roll), math.Sin(roll)}
}

// A symmetry measures how far an image is from its own reflection.
type symmetry struct {
	image    field.Image // NaN where unseen
	centroid volume.Vec  // in voxels
	step     float64     // mm
	points   []probe
}

type probe struct {
	at    volume.Vec // voxels from the centroid
	value float32
}

// findMirror returns a point on the plane about which the brain and the skull
// round it are most nearly symmetric, and the plane's normal. Values are clamped
// and differences are not squared, so that a mass has little pull. It spoils c.image.
func findMirror(c *cranium, inside field.Bits) (centre, right volume.Vec) {
	const maxYaw, maxRoll, stride = 45, 30, 7.5 // degrees
	low, high := c.level-4*c.spread, c.level+4*c.spread
	if c.spread == 0 {
		low, high = c.air, 2*c.level-c.air
	}
	field.Rescale(c.image.Data, c.image.Data, 0, 1, low, high)
	image := c.image.Blur(1)
	nan := slices.Repeat([]float32{float32(math.NaN())}, image.Size[0])
	for _, r := range c.unseen.Runs() {
		copy(image.Data[r.Row+r.Start:r.Row+r.End], nan)
	}
	region, centroid := inside.Dilate(c.voxels(7.5)).Minus(c.unseen), centroidOf(inside)
	coarse := newSymmetry(image, region, centroid, c.step, 300)
	fine := newSymmetry(image, region, centroid, c.step, 1800)

	best, least := pose{}, coarse.cost(pose{})
	for yaw := -float64(maxYaw); yaw <= maxYaw; yaw += stride {
		for roll := -float64(maxRoll); roll <= maxRoll; roll += stride {
			cost := coarse.cost(pose{0, yaw, roll})
			if cost < least {
				best, least = pose{0, yaw, roll}, cost
			}
		}
	}
	best = fine.descend(coarse.descend(best, 4, 2), 2, 0.25)
	right = best.normal()
	return c.grid.Affine.Apply(centroid).Add(right.Scale(best[0])), right
}

func centroidOf(m field.Bits) volume.Vec {
	var sum volume.Vec
	for _, r := range m.Runs() {
		sum = sum.Add(volume.Vec{float64(r.Start+r.End-1) / 2, float64(r.J), float64(r.K)}.Scale(float64(r.End - r.Start)))
	}
	return sum.Scale(1 / float64(m.Count()))
}

// newSymmetry probes region at about count points of a lattice centred on the
// centroid, so that a mirrored head is probed at the mirrored points.
func newSymmetry(image field.Image, region field.Bits, centroid volume.Vec, step float64, count int) symmetry {
	s := symmetry{image: image, centroid: centroid, step: step}
	gap := math.Cbrt(float64(region.Count()) / float64(count))
	gap = max(gap, 1)
	var reach [3]float64
	for a, n := range image.Size {
		reach[a] = math.Ceil(max(centroid[a], float64(n)-centroid[a]) / gap)
	}
	s.points = make([]probe, 0, count*9/8)
	for z := -reach[2]; z <= reach[2]; z++ {
		for y := -reach[1]; y <= reach[1]; y++ {
			for x := -reach[0]; x <= reach[0]; x++ {
				at := volume.Vec{x, y, z}.Scale(gap)
				p := at.Add(centroid)
				if holds(region, p) {
					s.points = append(s.points, probe{at, image.At(p[0], p[1], p[2])})
				}
			}
		}
	}
	return s
}

// holds reports whether a point, in voxels, lies in a voxel of region.
func holds(region field.Bits, p volume.Vec) bool {
	for a, n := range region.Size {
		if !(p[a] >= -0.5 && p[a]+0.5 < float64(n)) {
			return false
		}
	}
	return region.Has(int(p[0]+0.5), int(p[1]+0.5), int(p[2]+0.5))
}

// cost is the mean difference between the probes and their reflections. It is
// infinite if most reflections fall outside the scan.
func (s symmetry) cost(p pose) float64 {
	n, shift, sum, count := p.normal(), p[0]/s.step, 0.0, 0
	for i := range s.points {
		at := &s.points[i].at
		d := 2 * (at[0]*n[0] + at[1]*n[1] + at[2]*n[2] - shift)
		other := s.image.At(s.centroid[0]+at[0]-d*n[0], s.centroid[1]+at[1]-d*n[1], s.centroid[2]+at[2]-d*n[2])
		difference := math.Abs(float64(other - s.points[i].value))
		if !math.IsNaN(difference) {
			sum, count = sum+difference, count+1
		}
	}
	if 2*count <= len(s.points) {
		return math.Inf(1)
	}
	return sum / float64(count)
}

// descend is a compass search, whose stride halves from first to last.
func (s symmetry) descend(p pose, first, last float64) pose {
	const maxMoves = 10
	least := s.cost(p)
	for stride := first; stride >= last; stride /= 2 {
		for range maxMoves {
			start := p
			for axis := range p {
				from := p
				for _, move := range []float64{-stride, stride} {
					next := from
					next[axis] += move
					cost := s.cost(next)
					if cost < least {
						p, least = next, cost
					}
				}
			}
			if p == start {
				break
			}
		}
	}
	return p
}

// setFrame completes the frame from the mirror plane. The cerebellum hangs low
// at the back, so the brain's longest axis climbs towards the front more steeply
// than the line between the commissures.
func (b *Brain) setFrame(inside field.Bits) {
	const longAxisPitch = 11 * math.Pi / 180 // measured on the Colin 27 average
	centroid := b.Grid.Affine.Apply(centroidOf(inside))
	b.Centre = centroid.Sub(b.Right.Scale(centroid.Sub(b.Centre).Dot(b.Right)))
	b.Front = volume.Vec{0, 0, 1}.Cross(b.Right).Unit()
	b.Up = b.Right.Cross(b.Front)
	if !b.Whole {
		return // the shape of a slab says nothing of the head's pitch
	}
	var ff, fu, uu float64
	inside.Lattice(8000, func(_, i, j, k int) {
		p := b.Local(position(&b.Grid, i, j, k))
		ff, fu, uu = ff+p[1]*p[1], fu+p[1]*p[2], uu+p[2]*p[2]
	})
	if math.Hypot(ff-uu, 2*fu) < 0.1*(ff+uu) {
		return // too round to have a long axis
	}
	sin, cos := math.Sincos(math.Atan2(2*fu, ff-uu)/2 - longAxisPitch)
	b.Front = b.Front.Scale(cos).Add(b.Up.Scale(sin))
	b.Up = b.Right.Cross(b.Front)
}
