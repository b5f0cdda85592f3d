//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package watch

import "syscall"

// getDescriptorBudget returns a fifth of the process's limit, since a project has three observers.
// The limit is 10,240 on some Macs.
func getDescriptorBudget() int {
	const maxBudget, limitDivisor = 8192, 5
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return 1 // too few for any directory, so the observer polls
	}
	return int(min(max(limit.Cur/limitDivisor, 1), maxBudget))
}
