// Package connector is the interface between runnel and outside systems: sources, sinks and the
// formats that they read and write. The built-in connectors use nothing else.
package connector

import (
	"context"
	"time"

	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// Connector is a value of a table's `connector` option.
type Connector struct {
	Name    string
	Doc     string
	Options option.Spec
	// FormatKeys are the options that name a format, such as `format` and `key.format`. The format's
	// own options then stand under its name: `json.*`, `key.json.*`.
	FormatKeys []string
	// IdentityKeys are the options that say which data a table is, such as `path`. A job does not
	// resume if one of them, or a format, has changed.
	IdentityKeys []string

	// Columns, if set, finds the columns of a table that leaves them out. It may read the outside system.
	Columns func(ctx context.Context, table *Table) ([]types.Field, error)
	// Source and Sink check a table's options, and touch no data. Either may be nil.
	Source func(table *Table) (Source, error)
	Sink   func(table *Table) (Sink, error)
}

// Table is a table's definition, as a connector sees it.
type Table struct {
	Name string
	// Columns are the physical columns: neither computed nor metadata.
	Columns       []types.Field
	PrimaryKey    []string
	PartitionKeys []string
	Options       option.Values
	// Formats holds the format that each given option of FormatKeys names.
	Formats map[string]BoundFormat
	// Zone is the job's time zone.
	Zone *time.Location
}

// Changes says which row kinds a stream may hold.
type Changes uint8

// The sorts of changelog.
const (
	// InsertOnly streams never take a row back.
	InsertOnly Changes = iota
	// Upsert streams replace or delete the row with the same primary key, and have no UpdateBefore.
	// A Delete need hold only the key.
	Upsert
	// Retract streams take a row back by repeating all of it.
	Retract
)

// WithMetadata is a Source or Sink that has METADATA columns.
type WithMetadata interface {
	// Metadata lists the keys that can be read or written, with their types.
	Metadata() []types.Field
}
