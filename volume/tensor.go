package volume

import "gorgonia.org/tensor"

// Shape returns the dimensions of Data as a row-major array, slowest first:
// time if there are several time points, the grid's third, second and first
// axes, and channels if there are several.
func (v *Volume) Shape() []int {
	var shape []int
	if v.Times > 1 {
		shape = append(shape, v.Times)
	}
	shape = append(shape, v.Size[2], v.Size[1], v.Size[0])
	if v.Channels > 1 {
		shape = append(shape, v.Channels)
	}
	return shape
}

// Tensor returns a view of Data with the dimensions of Shape. Nothing is copied,
// so it holds stored values, without Slope and Intercept, and a write to it
// changes the volume.
func (v *Volume) Tensor() *tensor.Dense {
	return tensor.New(tensor.WithShape(v.Shape()...), tensor.WithBacking(v.Data))
}
