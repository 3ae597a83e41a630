package kernel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages saves address translations as weights stream past, which is
// worth about 3% in a virtual machine. It is only advice, so it may fail.
func preferHugePages(data []float32) {
	const hugePage = 2 << 20
	if bytes := unsafe.Slice((*byte)(unsafe.Pointer(&data[0])), 4*len(data)); len(bytes) >= hugePage {
		_ = unix.Madvise(bytes[-uintptr(unsafe.Pointer(&data[0]))%uintptr(os.Getpagesize()):], unix.MADV_HUGEPAGE)
	}
}
