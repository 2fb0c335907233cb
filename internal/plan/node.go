// Package plan is the logical plan: what a statement computes, as a graph of relational nodes.
//
// A node is immutable once New has returned it. A plan is a DAG: a node with several consumers is
// computed once. Only Project, Filter, Watermark, Values and the conditions of joins and patterns
// hold expressions; everything else refers to input columns by index.
package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// Node is a pointer to one of the structs in this package that embed Base.
type Node interface {
	// Position is the place in the script that a refusal of the node should point at.
	Position() syntax.Pos
	Columns() []Column
	Inputs() []Node

	base() *Base
	// derive works out the output columns.
	derive() []Column
	// withInputs returns a copy that reads other inputs, and has not been through New.
	withInputs(inputs []Node) Node
	// describe prints everything about the node but its inputs.
	describe(d *description)
}

// Base is what all nodes have.
type Base struct {
	Pos     syntax.Pos
	columns []Column
}

// At returns the Base of a node that comes from a place in the script, or from another node.
func At(origin syntax.Node) Base { return Base{Pos: origin.Position()} }

// Position returns Pos.
func (b *Base) Position() syntax.Pos { return b.Pos }

// Columns returns the node's output columns.
func (b *Base) Columns() []Column { return b.columns }

func (b *Base) base() *Base { return b }

// New completes a node whose fields are set, by working out its columns.
func New[N Node](n N) N {
	n.base().columns = n.derive()
	return n
}

// WithInputs returns a node like n that reads other inputs, whose columns lie where the old ones did.
func WithInputs(n Node, inputs ...Node) Node {
	if slices.Equal(inputs, n.Inputs()) {
		return n
	}
	return New(n.withInputs(inputs))
}

// Walk returns each node under the roots once, every one after its inputs.
func Walk(roots ...Node) []Node {
	var order []Node
	seen := map[Node]bool{}
	var visit func(n Node)
	visit = func(n Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		for _, input := range n.Inputs() {
			visit(input)
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// Rewrite rebuilds the plans from the leaves up, putting change(node) in the place of each node.
// The replacement must have the columns of the node that it replaces.
func Rewrite(roots []Node, change func(n Node) (Node, error)) ([]Node, error) {
	done := map[Node]Node{}
	replaced := func(nodes []Node) []Node {
		nodes = slices.Clone(nodes)
		for i, n := range nodes {
			nodes[i] = done[n]
		}
		return nodes
	}
	for _, n := range Walk(roots...) {
		var err error
		if done[n], err = change(WithInputs(n, replaced(n.Inputs())...)); err != nil {
			return nil, err
		}
	}
	return replaced(roots), nil
}

// Consumers counts how often each node is an input or a root.
func Consumers(roots ...Node) map[Node]int {
	counts := map[Node]int{}
	for _, root := range roots {
		counts[root]++
	}
	for _, n := range Walk(roots...) {
		for _, input := range n.Inputs() {
			counts[input]++
		}
	}
	return counts
}

// TimeKind says whether a column is a time attribute.
type TimeKind uint8

// The kinds of time attribute.
const (
	NotTime TimeKind = iota
	// EventTime columns are bounded by the stream's watermark. Plans for batch mode lose their
	// Watermark nodes, and with them this mark, so nodes that depend on it record it themselves.
	EventTime
	// ProcessingTime columns hold the value of PROCTIME().
	ProcessingTime
)

// Edge says which bound of a window a column is.
type Edge uint8

// The bounds of a window.
const (
	NoEdge Edge = iota
	WindowStart
	WindowEnd
	WindowTime
)

// Column is an output column. Names need not be unique, and matter only at the root of a query.
type Column struct {
	Name string
	Type types.Type
	Time TimeKind
	// Edge is set, with Window, on an unchanged window_start, window_end or window_time.
	Edge   Edge
	Window Window
}

// plain returns c as an ordinary value, for an operator that delays or updates rows.
func (c Column) plain() Column { return Column{Name: c.Name, Type: c.Type} }

func plain(columns []Column) []Column {
	plains := make([]Column, len(columns))
	for i, c := range columns {
		plains[i] = c.plain()
	}
	return plains
}

// unwindowed returns the columns as no longer the bounds of windows.
func unwindowed(columns []Column) []Column {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].Edge, columns[i].Window = NoEdge, Window{}
	}
	return columns
}

// Fields returns the names and types of a node's columns.
func Fields(n Node) []types.Field {
	fields := make([]types.Field, len(n.Columns()))
	for i, c := range n.Columns() {
		fields[i] = types.Field{Name: c.Name, Type: c.Type}
	}
	return fields
}

// Types returns the types of a node's columns.
func Types(n Node) []types.Type { return types.TypesOf(Fields(n)) }

// Names returns the names of a node's columns.
func Names(n Node) []string { return types.Names(Fields(n)) }

// Width returns the number of a node's columns.
func Width(n Node) int { return len(n.Columns()) }

// Range returns the indexes from start up to end.
func Range(start, end int) []int {
	indexes := make([]int, end-start)
	for i := range indexes {
		indexes[i] = start + i
	}
	return indexes
}

// Pick returns the entries of all at the indexes.
func Pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}

func columnsOf(fields []types.Field) []Column {
	columns := make([]Column, len(fields))
	for i, f := range fields {
		columns[i] = Column{Name: f.Name, Type: f.Type}
	}
	return columns
}
