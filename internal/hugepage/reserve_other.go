//go:build !linux

package hugepage

// ReserveHeap does nothing, because only Linux has transparent huge pages.
func ReserveHeap() {}
