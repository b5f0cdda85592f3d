// Command redline-app is Redline's desktop app. It takes a project directory, or two images.
package main

import (
	"flag"
	"fmt"
	"os"
	"runtime"

	"redline/assets"
	"redline/ui"
)

func main() {
	showVersion := flag.Bool("version", false, "print the version")
	flag.Usage = func() { fmt.Println("usage: redline-app [DIR | BASELINE CAPTURE | --version]") }
	flag.Parse()
	if *showVersion {
		fmt.Println("redline-app version", assets.Version)
		return
	}
	// Without a display, Fyne would panic.
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		fmt.Fprintln(os.Stderr, "redline-app: there is no display (X11 or XWayland); `redline check` needs none")
		os.Exit(1)
	}
	ui.Run(flag.Args())
}
