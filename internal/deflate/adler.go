package deflate

import "github.com/scanbench/scanbench/internal/simd"

// adler32 is the checksum of a zlib stream (RFC 1950, section 8.2).
func adler32(data []byte) uint32 {
	const modulus, most = 65521, 4096 // no sum overflows within so many bytes
	a, b := uint32(1), uint32(0)
	for len(data) > 0 {
		plain, weighted, n := simd.Sums(data)
		a, b = a+plain, b+uint32(n)*a+weighted
		if n == 0 {
			n = min(len(data), most)
			for _, x := range data[:n] {
				a += uint32(x)
				b += a
			}
		}
		a, b, data = a%modulus, b%modulus, data[n:]
	}
	return b<<16 | a
}
