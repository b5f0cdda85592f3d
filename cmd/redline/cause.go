package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/cause"
	"redline/internal/queue"
	"redline/internal/record"
)

// causeFlag is --cause. An empty ID, as from an unset variable, is an error rather than an absent flag.
type causeFlag struct {
	id    record.CauseID
	isSet bool
}

func addCauseFlag(cmd *cobra.Command, flag *causeFlag, usage string) {
	cmd.Flags().Func("cause", usage, func(text string) error {
		if flag.isSet {
			return errors.New("one command decides one cause")
		}
		*flag = causeFlag{id: record.CauseID(strings.ToLower(text)), isSet: true}
		return nil
	})
}

// findChanges returns the changes of the flag's cause among items, or nil if the flag is not set.
func (f causeFlag) findChanges(items []queue.Item) (record.ChangeSet, error) {
	if !f.isSet {
		return nil, nil
	}
	return cause.FindChanges(items, f.id)
}
