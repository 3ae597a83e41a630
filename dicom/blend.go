package dicom

import (
	"encoding/binary"
	"math"

	"github.com/scanbench/scanbench/internal/simd"
)

// blend sets dst to a + weight·(b − a), rounded to the nearest value of T.
func blend[T number](dst, a, b []T, weight float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	if weight == 0 {
		copy(dst, a)
		return
	}
	done := 0
	if (typed[T]{}).size() == 2 {
		done = blendWords(bytesOf(dst), bytesOf(a), bytesOf(b), weight, isSigned[T]()) / 2
	}
	for i := done; i < len(dst); i++ {
		x := float64(a[i]) + weight*(float64(b[i])-float64(a[i]))
		if !isFloat[T]() {
			x = math.Floor(x + 0.5)
		}
		dst[i] = T(x)
	}
}

// blendWords is blend for 16-bit values, four at a time, and returns the bytes
// that it filled. Alternate values are spread over 32 bits, where a product
// with a 16-bit weight fits. Flipping the sign bit makes signed values unsigned.
func blendWords(dst, a, b []byte, weight float64, signed bool) int {
	const low, half = 0x0000_FFFF_0000_FFFF, 0x0000_8000_0000_8000
	var flip uint64
	if signed {
		flip = half | half<<16
	}
	wb := uint64(math.Round(weight * (1 << 16)))
	wa, n := 1<<16-wb, len(dst)&^7
	dst, a, b = dst[:n:n], a[:n:n], b[:n:n]
	for i := simd.Mix16(dst, a, b, uint32(wb), signed); i <= len(dst)-8; i += 8 {
		x, y := binary.LittleEndian.Uint64(a[i:i+8])^flip, binary.LittleEndian.Uint64(b[i:i+8])^flip
		even := x&low*wa + y&low*wb + half
		odd := x>>16&low*wa + y>>16&low*wb + half
		binary.LittleEndian.PutUint64(dst[i:i+8], (even>>16&low|odd&^low)^flip)
	}
	return n
}

func fill[T number](dst []T, value T) {
	for n := copy(dst, []T{value}); n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}

func isFloat[T number]() bool { return T(1)/2 != 0 }

func isSigned[T number]() bool {
	var zero T
	return zero-1 < 0
}

// saturate returns the value of T that is nearest to x.
func saturate[T number](x float64) T {
	if isFloat[T]() {
		return T(x)
	}
	low, span := 0.0, math.Exp2(float64(8*typed[T]{}.size()))
	if isSigned[T]() {
		low = -span / 2
	}
	return T(max(low, min(math.Round(x), low+span-1)))
}
