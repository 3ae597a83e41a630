// Package field has operations on three-dimensional images of numbers and of
// truth values: blur, morphology, distance, connected components and robust
// statistics.
//
// The first axis varies fastest, as in package volume. Voxels are taken to be
// cubes, and lengths are in voxels. Operations return a new image and leave
// their receiver as it was, unless they say otherwise.
package field

import (
	"reflect"
	"slices"

	"github.com/scanbench/scanbench/internal/memory"
)

// An Image is a box of numbers.
type Image struct {
	Size [3]int
	Data []float32
}

// NewImage returns an image of zeros.
func NewImage(size [3]int) Image { return Image{size, make([]float32, size[0]*size[1]*size[2])} }

// NewUncleared is NewImage for a caller that sets every voxel, which saves a pass over them.
func NewUncleared(size [3]int) Image {
	block := memory.Uncleared(4 * size[0] * size[1] * size[2])
	return Image{size, memory.Numbers(reflect.TypeFor[float32](), block).([]float32)}
}

// Voxel returns the coordinates of the voxel with the given index in Data.
func Voxel(size [3]int, index int) [3]int {
	return [3]int{index % size[0], index / size[0] % size[1], index / (size[0] * size[1])}
}

// At interpolates linearly. Beyond the outermost centres the outermost voxels repeat.
func (im *Image) At(x, y, z float64) float32 {
	i, di, fx := cell(x, im.Size[0], 1)
	j, dj, fy := cell(y, im.Size[1], im.Size[0])
	k, dk, fz := cell(z, im.Size[2], im.Size[0]*im.Size[1])
	near, far := im.Data[i+j+k:], im.Data[i+j+k+dk:]
	return lerp(
		lerp(lerp(near[0], near[di], fx), lerp(near[dj], near[dj+di], fx), fy),
		lerp(lerp(far[0], far[di], fx), lerp(far[dj], far[dj+di], fx), fy), fz)
}

// cell returns the offset of the voxel centre below x, the offset from there to
// the one above, and the weight of the latter.
func cell(x float64, count, stride int) (offset, next int, weight float32) {
	if !(x > 0) {
		return 0, 0, 0
	}
	if x >= float64(count-1) {
		return (count - 1) * stride, 0, 0
	}
	return int(x) * stride, stride, float32(x - float64(int(x)))
}

func lerp(a, b, t float32) float32 { return a + float32(t*(b-a)) }

// Scale multiplies every voxel by factor, in place.
func (im Image) Scale(factor float32) { convolve(im.Data, im.Data, 0, []float32{factor}) }

// Flip reverses the first axis, in place.
func (im Image) Flip() {
	for row := range slices.Chunk(im.Data, max(1, im.Size[0])) {
		slices.Reverse(row)
	}
}

// Between returns the voxels whose value is above low and at most high.
func (im Image) Between(low, high float32) Mask { return im.Select(low, high).Mask() }

// Values returns the values of the voxels of m, in storage order.
func (im Image) Values(m Mask) []float32 {
	values := make([]float32, 0, m.Count())
	for i, in := range m.Data {
		if in {
			values = append(values, im.Data[i])
		}
	}
	return values
}

// Clamp limits v to a range, and returns low for NaN. It is quicker than the
// built-in min and max, which must honour NaN and negative zero.
func Clamp(v, low, high float32) float32 {
	if v > high {
		return high
	}
	if v > low {
		return v
	}
	return low
}

// Rescale sets dst to Clamp((v + offset) × gain, low, high) for each v of src, which it may be.
func Rescale(dst, src []float32, offset, gain, low, high float32) {
	rescale(dst[:len(src)], src, offset, gain, low, high)
}
