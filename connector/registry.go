package connector

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/option"
)

// Options that every table takes, whatever its connector.
var (
	Name = option.String("connector").Required().Doc("The connector's name.")

	WatermarkEmitStrategy = option.Enum("scan.watermark.emit.strategy", "on-periodic", "on-event").Default("on-periodic").
				Doc("Whether the watermark moves after each batch of rows or after each row.")
	WatermarkIdleTimeout = option.Duration("scan.watermark.idle-timeout").
				Doc("How long a split may have nothing to read before it stops holding the watermark back.")
	WatermarkAlignmentGroup = option.String("scan.watermark.alignment.group").
				Doc("Sources in one group keep their watermarks within the maximum drift of each other.")
	WatermarkAlignmentDrift = option.Duration("scan.watermark.alignment.max-drift").
				Doc("How far a split's watermark may run ahead of the slowest in its group.")

	CommonOptions = option.Spec{
		Name, WatermarkEmitStrategy, WatermarkIdleTimeout, WatermarkAlignmentGroup, WatermarkAlignmentDrift,
		option.Duration("scan.watermark.alignment.update-interval").
			Doc("Accepted for Flink; alignment is continuous."),
		option.Int("scan.parallelism", 1, 1<<15).Doc("Accepted for Flink; sources use the job's parallelism."),
		SinkParallelism,
	}
	SinkParallelism = option.Int("sink.parallelism", 1, 1<<15).Doc("How many writers there are; at most the job's parallelism.")
)

// Registry holds the connectors and formats that tables can name. The zero value is empty.
type Registry struct {
	Connectors []*Connector
	Formats    []*Format
}

// Resolve finds a table's connector, checks table.Options and fills in table.Formats.
// It returns the options that the table can take. Its errors are of type *option.Error.
func (r *Registry) Resolve(table *Table) (*Connector, option.Spec, error) {
	if _, given := Name.Lookup(table.Options); !given {
		message := "the option 'connector' is required"
		if near := suggest.Nearest(Name.Key(), slices.Sorted(maps.Keys(table.Options))); near != "" {
			message += fmt.Sprintf("; is '%s' a misspelling of it?", near)
		}
		return nil, nil, &option.Error{Key: Name.Key(), Message: message}
	}
	found, err := named(r.Connectors, "connector", Name.Key(), table.Options, func(c *Connector) string { return c.Name })
	if err != nil {
		return nil, nil, err
	}
	spec := slices.Concat(found.Options, CommonOptions)
	table.Formats = map[string]BoundFormat{}
	for _, key := range found.FormatKeys {
		if _, given := table.Options[key]; !given {
			continue
		}
		format, err := named(r.Formats, "format", key, table.Options, func(f *Format) string { return f.Name })
		if err != nil {
			return nil, nil, err
		}
		prefix := strings.TrimSuffix(key, "format") + format.Name + "."
		spec = append(spec, format.Options.Prefixed(prefix)...)
		table.Formats[key] = BoundFormat{format, table.Options.Under(prefix)}
	}
	return found, spec, spec.Check(table.Options)
}

func named[T any](all []*T, what, key string, options option.Values, nameOf func(*T) string) (*T, error) {
	names := make([]string, len(all))
	for i, each := range all {
		if names[i] = nameOf(each); names[i] == options[key] {
			return each, nil
		}
	}
	hint := suggest.Hint(options[key], names)
	if hint == "" {
		slices.Sort(names)
		hint = "; the choices are " + strings.Join(names, ", ")
	}
	return nil, &option.Error{Key: key, Message: fmt.Sprintf("unknown %s '%s'%s", what, options[key], hint)}
}
