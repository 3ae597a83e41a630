package volume

import (
	"math"
)

// Vec is a point or a direction: voxel indices, or RAS millimetres, in which x
// grows to the patient's right, y to the front and z upwards.
type Vec [3]float64

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// Sub returns v − w.
func (v Vec) Sub(w Vec) Vec { return Vec{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Scale returns s·v.
func (v Vec) Scale(s float64) Vec { return Vec{s * v[0], s * v[1], s * v[2]} }

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// Cross returns v × w.
func (v Vec) Cross(w Vec) Vec {
	return Vec{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

// Norm returns the length of v.
func (v Vec) Norm() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns v scaled to length 1, or the zero vector unchanged.
func (v Vec) Unit() Vec {
	n := v.Norm()
	if n > 0 {
		return v.Scale(1 / n)
	}
	return v
}

// Affine is the first three rows of a 4×4 matrix. A volume's affine maps the
// index of a voxel to the RAS position of its centre.
type Affine [3][4]float64

// NewAffine returns the affine with the given steps along each voxel axis and
// the given position of voxel (0, 0, 0).
func NewAffine(i, j, k, origin Vec) Affine {
	var a Affine
	for r := range a {
		a[r] = [4]float64{i[r], j[r], k[r], origin[r]}
	}
	return a
}

// Column returns the step along voxel axis 0, 1 or 2, or the origin for 3.
func (a Affine) Column(c int) Vec { return Vec{a[0][c], a[1][c], a[2][c]} }

// Apply maps a point.
func (a Affine) Apply(p Vec) Vec {
	return Vec{
		a[0][0]*p[0] + a[0][1]*p[1] + a[0][2]*p[2] + a[0][3],
		a[1][0]*p[0] + a[1][1]*p[1] + a[1][2]*p[2] + a[1][3],
		a[2][0]*p[0] + a[2][1]*p[1] + a[2][2]*p[2] + a[2][3],
	}
}

// Mul returns the affine that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	var m Affine
	for r := range m {
		for c := range 4 {
			m[r][c] = a[r][0]*b[0][c] + a[r][1]*b[1][c] + a[r][2]*b[2][c]
		}
		m[r][3] += a[r][3]
	}
	return m
}

// Spacing returns the length of a step along each voxel axis.
func (a Affine) Spacing() Vec {
	return Vec{a.Column(0).Norm(), a.Column(1).Norm(), a.Column(2).Norm()}
}

// Det returns the signed volume of a voxel. It is negative for left-handed axes.
func (a Affine) Det() float64 { return a.Column(0).Cross(a.Column(1)).Dot(a.Column(2)) }

// Inverse returns the inverse map, and false if a is singular or not finite.
func (a Affine) Inverse() (Affine, bool) {
	det := a.Det()
	d := det + a.Column(3).Norm()
	if math.IsNaN(d) || math.IsInf(d, 0) {
		return Affine{}, false
	}
	// Row r is at right angles to every column but r.
	var inverse Affine
	var size, inverseSize float64
	for r := range inverse {
		row := a.Column((r + 1) % 3).Cross(a.Column((r + 2) % 3))
		for c := range row {
			row[c] /= det
		}
		inverse[r] = [4]float64{row[0], row[1], row[2], -row.Dot(a.Column(3))}
		size += a.Column(r).Norm()
		inverseSize += row.Norm()
	}
	const worstCondition = 1e15 // beyond it, the determinant is rounding error
	if !(size*inverseSize < worstCondition) {
		return Affine{}, false
	}
	return inverse, true
}

// Axes returns, for x, y and z of RAS in turn, the voxel axis that lies closest
// to it and whether that axis runs the other way. The closest pair is matched
// first, so no voxel axis is used twice.
func (a Affine) Axes() (axis [3]int, reversed [3]bool) {
	var worldUsed, voxelUsed [3]bool
	units := [3]Vec{a.Column(0).Unit(), a.Column(1).Unit(), a.Column(2).Unit()}
	for range 3 {
		best, world, voxel := math.Inf(-1), 0, 0
		for w := range 3 {
			for v := range 3 {
				cosine := math.Abs(units[v][w])
				if !worldUsed[w] && !voxelUsed[v] && !(cosine <= best) {
					best, world, voxel = cosine, w, v
				}
			}
		}
		worldUsed[world], voxelUsed[voxel] = true, true
		axis[world], reversed[world] = voxel, a[world][voxel] < 0
	}
	return axis, reversed
}
