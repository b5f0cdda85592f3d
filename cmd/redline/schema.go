package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"redline/internal/config"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of redline.yaml, for your editor",
		Args:    requireArguments(0, 0),
		Example: "  redline schema > redline.schema.json",
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Print(config.Schema)
			return err
		},
	}
}
