package main

import (
	"os"
	"runtime/debug"
	"sync"
)

// collectEarly makes the garbage collector run sooner, until relax is called.
// By default garbage may grow as large as the voxels that are in use, which would
// take one study over twice its size. A GOGC that the user has set is kept.
func collectEarly() (relax func()) {
	const percent = 40
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(percent)
	return sync.OnceFunc(func() { debug.SetGCPercent(usual) })
}
