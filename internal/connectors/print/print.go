// Package print is a sink that writes a line for each row.
package print

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/direct"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/vector"
)

var (
	identifier    = option.String("print-identifier").Doc("Text to put before each line.")
	standardError = option.Bool("standard-error").Default("false").Doc("Whether to print to standard error.")
)

// Connector is the `print` connector.
var Connector = &connector.Connector{
	Name:    "print",
	Doc:     "Prints each row as Flink does: `+I[1, text]`.",
	Options: option.Spec{identifier, standardError},
	Sink:    func(table *connector.Table) (connector.Sink, error) { return sink{table}, nil },
}

type sink struct{ *connector.Table }

func (sink) Accepts() connector.Changes { return connector.Retract }
func (sink) ExactlyOnce() bool          { return false }

func (s sink) Open(_ context.Context, load connector.Load) (connector.Writing, error) {
	out := load.Stdout
	if standardError.Get(s.Options) {
		out = os.Stderr
	}
	return direct.Writing(func(index int) (connector.Writer, error) { return newWriter(out, s.prefix(index)), nil }), nil
}

// prefix has the writer's number only if the table asks for several, so that by default the
// output does not depend on the number of cores.
func (s sink) prefix(index int) string {
	prefix := identifier.Get(s.Options)
	if connector.SinkParallelism.Get(s.Options) > 1 {
		if prefix != "" {
			prefix += ":"
		}
		prefix += strconv.Itoa(index + 1)
	}
	if prefix == "" {
		return ""
	}
	return prefix + "> "
}

func newWriter(out io.Writer, prefix string) direct.Writer {
	var lines []byte
	return func(_ context.Context, b *vector.Batch, _ connector.Reject) error {
		lines = lines[:0]
		for row := range b.Len {
			lines = append(appendRow(append(lines, prefix...), b.Kind(row), b.Columns, row), '\n')
		}
		if _, err := out.Write(lines); err != nil {
			return fmt.Errorf("printing: %w", err)
		}
		return nil
	}
}
