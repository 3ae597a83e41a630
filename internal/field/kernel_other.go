//go:build !amd64 || purego

package field

func scale(dst, src []float32, weight float32) { scalePortable(dst, src, weight) }

func addPair(dst, a, b []float32, weight float32) { addPairPortable(dst, a, b, weight) }
