package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
)

// addSettingFlags adds --strict and a flag for each setting, and returns the map that the latter write to.
func addSettingFlags(cmd *cobra.Command, exit *exitStatus, inProject bool) config.Values {
	overrides := config.Values{}
	defaults, _ := config.Default().ResolveSettings("") // the defaults are valid
	for _, setting := range config.SettingTable {
		if setting.ProjectOnly && !inProject {
			continue
		}
		value := &settingFlag{
			key:       setting.Key,
			overrides: overrides,
			typeName:  cmp.Or(strings.Join(setting.Choices, "|"), "VALUE"),
		}
		flag := cmd.Flags().VarPF(value, strings.ReplaceAll(string(setting.Key), "_", "-"), "", setting.Help)
		flag.DefValue = setting.FormatValue(defaults)
		if flag.DefValue == "false" {
			value.typeName = "bool"
			flag.NoOptDefVal = "true"
			flag.DefValue = ""
		}
	}
	cmd.Flags().BoolVar(&exit.strict, "strict", false, "exit 1 on a warning")
	cmd.Flags().SortFlags = false
	return overrides
}

// settingFlag is a pflag.Value that overrides one setting.
type settingFlag struct {
	key       config.Key
	overrides config.Values
	typeName  string
}

func (f *settingFlag) String() string { return f.overrides[f.key] }
func (f *settingFlag) Type() string   { return f.typeName }

func (f *settingFlag) Set(text string) error {
	f.overrides[f.key] = text
	return f.overrides.Validate()
}

// addRunFlags adds --report, --shard and --variant.
func addRunFlags(cmd *cobra.Command, reportDirectory *string, filter *source.Filter) {
	cmd.Flags().StringVar(reportDirectory, "report", "", "write HTML, JSON, JUnit XML, Markdown and the images into `DIR`")
	cmd.Flags().Var(shardFlag{&filter.Shard}, "shard", "judge only part I of N of the shots")
	usage := "judge only this `VARIANT`; \"default\" is shots with none; may be repeated"
	cmd.Flags().Func("variant", usage, func(list string) error { return addVariants(filter, list) })
}

// addVariants adds the variants of a comma-separated list to filter.
func addVariants(filter *source.Filter, list string) error {
	for text := range strings.SplitSeq(list, ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			return fmt.Errorf("a variant name is empty; use %q for shots with no variant", shot.NoVariant)
		}
		if variant := shot.ParseVariant(text); !slices.Contains(filter.Variants, variant) {
			filter.Variants = append(filter.Variants, variant)
		}
	}
	return nil
}

// shardFlag is the pflag.Value of --shard.
type shardFlag struct{ *record.Shard }

func (shardFlag) Type() string { return "I/N" }

func (f shardFlag) Set(text string) (err error) {
	*f.Shard, err = record.ParseShard(text)
	return err
}

func addLimitFlag(cmd *cobra.Command, limit *uint) {
	cmd.Flags().UintVarP(limit, "limit", "n", 20, "list at most this many; 0 lists all")
}
