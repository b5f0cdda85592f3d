package main

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"redline/internal/progress"
)

const (
	// progressDelay keeps short operations from printing any progress.
	progressDelay            = 500 * time.Millisecond
	terminalProgressInterval = 50 * time.Millisecond
	logProgressInterval      = 5 * time.Second
	// eraseLine is the terminal sequence that clears the current line.
	eraseLine = "\r\x1b[K"
)

// newProgressPrinter reports progress on standard error: on one line that it overwrites on a terminal,
// and otherwise on a new line for each update.
func newProgressPrinter(label string) progress.Func {
	var nextUpdate time.Time
	var lineVisible bool
	return func(done, total int) {
		switch {
		case done == 1:
			nextUpdate = time.Now().Add(progressDelay)
			lineVisible = false
		case done == total && lineVisible:
			fmt.Fprint(os.Stderr, eraseLine)
		case done == total || time.Now().Before(nextUpdate):
		case term.IsTerminal(int(os.Stderr.Fd())):
			fmt.Fprintf(os.Stderr, "\r%s: %d of %d", label, done, total)
			nextUpdate = time.Now().Add(terminalProgressInterval)
			lineVisible = true
		default:
			fmt.Fprintf(os.Stderr, "%s: %d of %d\n", label, done, total)
			nextUpdate = time.Now().Add(logProgressInterval)
		}
	}
}

func printStatus(text string) { fmt.Fprintln(os.Stderr, escapeControls(text)+"…") }
