//go:build !amd64 || purego

package volume

func (stored[T]) acceleratedInterior(_ []float32, from, _ int, _ *layout, _, _ Vec, _ *sampling) int {
	return from
}

func (stored[T]) acceleratedAlongAxis([]float32, int, int, [2]int, [2]float32, *sampling) int {
	return 0
}
