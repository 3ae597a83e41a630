//go:build !amd64 || purego

package jpeglossless

import "github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"

var accelerated = false

func (*groups) acceleratedRead(_ []uint16, x int, _ *t81.Bits, left uint16) (int, uint16) {
	return x, left
}
