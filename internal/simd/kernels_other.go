//go:build !amd64 || purego

package simd

const (
	supported = false
	absent    = "simd: this build has no kernels"
)

func blendRows(_, _ []uint8, _ []int64)                   { panic(absent) }
func transposeStrip(_, _ *uint8, _, _ int)                { panic(absent) }
func window([]uint8, *float32, float32, float32)          { panic(absent) }
func lookUp([]uint8, *float32, float32, float32, []uint8) { panic(absent) }
func subtract([]byte, *byte)                              { panic(absent) }
func sums([]byte) (_, _ uint32)                           { panic(absent) }
func mix16(_ []byte, _, _ *byte, _, _ uint32)             { panic(absent) }
func field16(_ []byte, _, _, _ int)                       { panic(absent) }
