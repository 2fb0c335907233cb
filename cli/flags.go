package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runnel-sql/runnel/cli/internal/output"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/option"
)

// outputFlag is the value of --output.
type outputFlag string

func addOutputFlag(command *cobra.Command) *outputFlag {
	flag := outputFlag("table")
	command.Flags().VarP(&flag, "output", "o", "how to print results")
	return &flag
}

func (f *outputFlag) String() string { return string(*f) }
func (*outputFlag) Type() string     { return "table|jsonl|csv" }

func (f *outputFlag) Set(text string) error {
	if text != "table" && text != "jsonl" && text != "csv" {
		return errors.New("expected table, jsonl or csv")
	}
	*f = outputFlag(text)
	return nil
}

func (f outputFlag) printer(w io.Writer, result engine.Result, terminal bool) (engine.Printer, error) {
	switch f {
	case "jsonl":
		return output.JSONLines(w, result)
	case "csv":
		return output.CSV(w, result)
	}
	return output.Table(w, result, terminal)
}

// addSetFlag adds --set, and returns the settings that it will have given once the command runs.
// They are checked here rather than by the flag library, whose messages would repeat a secret value.
func addSetFlag(command *cobra.Command) *option.Values {
	pairs := command.Flags().StringArray("set", nil, "a setting to start with, as `KEY=VALUE`; may be repeated")
	settings := new(option.Values)
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		for _, pair := range *pairs {
			key, value, ok := strings.Cut(pair, "=")
			if !ok {
				return errors.New("--set takes KEY=VALUE")
			}
			if *settings, err = config.With(*settings, key, value); err != nil {
				return fmt.Errorf("--set: %w", err)
			}
		}
		return nil
	}
	return settings
}
