package field

import "math"

// Blur returns im convolved with a Gaussian of standard deviation sigma, cut at
// 2.5 sigma. The outermost voxels repeat beyond the box.
func (im Image) Blur(sigma float64) Image { return im.BlurInto(NewImage(im.Size), sigma) }

// BlurInto is Blur that overwrites and returns out, another image of im's size.
func (im Image) BlurInto(out Image, sigma float64) Image {
	kernel := gaussian(sigma)
	width, area := im.Size[0], im.Size[0]*im.Size[1]
	slice, row := make([]float32, area), make([]float32, width+2*(len(kernel)-1))
	for k := range im.Size[2] {
		convolve(slice, im.Data, k, im.Size[2], kernel)
		for j := range im.Size[1] {
			convolve(row[len(kernel)-1:][:width], slice, j, im.Size[1], kernel)
			convolveRow(out.Data[k*area+j*width:][:width], row, kernel)
		}
	}
	return out
}

// gaussian returns the weights at distances 0, 1, 2...
func gaussian(sigma float64) []float32 {
	kernel, sum := []float32{1}, float32(1)
	for d := 1.0; d <= math.Round(2.5*sigma); d++ {
		weight := float32(math.Exp(-d * d / (2 * sigma * sigma)))
		kernel, sum = append(kernel, weight), sum+2*weight
	}
	for i := range kernel {
		kernel[i] /= sum
	}
	return kernel
}

// convolve treats src as count blocks as long as dst, and sets dst to the
// weighted sum of the blocks round the one at index.
func convolve(dst, src []float32, index, count int, kernel []float32) {
	block := func(i int) []float32 { return src[min(max(i, 0), count-1)*len(dst):] }
	scale(dst, block(index), kernel[0])
	for d := 1; d < len(kernel); d++ {
		addPair(dst, block(index-d), block(index+d), kernel[d])
	}
}

// convolveRow takes a row with room for the kernel's reach at both ends.
func convolveRow(dst, row, kernel []float32) {
	reach := len(kernel) - 1
	for i := range reach {
		row[i], row[len(row)-1-i] = row[reach], row[len(row)-1-reach]
	}
	scale(dst, row[reach:], kernel[0])
	for d := 1; d <= reach; d++ {
		addPair(dst, row[reach-d:], row[reach+d:], kernel[d])
	}
}

func scale(dst, src []float32, weight float32) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i] = weight * src[i]
	}
}

func addPair(dst, a, b []float32, weight float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] += float32(weight * (a[i] + b[i])) // the conversion forbids fusing, so all machines agree
	}
}
