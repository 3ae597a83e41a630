//go:build !amd64 || purego

package jpeg2000

var accelerated = false

func (d *blockDecoder) acceleratedPass(kind, first int, rows uint64, half uint32) {
	d.portablePass(kind, first, rows, half, false)
}
