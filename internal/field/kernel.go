package field

// The portable twins of the vector kernels. A conversion to float32 forbids a
// fused multiply-add, so all machines agree to the bit.

// convolvePortable sets dst to the sums of values stride apart in src, weighted by
// a symmetric kernel. src has the kernel's reach to spare at both ends.
func convolvePortable(dst, src []float32, stride int, kernel []float32) {
	middle := (len(kernel) - 1) * stride
	for i, v := range src[middle:][:len(dst)] {
		dst[i] = kernel[0] * v
	}
	for d := 1; d < len(kernel); d++ {
		before, after, weight := src[middle-d*stride:][:len(dst)], src[middle+d*stride:][:len(dst)], kernel[d]
		for i := range dst {
			dst[i] += float32(weight * (before[i] + after[i]))
		}
	}
}

// betweenPortable sets the bits of the values from the given one on that are
// above low and at most high.
func betweenPortable(dst []uint64, values []float32, from int, low, high float32) {
	for i := from; i < len(values); i++ {
		dst[i>>6] |= bit(values[i] > low) & bit(values[i] <= high) << (i & 63)
	}
}

// unionPortable adds the bits of src to dst.
func unionPortable(dst, src []uint64) {
	for i, word := range src[:len(dst)] {
		dst[i] |= word
	}
}

func rescalePortable(dst, src []float32, offset, gain, low, high float32) {
	for i, v := range src {
		dst[i] = Clamp((v+offset)*gain, low, high)
	}
}
