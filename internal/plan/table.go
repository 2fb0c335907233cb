package plan

import (
	"slices"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// Table is a table's definition with its hints applied and its options checked.
type Table struct {
	*connector.Table
	Connector *connector.Connector
	// Redacted are the options with the secret ones masked, for plans and checkpoints.
	Redacted option.Values
}

// Scan reads a table. Its columns are Physical, then Metadata; there may be none at all.
type Scan struct {
	Base
	Table  *Table
	Source connector.Source
	// Physical, Metadata and Bounds are the Columns, Metadata and Bounds of the connector.Scan.
	// Physical always holds the primary key of a source that is not insert-only.
	Physical []types.Field
	Metadata []types.Field
	Bounds   []connector.Bound
}

// Values is a table of rows whose expressions refer to no column. It may have no rows or no columns.
type Values struct {
	Base
	Fields []types.Field
	Rows   [][]expr.Expr
}

// Watermark makes the column Time an event time. Its columns are its input's.
// Only Projects stand between it and its Scan.
type Watermark struct {
	Base
	Input Node
	Time  int
	// Expr is a row's watermark, a timestamp.
	Expr expr.Expr
	// OnEvent is true if the watermark moves after each row rather than after each batch.
	OnEvent bool
	// IdleTimeout, AlignmentGroup and MaxDrift are zero unless the table sets them.
	IdleTimeout    time.Duration
	AlignmentGroup string
	MaxDrift       time.Duration
}

// Sink writes its input, whose columns are Table.Columns and then Metadata. They have the table's
// types, except that NOT NULL and the length of strings have not been enforced. It has no columns.
type Sink struct {
	Base
	Input Node
	Table *Table
	// Sink already overwrites if the statement does.
	Sink      connector.Sink
	Metadata  []types.Field
	Overwrite bool
}

// Inputs returns none.
func (*Scan) Inputs() []Node { return nil }

// Inputs returns none.
func (*Values) Inputs() []Node { return nil }

// Inputs returns Input.
func (n *Watermark) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Sink) Inputs() []Node { return []Node{n.Input} }

func (n *Scan) withInputs([]Node) Node         { c := *n; return &c }
func (n *Values) withInputs([]Node) Node       { c := *n; return &c }
func (n *Watermark) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }
func (n *Sink) withInputs(in []Node) Node      { c := *n; c.Input = in[0]; return &c }

func (n *Scan) derive() []Column   { return columnsOf(slices.Concat(n.Physical, n.Metadata)) }
func (n *Values) derive() []Column { return columnsOf(n.Fields) }
func (*Sink) derive() []Column     { return nil }

func (n *Watermark) derive() []Column {
	columns := slices.Clone(n.Input.Columns())
	columns[n.Time].Time = EventTime
	return columns
}
