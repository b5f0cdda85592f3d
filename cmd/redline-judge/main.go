// Command redline-judge calls a model for redline and redline-app, which start it when they need it.
package main

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"redline/internal/llm/provider"
)

func main() {
	if len(os.Args) > 1 || term.IsTerminal(int(os.Stdin.Fd())) {
		fmt.Fprintln(os.Stderr, "Redline starts this program to call a model. Keep it beside redline and redline-app.")
		os.Exit(1)
	}
	if err := provider.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
