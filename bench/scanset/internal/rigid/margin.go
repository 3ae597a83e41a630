package rigid

import (
	"math"
	"slices"

	"github.com/scanbench/scanbench/volume"
)

// margin is above 0 where the scans show the same anatomy after a motion. It is
// the share of patches whose edges fit better there than a step to any side,
// less the most that two patients' heads reach.
func (c *comparison) margin(motion volume.Affine) float64 {
	const (
		stepMM = 5
		// In 105 registrations of two patients' heads, the share had a median of 0.11 and
		// was at most 0.18. In 19 pairs of one patient's sequences it was 0.35 to 0.71.
		strangers = 0.18
		errors    = 3 // standard errors of the share
	)
	if len(c.patches) < minPatches {
		return -1
	}
	var aside []*window
	for _, direction := range sixWays {
		aside = append(aside, c.window(c.fixed, motion.Mul(Motion(volume.Vec{}, volume.Vec{}, direction.Scale(stepMM)))))
	}
	own, here, inPlace := c.window(c.moving, Still), c.window(c.fixed, motion), 0.0
	for i := range c.patches {
		p := &c.patches[i]
		wanted := own.edges(p)
		best := wanted.fit(here.edges(p))
		if !slices.ContainsFunc(aside, func(w *window) bool { return wanted.fit(w.edges(p)) >= best }) {
			inPlace++
		}
	}
	count := float64(len(c.patches))
	return inPlace/count - strangers - errors*math.Sqrt(strangers*(1-strangers)/count)
}

// edges holds the gradient at each point of a patch, along the moving scan's RAS axes.
type edges [patchPoints][3]float32

func (w *window) edges(p *patch) (e edges) {
	w.read(p)
	for axis := range 3 {
		step := single(w.toVoxel.Column(axis))
		for n := range e {
			e[n][axis] = step[0]*w.gradients[0][n] + step[1]*w.gradients[1][n] + step[2]*w.gradients[2][n]
		}
	}
	return e
}

// fit sums the squared cosines between two sets of gradients. Unlike a
// correlation, it holds where three tissues meet that each scan orders differently.
func (e *edges) fit(other edges) (total float32) {
	const noise = 0.004 * 0.004 // the square of a gradient that has no direction, in the scan's range per mm
	dot := func(a, b *[3]float32) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
	for n := range e {
		a, b := &e[n], &other[n]
		product := dot(a, b)
		total += product * product / ((dot(a, a) + noise) * (dot(b, b) + noise))
	}
	return total
}
