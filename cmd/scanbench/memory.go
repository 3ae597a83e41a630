package main

import (
	"os"
	"runtime/debug"

	"github.com/scanbench/scanbench/internal/memory"
)

// How much garbage there may be, as a percentage of the memory in use.
const (
	// By default it may grow as large as the voxels, which would take one study over twice its size.
	littleGarbage = 40
	// In a suite, each study's voxels are collected when it ends. Collecting in between only costs time.
	muchGarbage = 400
)

// allowGarbage sets the garbage collector's pace, until restore is called. A GOGC
// that the user has set is kept.
func allowGarbage(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(usual) }
}

// stayWithinMemory has the collector run before garbage takes the process over
// what it can have. A GOMEMLIMIT that the user has set is kept.
func stayWithinMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memory.Available() / 10 * 9)
	}
}
