package field

// scalePortable sets dst to weight × src.
func scalePortable(dst, src []float32, weight float32) {
	src = src[:len(dst)]
	for i := range dst {
		dst[i] = weight * src[i]
	}
}

// addPairPortable adds weight × (a + b) to dst.
func addPairPortable(dst, a, b []float32, weight float32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] += float32(weight * (a[i] + b[i])) // the conversion forbids fusing, so all machines agree
	}
}
