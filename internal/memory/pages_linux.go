package memory

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for fresh memory to be mapped in large pages. Taking a
// fault for every 4 KiB of a volume costs more than reading its files.
func preferHugePages(b []byte) {
	const worthwhile = 4 << 20
	if len(b) >= worthwhile {
		toBoundary := -uintptr(unsafe.Pointer(&b[0])) & uintptr(os.Getpagesize()-1)
		_ = unix.Madvise(b[toBoundary:], unix.MADV_HUGEPAGE) // only advice
	}
}
