package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for fresh memory to be mapped in large pages. Taking a
// fault for every 4 KiB of a volume costs more than reading its files.
func preferHugePages(b []byte) {
	const page, worthwhile = 2 << 20, 1 << 20
	if len(b) >= worthwhile {
		// The advice covers whole large pages, which lie within the heap's arenas.
		start := uintptr(unsafe.Pointer(&b[0]))
		from, to := start&^(page-1), (start+uintptr(len(b))+page-1)&^(page-1)
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_HUGEPAGE) // only advice
	}
}
