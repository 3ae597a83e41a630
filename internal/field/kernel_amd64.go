//go:build !purego

package field

import (
	"math"
	"slices"

	"golang.org/x/sys/cpu"
)

// vectors returns how many of n values fill whole groups, or 0 without AVX.
func vectors(n, group int) int {
	if !cpu.X86.HasAVX {
		return 0
	}
	return n - n%group
}

// In each function, the slicing checks the lengths that the assembly relies on.

func convolve(dst, src []float32, stride int, kernel []float32) {
	middle, n := (len(kernel)-1)*stride, vectors(len(dst), 16)
	src = src[:len(dst)+2*middle]
	if n > 0 {
		convolveAVX(dst[:n], &src[middle], stride, kernel)
	}
	convolvePortable(dst[n:], src[n:], stride, kernel)
}

func between(dst []uint64, values []float32, low, high float32) {
	n := vectors(len(values), 8)
	if n > 0 {
		betweenAVX(dst[:(n+63)/64], values[:n], low, high)
	}
	betweenPortable(dst, values, n, low, high)
}

func union(dst, src []uint64) {
	n := vectors(len(dst), 4)
	if n > 0 {
		unionAVX(dst[:n], src[:n])
	}
	unionPortable(dst[n:], src[n:])
}

func rescale(dst, src []float32, offset, gain, low, high float32) {
	n := vectors(len(src), 8)
	if n > 0 {
		rescaleAVX(dst[:n], src[:n], offset, gain, low, high)
	}
	rescalePortable(dst[n:], src[n:], offset, gain, low, high)
}

func slopes(values *[Batch]float32, gradients, at *Points, im *Image, last *[3]float32) {
	const longest = 1 << 12 // beyond it, float32 may round last up to the last voxel
	width, area := im.Size[0], im.Size[0]*im.Size[1]
	if !cpu.X86.HasAVX2 || slices.Min(im.Size[:]) < 2 || slices.Max(im.Size[:]) > longest || len(im.Data) > math.MaxInt32 {
		slopesPortable(values, gradients, at, im, last)
		return
	}
	slopesAVX2(values, gradients, at, &im.Data[:area*im.Size[2]][0], width, area, last)
}

//go:noescape
func rescaleAVX(dst, src []float32, offset, gain, low, high float32)

//go:noescape
func slopesAVX2(values *[Batch]float32, gradients, at *Points, data *float32, width, area int, last *[3]float32)

//go:noescape
func convolveAVX(dst []float32, middle *float32, stride int, kernel []float32)

//go:noescape
func betweenAVX(dst []uint64, values []float32, low, high float32)

//go:noescape
func unionAVX(dst, src []uint64)
