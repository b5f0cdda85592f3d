package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"redline/internal/heaplimit"
	"redline/internal/review"
	"redline/internal/shot"
)

type (
	// runFunc is the type of cobra.Command.RunE.
	runFunc = func(cmd *cobra.Command, args []string) error
	// serviceFunc is the body of a command that works on a project.
	serviceFunc func(ctx context.Context, service *review.Service, args []string) error
	// shotFunc is the body of a command whose first argument is one shot. args holds the other arguments.
	shotFunc func(ctx context.Context, service *review.Service, name shot.Name, args []string) error
	// findFunc is review.Find or review.FindOrOpen.
	findFunc func(ctx context.Context, directory string) (*review.Service, error)
)

// workspace resolves paths and projects relative to the working directory, which -C sets.
type workspace struct{ directory string }

func (w *workspace) resolvePath(path string) string {
	if filepath.IsAbs(path) || w.directory == "." {
		return path
	}
	return filepath.Join(w.directory, path)
}

// withService calls body with the project that contains the working directory.
func (w *workspace) withService(body serviceFunc) runFunc {
	return w.withFoundService(review.Find, body)
}

// withFoundService calls body with the project that find returns.
func (w *workspace) withFoundService(find findFunc, body serviceFunc) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		service, err := find(cmd.Context(), w.directory)
		if err != nil {
			return err
		}
		service.Project.SetWarningHandler(func(text string) { fmt.Fprintln(os.Stderr, "redline:", text) })
		heaplimit.Install()
		return body(cmd.Context(), service, args)
	}
}

// withShot is withService for a command whose first argument is one shot.
func (w *workspace) withShot(body shotFunc) runFunc {
	return w.withService(func(ctx context.Context, service *review.Service, args []string) error {
		name, err := resolveShot(ctx, service, args[0])
		if err != nil {
			return err
		}
		return body(ctx, service, name, args[1:])
	})
}
