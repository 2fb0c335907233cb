package bind

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

func valuesOf(options []syntax.Option) option.Values {
	values := option.Values{}
	for _, o := range options {
		values[o.Key] = o.Value
	}
	return values
}

func withoutOptions(options, dropped []syntax.Option) []syntax.Option {
	keys := valuesOf(dropped)
	return slices.DeleteFunc(slices.Clone(options), func(o syntax.Option) bool { _, drop := keys[o.Key]; return drop })
}

// hintedOptions returns what OPTIONS hints set. Other hints tune Flink's planner, and are passed over.
func hintedOptions(hints []syntax.Hint) []syntax.Option {
	var options []syntax.Option
	for _, hint := range hints {
		if hint.Name == "OPTIONS" {
			options = append(options, hint.Options...)
		}
	}
	return options
}

// resolvedTable is a table whose connector is known.
type resolvedTable struct {
	*plan.Table
	definition *Table
	// options are the definition's and then the hints'.
	options []syntax.Option
}

// resolve finds a table's connector and checks its options.
func (b *Binder) resolve(t *Table, hinted []syntax.Option) (*resolvedTable, error) {
	r := &resolvedTable{definition: t, options: slices.Concat(t.Options, hinted), Table: &plan.Table{Table: &connector.Table{
		Name: t.Path.Name, Columns: t.physical(), PrimaryKey: t.PrimaryKey, PartitionKeys: t.PartitionKeys,
		Options: option.Values{}, Zone: cmp.Or(b.Env.Zone, time.UTC),
	}}}
	for _, o := range r.options {
		var err error
		if r.Options[o.Key], err = b.expandVariables(o); err != nil {
			return nil, err
		}
	}
	found, spec, err := b.Registry.Resolve(r.Table.Table)
	if err != nil {
		return nil, r.explain(err)
	}
	// The text as written is shown, since a value from the environment may be a secret in any option.
	r.Connector, r.Redacted = found, spec.Redact(valuesOf(r.options))
	return r, nil
}

// expandVariables replaces each ${NAME} in an option's value.
func (b *Binder) expandVariables(o syntax.Option) (value string, err error) {
	if b.LookupEnv == nil || !strings.Contains(o.Value, "${") {
		return o.Value, nil
	}
	return regexp.MustCompile(`\$\{[A-Za-z_]\w*\}`).ReplaceAllStringFunc(o.Value, func(variable string) string {
		name := variable[2 : len(variable)-1]
		text, set := b.LookupEnv(name)
		if !set {
			err = syntax.Errorf(o, "option '%s' needs the environment variable %s, which is not set", o.Key, name)
		}
		return text
	}), err
}

// explain points a connector's error at the option that it is about, or else at the table.
func (r *resolvedTable) explain(err error) error {
	var at syntax.Node = r.definition.Pos
	if mistake, ok := errors.AsType[*option.Error](err); ok {
		for _, o := range r.options {
			if o.Key == mistake.Key {
				at = o
			}
		}
	}
	return syntax.Errorf(at, "table %s: %w", r.Name, err)
}

// metadata returns the field of a source or sink that a METADATA column stands for.
func (r *resolvedTable) metadata(endpoint any, column syntax.Column, verb string) (types.Field, error) {
	var offered []types.Field
	if with, ok := endpoint.(connector.WithMetadata); ok {
		offered = with.Metadata()
	}
	names := types.Names(offered)
	if index := slices.Index(names, column.Metadata); index >= 0 {
		return offered[index], nil
	}
	hint := suggest.Hint(column.Metadata, names)
	if hint == "" && len(names) > 0 {
		hint = "; it has " + strings.Join(names, ", ")
	}
	if verb == "write" {
		hint += " (a column that is only read needs VIRTUAL)"
	}
	return types.Field{}, syntax.Errorf(column.Name, "the connector %s cannot %s the metadata '%s'%s", r.Connector.Name, verb, column.Metadata, hint)
}
