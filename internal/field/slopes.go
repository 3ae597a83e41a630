package field

// Batch is the number of points that Slopes reads at once.
const Batch = 32

// Points holds a batch of points, or of vectors, axis by axis.
type Points [3][Batch]float32

// Slopes interpolates as At does, and gives the gradient too, which is 0 along
// an axis on which a point lies beyond the image. The image is at least two
// voxels thick.
func (im *Image) Slopes(values *[Batch]float32, gradients, at *Points) {
	const inside = 1.001 // keeps a point short of the last voxel
	var last [3]float32
	for a, n := range im.Size {
		last[a] = float32(n) - inside
	}
	slopes(values, gradients, at, im, &last)
}

func slopesPortable(values *[Batch]float32, gradients, at *Points, im *Image, last *[3]float32) {
	width, area := im.Size[0], im.Size[0]*im.Size[1]
	for n := range values {
		var fraction [3]float32
		index := 0
		for a, stride := range [3]int{1, width, area} {
			x := Clamp(at[a][n], 0, last[a])
			index += int(x) * stride
			fraction[a] = x - float32(int(x))
		}
		// The cell's four edges along the first axis: the value on each, and its rise.
		var value, rise [4]float32
		for edge, offset := range [4]int{0, width, area, area + width} {
			ends := im.Data[index+offset:][:2]
			value[edge], rise[edge] = lerp(ends[0], ends[1], fraction[0]), ends[1]-ends[0]
		}
		near, far := lerp(value[0], value[1], fraction[1]), lerp(value[2], value[3], fraction[1])
		values[n] = lerp(near, far, fraction[2])
		gradients[0][n] = lerp(lerp(rise[0], rise[1], fraction[1]), lerp(rise[2], rise[3], fraction[1]), fraction[2])
		gradients[1][n] = lerp(value[1]-value[0], value[3]-value[2], fraction[2])
		gradients[2][n] = far - near
		for a := range gradients {
			if Clamp(at[a][n], 0, last[a]) != at[a][n] {
				gradients[a][n] = 0
			}
		}
	}
}
