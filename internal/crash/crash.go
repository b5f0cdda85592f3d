// Package crash keeps a crash from exiting with the Go runtime's code 2, which the command line uses
// for a stale baseline. It covers what recover cannot: a panic on another goroutine, a fatal error,
// a stack overflow and running out of memory.
package crash

import "runtime/debug"

// ExitCode is the exit code of a crash on Linux.
const ExitCode = 3

// InstallHandler makes the runtime abort after it has printed a crash, instead of calling exit(2).
//
// On Linux the process then prints a message and exits with ExitCode. On other Unix systems it dies of
// SIGABRT. On Windows the runtime raises a fail-fast exception, whose code is still 2 unless a hardware
// exception caused the crash; see dieFromException in runtime/signal_windows.go.
func InstallHandler() {
	debug.SetTraceback("crash")
	installAbortHandler()
}
