package release

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"redline/internal/program"
)

// newShellCommand passes the command line verbatim, because cmd.exe does not parse Go's quoting.
func newShellCommand(command string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + command + `"`, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return program.HideConsoleWindow(cmd)
}

// signalTree always kills, since Windows has no graceful signal for a console program.
func signalTree(root *os.Process, _ bool) {
	// Once the process has been waited for, its PID may be reused.
	_ = root.WithHandle(func(uintptr) {
		_ = program.HideConsoleWindow(exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(root.Pid))).Run()
	})
}
