package program

import (
	"cmp"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// HideConsoleWindow keeps a console program from flashing a window when the app, which has no console,
// starts it. The command line's children still share its console, for prompts and Ctrl+C.
func HideConsoleWindow(cmd *exec.Cmd) *exec.Cmd {
	if codePage, _ := windows.GetConsoleCP(); codePage == 0 {
		cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW
	}
	return cmd
}
