package field

import "math"

// Blur returns im convolved with a Gaussian of standard deviation sigma, cut at
// 2.5 sigma. The outermost voxels repeat beyond the box.
func (im Image) Blur(sigma float64) Image { return im.BlurInto(NewImage(im.Size), sigma) }

// BlurInto is Blur that overwrites and returns out, another image of im's size.
func (im Image) BlurInto(out Image, sigma float64) Image {
	kernel := gaussian(sigma)
	width, height, reach := im.Size[0], im.Size[1], len(kernel)-1
	// A slice with a margin of repeated voxels is blurred as one long row.
	stride := width + 2*reach
	plain, padded, rows := make([]float32, width*height), make([]float32, stride*(height+2*reach)), make([]float32, stride*height)
	for k := range im.Size[2] {
		layer := func(d int) []float32 { return im.Data[min(max(k+d, 0), im.Size[2]-1)*len(plain):] }
		scale(plain, layer(0), kernel[0])
		for d := 1; d <= reach; d++ {
			addPair(plain, layer(-d), layer(d), kernel[d])
		}
		for j := range height + 2*reach {
			row := padded[j*stride:][:stride]
			copy(row[reach:], plain[min(max(j-reach, 0), height-1)*width:][:width])
			for i := range reach {
				row[i], row[stride-1-i] = row[reach], row[stride-1-reach]
			}
		}
		convolve(rows, padded, stride, kernel)
		convolve(padded[:len(rows)-2*reach], rows, 1, kernel)
		for j := range height {
			copy(out.Data[(j+k*height)*width:][:width], padded[j*stride:])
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

// convolve sets dst to the weighted sums of values stride apart in src, which has
// the kernel's reach to spare at both ends.
func convolve(dst, src []float32, stride int, kernel []float32) {
	middle := (len(kernel) - 1) * stride
	scale(dst, src[middle:], kernel[0])
	for d := 1; d < len(kernel); d++ {
		addPair(dst, src[middle-d*stride:], src[middle+d*stride:], kernel[d])
	}
}
