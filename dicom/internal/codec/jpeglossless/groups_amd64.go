//go:build !purego

package jpeglossless

import (
	"golang.org/x/sys/cpu"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

// accelerated says whether the assembly may be used. Every processor with BMI2 has MOVBE too.
var accelerated = cpu.X86.HasBMI2

// acceleratedRead is read, but also stops near the end of the data.
func (gs *groups) acceleratedRead(row []uint16, x int, bits *t81.Bits, left uint16) (int, uint16) {
	lastBit := 8 * (len(bits.Data) - 8)
	if !accelerated || x+groupSize >= len(row) || bits.At > uint(lastBit) {
		return x, left
	}
	return readBMI(gs, &row[0], x, len(row)-groupSize, &bits.Data[0], &bits.At, lastBit, left)
}

//go:noescape
func readBMI(gs *groups, row *uint16, x, stop int, data *byte, at *uint, lastBit int, left uint16) (end int, last uint16)
