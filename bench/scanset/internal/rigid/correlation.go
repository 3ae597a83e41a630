package rigid

import (
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// A comparison sets patches of the moving scan against a fixed scan, at one scale.
type comparison struct {
	patches       []patch
	offsets       [patchPoints]volume.Vec
	moving, fixed *picture
}

// compare keeps the patches that the fixed scan covers after a motion.
func compare(moving, fixed *Scan, at scale, motion volume.Affine) *comparison {
	c := &comparison{patches: slices.Clone(moving.patchesAt(at)), offsets: at.offsets(), moving: moving.picture(at), fixed: fixed.picture(at)}
	c.patches = slices.DeleteFunc(c.patches, func(p patch) bool { return !c.fixed.holds(motion.Apply(p.centre)) })
	return c
}

// A window reads a picture where a motion puts each patch.
type window struct {
	picture *picture
	toVoxel volume.Affine
	steps   field.Points // from a patch's centre to its points, in voxels

	// At the last patch that was read. Of each batch, only patchPoints count.
	values    [field.Batch]float32
	gradients field.Points
}

func (c *comparison) window(p *picture, motion volume.Affine) *window {
	w := &window{picture: p, toVoxel: p.toVoxel.Mul(motion)}
	for n, offset := range c.offsets {
		for a, step := range single(w.toVoxel.Apply(offset).Sub(w.toVoxel.Column(3))) {
			w.steps[a][n] = step
		}
	}
	return w
}

func (w *window) read(p *patch) {
	var points field.Points
	for a, centre := range single(w.toVoxel.Apply(p.centre)) {
		for n, step := range &w.steps[a] {
			points[a][n] = centre + step
		}
	}
	w.picture.Slopes(&w.values, &w.gradients, &points)
}

// fit returns the squared correlation with a patch, which lets a tissue be
// bright in one scan and dark in the other. It takes their mean from the window's
// values, and gain times these is the closest that they come to the patch's.
func (w *window) fit(p *patch) (squared, gain float32) {
	w.read(p)
	var total, product float32
	for _, value := range w.values[:patchPoints] {
		total += value
	}
	mean, squares := total/patchPoints, float32(flat)
	for n := range patchPoints {
		w.values[n] -= mean
		squares += w.values[n] * w.values[n]
		product += w.values[n] * p.values[n]
	}
	return product * product / squares, product / squares
}

// likeness returns the mean fit of the patches, from 0 to 1.
func (c *comparison) likeness(motion volume.Affine) (float64, volume.Affine) {
	var offsets [patchPoints][3]float32
	for n, offset := range c.offsets {
		offsets[n] = single(offset)
	}
	var gradient volume.Affine
	w, total := c.window(c.fixed, motion), 0.0
	for i := range c.patches {
		p := &c.patches[i]
		squared, gain := w.fit(p)
		total += float64(squared)
		for axis := range w.gradients {
			var pull, twistX, twistY, twistZ float32
			for n, slope := range w.gradients[axis][:patchPoints] {
				force := 2 * gain * (p.values[n] - gain*w.values[n]) * slope
				pull += force
				twistX += force * offsets[n][0]
				twistY += force * offsets[n][1]
				twistZ += force * offsets[n][2]
			}
			gradient[axis][0] += float64(pull)*p.centre[0] + float64(twistX)
			gradient[axis][1] += float64(pull)*p.centre[1] + float64(twistY)
			gradient[axis][2] += float64(pull)*p.centre[2] + float64(twistZ)
			gradient[axis][3] += float64(pull)
		}
	}
	return total / float64(max(len(c.patches), 1)), c.fixed.byMotion(gradient, len(c.patches))
}

func single(v volume.Vec) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
