// Package memory allocates the large blocks that hold voxels and weights.
package memory

import (
	"strings"
	"sync"
	"unsafe"
)

// Zeroed returns n bytes of zeros, aligned for any number.
func Zeroed(n int) []byte {
	words := make([]uint64, (n+7)/8)
	block := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), n)
	preferHugePages(block)
	return block
}

// Uncleared is Zeroed for a caller that writes every byte before any is read,
// which saves a pass over the block. It may hold an earlier scan's voxels.
func Uncleared(n int) []byte {
	// A Builder is the standard library's one way to get memory that is not
	// cleared. Its string is dropped here, so nobody sees it change.
	var b strings.Builder
	b.Grow(n + 8)
	b.WriteByte(0)
	start := unsafe.StringData(b.String())
	block := unsafe.Slice(start, n+8)[-uintptr(unsafe.Pointer(start))&7:][:n:n]
	preferHugePages(block)
	return block
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Borrow returns n bytes of any content, aligned for any number, and a function
// that gives them back.
func Borrow(n int) ([]byte, func()) {
	buffer := scratch.Get().(*[]byte)
	if cap(*buffer) < n {
		*buffer = Uncleared(n + n/8) // the next is often a little larger
	}
	return (*buffer)[:n:n], func() { scratch.Put(buffer) }
}
