//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var supported = cpu.X86.HasAVX2

//go:noescape
func blendRows(out, rows []uint8, weights []int64)

//go:noescape
func transposeStrip(dst, src *uint8, width, height int)

//go:noescape
func window(dst []uint8, values *float32, low, width float32)

//go:noescape
func lookUp(dst []uint8, values *float32, low, scale float32, table []uint8)

//go:noescape
func subtract(a []byte, b *byte)

//go:noescape
func sums(data []byte) (plain, weighted uint32)

//go:noescape
func mix16(dst []byte, a, b *byte, weight, flip uint32)

//go:noescape
func field16(data []byte, left, right, mask int)
