//go:build !amd64 || purego

package volume

func (stored[T]) acceleratedInterior(_ []float32, from, _ int, _ *layout, _, _ Vec, _ *sampling) int {
	return from
}
