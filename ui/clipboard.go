package ui

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"

	"redline/internal/program"
)

// copyImageToClipboard runs the platform's own tool, because Fyne's clipboard holds only text.
func copyImageToClipboard(png []byte) error {
	file, err := os.CreateTemp("", "redline-*.png")
	if err != nil {
		return err
	}
	defer func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}()
	if _, err := file.Write(png); err != nil {
		return err
	}
	command := newClipboardCommand(file.Name())
	command.Stdin = bytes.NewReader(png)
	return program.HideConsoleWindow(command).Run()
}

// newClipboardCommand returns a command that reads a PNG from path or from its standard input.
func newClipboardCommand(path string) *exec.Cmd {
	switch {
	case runtime.GOOS == "darwin":
		const script = "set the clipboard to (read (POSIX file (item 1 of arguments)) as «class PNGf»)"
		return exec.Command("osascript", "-e", "on run arguments", "-e", script, "-e", "end run", path)
	case runtime.GOOS == "windows":
		const script = "Add-Type -AssemblyName System.Windows.Forms,System.Drawing; " +
			"[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromStream([IO.File]::Open($env:REDLINE_IMAGE,'Open','Read','ReadWrite')))"
		command := exec.Command("powershell", "-NoProfile", "-STA", "-Command", script)
		command.Env = append(os.Environ(), "REDLINE_IMAGE="+path)
		return command
	case os.Getenv("WAYLAND_DISPLAY") != "":
		return exec.Command("wl-copy", "--type", "image/png")
	}
	return exec.Command("xclip", "-selection", "clipboard", "-target", "image/png")
}
