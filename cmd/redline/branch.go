package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
)

// refFlag is a flag that names a ref. An empty ref, as from an unset variable in CI, still counts as set.
type refFlag struct {
	ref   string
	isSet bool
}

func (f *refFlag) register(cmd *cobra.Command, name, usage string) {
	cmd.Flags().Func(name, usage, func(ref string) error {
		*f = refFlag{ref: ref, isSet: true}
		return nil
	})
}

// branchFlags are the flags with which check reviews a branch.
type branchFlags struct{ against, head refFlag }

func addBranchFlags(cmd *cobra.Command) *branchFlags {
	flags := &branchFlags{}
	flags.against.register(cmd, "against", "compare the working tree's images with those at the merge base with `REF`")
	flags.head.register(cmd, "head", "with --against, review the images of `REF` instead of the working tree's")
	for _, name := range []string{"partial", "fail-fast", "shard", "variant"} {
		cmd.MarkFlagsMutuallyExclusive("against", name)
	}
	return flags
}

// findService requires an existing project only without --against.
func (f *branchFlags) findService(ctx context.Context, directory string) (*review.Service, error) {
	switch {
	case f.against.isSet:
		return review.FindOrOpen(ctx, directory)
	case f.head.isSet:
		return nil, errors.New("--head needs the branch to compare with; add --against REF")
	}
	return review.Find(ctx, directory)
}

// resolveSource returns the capture directories if no flag is set.
func (f *branchFlags) resolveSource(ctx context.Context, service *review.Service) (source.Source, error) {
	switch {
	case f.head.isSet:
		return source.ResolveCommits(ctx, service.Project, f.against.ref, f.head.ref)
	case f.against.isSet:
		return source.ResolveBranch(ctx, service.Project, f.against.ref)
	}
	return source.Directories{}, nil
}

// reviewFlag is --head for the commands that act on a stored review.
type reviewFlag struct{ refFlag }

func (f *reviewFlag) addTo(cmd *cobra.Command) {
	f.register(cmd, "head", "use the newest review of `REF` instead of the latest run")
}

// findRun returns the newest run of the review that the flag names or, if it is not set, defaultID.
func (f *reviewFlag) findRun(ctx context.Context, service *review.Service, defaultID record.RunID) (record.RunID, error) {
	switch {
	case !f.isSet:
		return defaultID, nil
	case defaultID != 0:
		return 0, errors.New("name either a run or --head, not both")
	}
	run, err := service.Branches.FindReview(ctx, f.ref)
	return run.ID, err
}
