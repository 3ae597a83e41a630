//go:build !purego

package field

// The slicing checks the lengths that the assembly relies on.

func scale(dst, src []float32, weight float32) { scaleSSE(dst, src[:len(dst)], weight) }

func addPair(dst, a, b []float32, weight float32) {
	addPairSSE(dst, a[:len(dst)], b[:len(dst)], weight)
}

//go:noescape
func scaleSSE(dst, src []float32, weight float32)

//go:noescape
func addPairSSE(dst, a, b []float32, weight float32)
