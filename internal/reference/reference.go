// Package reference writes the manual's pages on settings and options from their declarations.
package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/option"
)

//go:generate go test -run TestPagesAreCurrent -update

const generated = "<!-- Generated from the option declarations by `go generate ./internal/reference`. -->\n\n"

// Configuration returns the page on the keys of SET.
func Configuration() string {
	var page strings.Builder
	page.WriteString(generated + "# Configuration\n\n" +
		"`SET 'key' = 'value';` applies to the statements after it, and `--set key=value` to a whole script.\n" +
		"A key that is not on this page is an error. Durations look like `500 ms`, `10 s` or `1 h`, and sizes like `256 mb`.\n\n" +
		"## Settings\n\n")
	writeTable(&page, config.Keys)
	page.WriteString("\n## Keys with one supported value\n\nThese change Flink's results, and any other value is refused.\n\n" +
		"| Key | Value |\n|---|---|\n")
	for _, declared := range config.FixedKeys() {
		fmt.Fprintf(&page, "| `%s` | `'%s'` |\n", declared.Info().Key, declared.Info().Default)
	}
	page.WriteString("\n## Keys without effect\n\nThese tune or deploy Flink. They are accepted with any value, so that its scripts run unchanged.\n" +
		"Checkpoints are kept under `RUNNEL_HOME`, whatever `execution.checkpointing.dir` says.\n\n```\n")
	for _, declared := range config.IgnoredKeys() {
		page.WriteString(declared.Info().Key + "\n")
	}
	return page.String() + "```\n"
}

// TableOptions returns the page on the options of connectors and formats.
func TableOptions(registry connector.Registry) string {
	var page strings.Builder
	page.WriteString(generated + "# Table options\n\n" +
		"These go in the `WITH` clause of a table, or in an `OPTIONS` hint. `${NAME}` in a value is read from the\n" +
		"environment. The value of a secret option never appears in a plan or a message.\n\n## Every table\n\n")
	writeTable(&page, connector.CommonOptions)
	for _, c := range registry.Connectors {
		fmt.Fprintf(&page, "\n## Connector `%s`\n\n%s\n", c.Name, c.Doc)
		if len(c.Options) > 0 {
			page.WriteString("\n")
			writeTable(&page, c.Options)
		}
	}
	for _, f := range registry.Formats {
		fmt.Fprintf(&page, "\n## Format `%s`\n\n%s\n", f.Name, f.Doc)
		if len(f.Options) > 0 {
			page.WriteString("\n")
			writeTable(&page, f.Options.Prefixed(f.Name+"."))
		}
	}
	return page.String()
}

func writeTable(page *strings.Builder, spec option.Spec) {
	page.WriteString("| Key | Value | Default | Meaning |\n|---|---|---|---|\n")
	for _, declared := range spec {
		info := declared.Info()
		value, byDefault := info.Kind, ""
		if len(info.Choices) > 0 {
			value = codes(info.Choices...)
		}
		if info.Secret {
			value += ", secret"
		}
		if info.Required {
			byDefault = "required"
		} else if info.HasDefault {
			byDefault = codes("'" + info.Default + "'")
		}
		for _, cell := range []string{codes(slices.Concat([]string{info.Key}, info.Aliases)...), value, byDefault, info.Doc} {
			page.WriteString("| " + strings.NewReplacer("|", `\|`, "\n", `\n`).Replace(cell) + " ")
		}
		page.WriteString("|\n")
	}
}

func codes(texts ...string) string { return "`" + strings.Join(texts, "`, `") + "`" }
