//go:build !(darwin || dragonfly || freebsd || netbsd || openbsd)

package watch

// getDescriptorBudget returns 0, because only kqueue holds a descriptor for each file.
func getDescriptorBudget() int { return 0 }
