package memory

import (
	"bytes"
	"runtime"
	"testing"
	"unsafe"
)

func TestBlocksAreAlignedAndTheirOwn(t *testing.T) {
	for _, allocate := range []func(int) []byte{Zeroed, Uncleared} {
		var blocks [][]byte
		for i, n := range []int{0, 1, 7, 9, 100, 5 << 20, 5<<20 + 3, 5 << 20} {
			block := allocate(n)
			if len(block) != n || n > 0 && uintptr(unsafe.Pointer(&block[0]))%8 != 0 {
				t.Fatalf("asked for %d bytes, got %d at %p", n, len(block), block)
			}
			copy(block, bytes.Repeat([]byte{byte(i)}, n))
			blocks = append(blocks, block)
			runtime.GC()
		}
		for i, block := range blocks {
			if bytes.Count(block, []byte{byte(i)}) != len(block) {
				t.Errorf("block %d was overwritten", i)
			}
		}
	}
}
