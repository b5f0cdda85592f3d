//go:build amd64 || arm64

package crash

import (
	"syscall"
	"unsafe"
)

// abortMessage is read by handleAbort.
var abortMessage = "\nredline: crashed or ran out of memory, so there is no verdict; the first lines of the trace above give the cause\n"

// handleAbort writes abortMessage to standard error and exits with ExitCode. It is in assembly because
// no Go code runs after a fatal error, which also rules out os/signal.
func handleAbort() //nolint:unused // getAbortHandlerAddress refers to it in assembly

// getAbortHandlerAddress returns the entry point of handleAbort itself, not of its Go wrapper.
func getAbortHandlerAddress() uintptr

// signalAction is the kernel's struct sigaction.
type signalAction struct {
	handler  uintptr
	flags    uint64
	restorer uintptr
	mask     uint64
}

const (
	flagOnStack = 0x08000000
	// flagRestorer is mandatory on amd64. The handler never returns, so the restorer is never called.
	flagRestorer = 0x04000000
)

// installAbortHandler handles SIGABRT. The default action would dump core, and does not apply to a
// container's PID 1, where the runtime falls back to exit(2).
func installAbortHandler() {
	action := signalAction{handler: getAbortHandlerAddress(), flags: flagOnStack | flagRestorer}
	// If this fails, a crash still ends with SIGABRT.
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
		uintptr(syscall.SIGABRT), uintptr(unsafe.Pointer(&action)), 0, unsafe.Sizeof(action.mask), 0, 0)
}
