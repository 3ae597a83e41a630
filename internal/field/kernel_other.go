//go:build !amd64 || purego

package field

func convolve(dst, src []float32, stride int, kernel []float32) {
	convolvePortable(dst, src, stride, kernel)
}

func between(dst []uint64, values []float32, low, high float32) {
	betweenPortable(dst, values, 0, low, high)
}

func union(dst, src []uint64) { unionPortable(dst, src) }

func rescale(dst, src []float32, offset, gain, low, high float32) {
	rescalePortable(dst, src, offset, gain, low, high)
}

func slopes(values *[Batch]float32, gradients, at *Points, im *Image, last *[3]float32) {
	slopesPortable(values, gradients, at, im, last)
}
