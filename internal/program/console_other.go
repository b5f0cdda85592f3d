//go:build !windows

package program

import "os/exec"

// HideConsoleWindow keeps a console program from opening a window, which only Windows would give it.
func HideConsoleWindow(cmd *exec.Cmd) *exec.Cmd { return cmd }
