package rigid

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// voxelMM is the side of the cubes that scans are sampled in. With 2 mm the
// results are no more exact, and with 4 mm two patients' heads look too alike.
const voxelMM = 3

// A scale is one degree of detail at which scans are compared. Lengths are in mm.
type scale struct {
	blur    float64 // the Gaussian's standard deviation
	spacing float64 // between the points of a patch
	patches int
}

var (
	outline  = scale{8, 14, 120}
	blurred  = scale{4.5, 8, 200}
	sharp    = scale{1.5, 3.5, 320}
	thorough = scale{1.5, 3.5, 1000}
)

// brightest is the highest value in a picture, where air is 0 and bright tissue 1.
const brightest = 1.25

// A Scan is a volume that is ready to be compared. It keeps the blurred copies
// that it has made, and is not safe for concurrent use.
type Scan struct {
	sampled        field.Image // in cubes that run along the volume's own axes
	toRAS, toVoxel volume.Affine
	body           field.Bits // all that is within the skin
	centre         volume.Vec // of the body

	pictures map[float64]*picture // by blur
	patches  map[scale][]patch
}

// A picture is a blurred copy of a scan.
type picture struct {
	field.Image
	toVoxel volume.Affine
}

// NewScan returns nil for a volume that cannot be compared: one that is
// invalid, blank, of unknown orientation or only a few slices thick.
func NewScan(v *volume.Volume) *Scan {
	const (
		minSlices, minMM = 6, 24 // room for a patch to move in
		minBodyML        = 100
		skin             = 0.1 // of the way from air to bright tissue, as in the head's silhouette
	)
	if v.Unoriented || v.Validate() != nil {
		return nil
	}
	grid := cubes(v.Grid)
	toVoxel, invertible := grid.Affine.Inverse()
	if !invertible || slices.Min(v.Size[:]) < minSlices || slices.Min(grid.Size[:])*voxelMM < minMM {
		return nil
	}
	s := &Scan{sampled: anatomy.Sample(v, grid), toRAS: grid.Affine, toVoxel: toVoxel}
	s.pictures, s.patches = map[float64]*picture{}, map[scale][]patch{}
	air, tissue := valueRange(s.sampled.Data)
	if v.Sequence == volume.CT && air < -400 && tissue > 0 {
		air, tissue = likeMRI(s.sampled.Data)
	}
	field.Rescale(s.sampled.Data, s.sampled.Data, -air, 1/(tissue-air), 0, brightest) // NaN becomes air
	s.body = s.picture(sharp).Select(skin, math.MaxFloat32).FillSlices()
	if tissue == air || s.body.Count()*voxelMM*voxelMM*voxelMM < minBodyML*1000 {
		return nil
	}
	var total volume.Vec
	count := 0.0
	s.body.Lattice(2000, func(_, i, j, k int) {
		total = total.Add(volume.Vec{float64(i), float64(j), float64(k)})
		count++
	})
	s.centre = s.toRAS.Apply(total.Scale(1 / count))
	return s
}

// cubes returns a grid that fills g, and does not depend on the order in which
// g's voxels are stored. Its voxels grow if g is much larger than a head.
func cubes(g volume.Grid) volume.Grid {
	const longestMM = 480
	axes, reversed := g.Affine.Axes()
	var out volume.Grid
	var steps [3]volume.Vec
	var middle volume.Vec
	for a, n := range g.Size {
		middle[a] = float64(n-1) / 2
	}
	origin := g.Affine.Apply(middle)
	for w, a := range axes {
		length := g.Affine.Column(a).Norm() * float64(g.Size[a])
		step := voxelMM * max(1, length/longestMM)
		out.Size[w] = max(1, int(length/step+1e-3))
		if reversed[w] {
			step = -step
		}
		steps[w] = g.Affine.Column(a).Unit().Scale(step)
		origin = origin.Sub(steps[w].Scale(float64(out.Size[w]-1) / 2))
	}
	out.Affine = volume.NewAffine(steps[0], steps[1], steps[2], origin)
	return out
}

// valueRange returns the values of air and of bright tissue.
func valueRange(values []float32) (air, tissue float32) {
	const count = 3000
	random := rand.New(rand.NewPCG(1, 1)) // a fixed stride could keep to one column
	some := make([]float32, 0, count)
	for range count {
		value := values[random.IntN(len(values))]
		if !math.IsNaN(float64(value)) {
			some = append(some, value)
		}
	}
	return field.Quantile(some, 0.02), field.Quantile(some, 0.99)
}

// likeMRI darkens the bone in Hounsfield units, and returns a range that shows
// soft tissue. Bright bone and air would drown the brain's own edges.
func likeMRI(values []float32) (air, tissue float32) {
	const low, high, bone = -30, 70, 120
	for i, value := range values {
		if value > bone {
			values[i] = low
		}
	}
	return low, high
}

func (s *Scan) picture(at scale) *picture {
	if s.pictures[at.blur] == nil {
		s.pictures[at.blur] = &picture{s.sampled.Blur(at.blur / voxelMM), s.toVoxel}
	}
	return s.pictures[at.blur]
}

// at returns the value at a point in RAS.
func (p *picture) at(point volume.Vec) float32 {
	voxel := p.toVoxel.Apply(point)
	return p.At(voxel[0], voxel[1], voxel[2])
}

// holds reports whether a point in RAS lies among the picture's voxel centres.
func (p *picture) holds(point volume.Vec) bool {
	for a, x := range p.toVoxel.Apply(point) {
		if !(x >= 0 && x <= float64(p.Size[a]-1)) {
			return false
		}
	}
	return true
}

// byMotion turns a sum of count derivatives by the elements of toVoxel·motion
// into their mean by the elements of the motion.
func (p *picture) byMotion(byVoxel volume.Affine, count int) (gradient volume.Affine) {
	for row := range gradient {
		for column := range gradient[row] {
			gradient[row][column] = p.toVoxel.Column(row).Dot(byVoxel.Column(column)) / float64(max(count, 1))
		}
	}
	return gradient
}
