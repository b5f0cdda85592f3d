// Command redline checks screenshots against their baselines, and records decisions about them.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"redline/internal/crash"
	"redline/internal/git"
)

func main() {
	crash.InstallHandler()
	git.UnsetRepositoryVariables()
	os.Exit(runCommandLine(os.Args[1:]))
}

// invocation is the state of one command line. Command constructors bind flags to its parts.
type invocation struct {
	workspace workspace
	printer   printer
	exit      exitStatus
}

func runCommandLine(args []string) (exitCode int) {
	cli := &invocation{}
	// A recovered panic is an ordinary error on every system, with JSON output if that was requested.
	defer func() {
		if panicValue := recover(); panicValue != nil {
			cli.printer.printError(fmt.Errorf("internal error: %v\n%s", panicValue, debug.Stack()))
			exitCode = exitError
		}
	}()
	root := newRootCommand(cli)
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		cli.printer.printError(err)
		return exitError
	}
	return cli.exit.code
}

// withInterrupt returns a context that a termination signal cancels.
func withInterrupt(parent context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
