package lesion

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/scanbench/scanbench/volume"
)

// Diameters returns the extent of some voxels along their principal axes, in
// millimetres and longest first.
func (m *Map) Diameters(voxels Voxels) [3]float64 {
	var diameters [3]float64
	for i, axis := range m.principalAxes(voxels) {
		low, high := m.Span(voxels, axis)
		// Along an axis of the grid the outermost centres lie half a voxel in
		// from each end. Along any other, some come close to the surface.
		width := 0.0
		for a := range 3 {
			step := m.Affine.Column(a)
			width += step.Norm() * math.Pow(axis.Dot(step.Unit()), 4)
		}
		diameters[i] = high - low + width
	}
	slices.Sort(diameters[:])
	slices.Reverse(diameters[:])
	return diameters
}

func (m *Map) principalAxes(voxels Voxels) [3]volume.Vec {
	points := m.Points(voxels, 20000)
	centre := centroid(points)
	scatter := make([]float64, 9)
	add := func(d volume.Vec, weight float64) {
		for i := range scatter {
			scatter[i] += weight * d[i/3] * d[i%3]
		}
	}
	for _, p := range points {
		add(p.Sub(centre), 1)
	}
	for a := range 3 { // each voxel is a box, not a point
		add(m.Affine.Column(a), float64(len(points))/12)
	}
	axes := [3]volume.Vec{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	var eigen mat.EigenSym
	if eigen.Factorize(mat.NewSymDense(3, scatter), true) {
		var vectors mat.Dense
		eigen.VectorsTo(&vectors)
		for i := range axes {
			mat.Col(axes[i][:], i, &vectors)
		}
	}
	return axes
}

// Shape names the form of some voxels with the given diameters. It is "" where
// they are too few to have one.
func (m *Map) Shape(voxels Voxels, diameters [3]float64) string {
	long, middle, short := diameters[0], diameters[1], diameters[2]
	spacing := m.Affine.Spacing()
	if len(voxels) < 20 || long < 2.5*slices.Max(spacing[:]) {
		return ""
	}
	filled := 1000 * m.ML(voxels) / (math.Pi / 6 * long * middle * short) // 1 for an ellipsoid
	switch {
	case filled < 0.55:
		return "irregular"
	case middle < 0.4*long:
		return "elongated"
	case short < 0.4*middle:
		return "flattened"
	case short < 0.7*long:
		return "ovoid"
	}
	return "rounded"
}

func centroid(points []volume.Vec) volume.Vec {
	var sum volume.Vec
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(1 / float64(len(points)))
}
