//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// engines lists what this processor can run, fastest first.
func engines() []*engine {
	avx2 := &engine{"AVX2", 16, tileAVX2, 16, tapsAVX2}
	avx512 := &engine{"AVX-512", widestPanel, tileAVX512, widestPanel, tapsAVX512}
	if !cpu.X86.HasAVX512VNNI {
		avx512.tapsPanel, avx512.taps = avx2.tapsPanel, avx2.taps
	}
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []*engine{portable}
	case !cpu.X86.HasAVX512F:
		return []*engine{avx2, portable}
	}
	return []*engine{avx512, avx2, portable}
}

//go:noescape
func tileAVX512(t *tile)

//go:noescape
func tileAVX2(t *tile)

//go:noescape
func tapsAVX512(t *tile)

//go:noescape
func tapsAVX2(t *tile)

// In the functions below, the length of the first slice is a positive multiple of eight.

//go:noescape
func addAVX2(x, y []float32)

//go:noescape
func scaleAVX2(x []float32, factor float32)

//go:noescape
func quantiseAVX2(pairs []Pair, first, second *float32, ramps *[2]Ramp, most float32)

//go:noescape
func geluAVX2(x []float32)

//go:noescape
func maxAVX2(x []float32) float32

// expAVX2 replaces x with exp((x − top) × scale), none of it above 1, and returns the sum.
//
//go:noescape
func expAVX2(x []float32, top, scale float32) float32

//go:noescape
func momentsAVX2(x []float32, centre float32) (sum, squares float32)

//go:noescape
func standardiseAVX2(x, gain, bias []float32, mean, factor float32)
