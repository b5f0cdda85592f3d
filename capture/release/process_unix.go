//go:build !windows

package release

import (
	"os"
	"os/exec"
	"syscall"
)

// newShellCommand starts a new session, so that the children can be signalled as a group and a
// terminal prompt fails instead of blocking.
func newShellCommand(command string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd
}

func signalTree(root *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-root.Pid, signal) // the group may have exited already
}
