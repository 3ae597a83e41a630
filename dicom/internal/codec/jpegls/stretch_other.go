//go:build !amd64 || purego

package jpegls

var accelerated = false

func (*decoder) acceleratedStretch(_ *plane, x int) int { return x }
