package heaplimit

import "runtime/debug"

const (
	// initialGCPercent scales the runtime's first heap goal from 4 MB to 48 MB, which few pairs reach.
	initialGCPercent = 1200
	// laterGCPercent is low because the live heap is then two large images, and the garbage is temporary buffers.
	laterGCPercent = 40
)

// InstallForOneComparison is Install for a process that compares one pair of images and exits. It avoids
// garbage collection for a pair of the usual size, and keeps the heap close to its live size for a larger one.
func InstallForOneComparison() {
	if !isConfiguredByEnvironment() {
		debug.SetGCPercent(initialGCPercent)
		runAfterCollection(func() { debug.SetGCPercent(laterGCPercent) })
	}
}
