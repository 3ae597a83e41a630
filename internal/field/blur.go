package field

import "math"

// Blur returns im convolved with a Gaussian of standard deviation sigma, cut at
// 2.5 sigma. The outermost voxels repeat beyond the box.
func (im Image) Blur(sigma float64) Image { return im.BlurInto(NewUncleared(im.Size), sigma) }

// BlurInto is Blur that overwrites and returns out, another image of im's size.
func (im Image) BlurInto(out Image, sigma float64) Image {
	kernel := gaussian(sigma)
	width, height, reach := im.Size[0], im.Size[1], len(kernel)-1
	// A slice with a margin of repeated voxels is blurred as one long row.
	area, stride := width*height, width+2*reach
	padded, rows := make([]float32, stride*(height+2*reach)), make([]float32, stride*height)
	for k := range im.Size[2] {
		slice := out.Data[k*area:][:area]
		im.blurAcross(slice, k, kernel)
		for j := range height + 2*reach {
			row := padded[j*stride:][:stride]
			copy(row[reach:], slice[min(max(j-reach, 0), height-1)*width:][:width])
			for i := range reach {
				row[i], row[stride-1-i] = row[reach], row[stride-1-reach]
			}
		}
		convolve(rows, padded, stride, kernel)
		convolve(padded[:len(rows)-2*reach], rows, 1, kernel)
		for j := range height {
			copy(slice[j*width:][:width], padded[j*stride:])
		}
	}
	return out
}

// blurAcross sets dst to slice k, blurred along the last axis alone.
func (im Image) blurAcross(dst []float32, k int, kernel []float32) {
	area, reach, last := len(dst), len(kernel)-1, im.Size[2]-1
	if k >= reach && k+reach <= last {
		convolve(dst, im.Data[(k-reach)*area:], area, kernel)
		return
	}
	// Near either end, the slices are stacked with their repeats, a piece at a time.
	const piece = 256
	stack := make([]float32, (2*reach+1)*piece)
	for at := 0; at < area; at += piece {
		n := min(piece, area-at)
		for d := range 2*reach + 1 {
			copy(stack[d*piece:][:n], im.Data[min(max(k+d-reach, 0), last)*area+at:])
		}
		convolve(dst[at:][:n], stack, piece, kernel)
	}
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
