package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
)

// MapExprs returns n with each expression over its inputs changed, or n itself if none changes.
func MapExprs(n Node, change func(expr.Expr) expr.Expr) Node {
	changed := false
	copied := n.withInputs(n.Inputs())
	editExprs(copied, func(e expr.Expr) expr.Expr {
		after := change(e)
		changed = changed || after != e
		return after
	})
	if !changed {
		return n
	}
	return New(copied)
}

// Exprs returns a node's expressions over its inputs.
func Exprs(n Node) []expr.Expr {
	var all []expr.Expr
	MapExprs(n, func(e expr.Expr) expr.Expr { all = append(all, e); return e })
	return all
}

// KeyColumns returns the columns of a node's inputs, laid side by side, that it groups, orders,
// matches or aggregates by index.
func KeyColumns(n Node) []int {
	var all []int
	editColumns(n.withInputs(n.Inputs()), 0, func(column int) int { all = append(all, column); return column })
	return all
}

// Move returns a copy of n that reads inputs whose columns lie elsewhere. column moves each of
// KeyColumns, and change each of Exprs. The caller sets Keep, if n has that, and calls New.
func Move(n Node, inputs []Node, column func(int) int, change func(expr.Expr) expr.Expr) Node {
	moved, newLeftWidth := n.withInputs(n.Inputs()), 0
	if len(inputs) > 0 {
		newLeftWidth = Width(inputs[0])
	}
	editColumns(moved, newLeftWidth, column)
	editExprs(moved, change)
	return moved.withInputs(inputs)
}

func mapped[T any](all []T, change func(T) T) []T {
	all = slices.Clone(all)
	for i, each := range all {
		all[i] = change(each)
	}
	return all
}

// editExprs changes the expressions of a copy of a node.
func editExprs(n Node, change func(expr.Expr) expr.Expr) {
	optional := func(e *expr.Expr) {
		if *e != nil {
			*e = change(*e)
		}
	}
	switch n := n.(type) {
	case *Filter:
		n.Condition = change(n.Condition)
	case *Project:
		n.Exprs = mapped(n.Exprs, change)
	case *Watermark:
		n.Expr = change(n.Expr)
	case *Join:
		optional(&n.Condition)
	case *TemporalJoin:
		optional(&n.Condition)
	case *Values:
		n.Rows = mapped(n.Rows, func(row []expr.Expr) []expr.Expr { return mapped(row, change) })
	}
}

// mover moves the columns that a node names. Negative ones, which mean none, stay.
type mover func(column int) int

func (m mover) one(column int) int {
	if column < 0 {
		return column
	}
	return m(column)
}

func (m mover) all(columns []int) []int { return mapped(columns, m) }

func (m mover) order(keys []SortKey) []SortKey {
	return mapped(keys, func(key SortKey) SortKey { key.Column = m(key.Column); return key })
}

func (m mover) calls(calls []Call) []Call {
	return mapped(calls, func(c Call) Call { c.Args, c.Filter = m.all(c.Args), m.one(c.Filter); return c })
}

func (m mover) attached(a *Attached) *Attached {
	if a == nil {
		return nil
	}
	return &Attached{Window: a.Window, Start: m(a.Start), End: m(a.End)}
}

// pairing moves the keys of a join, and returns the mover of its right input's columns.
func (m mover) pairing(p *Pairing, newLeftWidth int) mover {
	leftWidth := Width(p.Left)
	right := func(column int) int { return m(leftWidth+column) - newLeftWidth }
	p.Keys = mapped(p.Keys, func(key JoinKey) JoinKey { key.Left, key.Right = m(key.Left), right(key.Right); return key })
	return right
}

// editColumns moves the key columns of a copy of a node.
func editColumns(n Node, newLeftWidth int, m mover) {
	switch n := n.(type) {
	case *Watermark:
		n.Time = m(n.Time)
	case *Expand:
		n.Keys = m.all(n.Keys)
	case *Aggregate:
		n.Keys, n.Calls = m.all(n.Keys), m.calls(n.Calls)
	case *WindowTable:
		n.Time, n.PartitionBy = m(n.Time), m.all(n.PartitionBy)
	case *WindowAggregate:
		n.Time, n.Attached, n.Keys, n.Calls = m.one(n.Time), m.attached(n.Attached), m.all(n.Keys), m.calls(n.Calls)
	case *Sort:
		n.OrderBy = m.order(n.OrderBy)
	case *Rank:
		n.PartitionBy, n.OrderBy, n.Attached = m.all(n.PartitionBy), m.order(n.OrderBy), m.attached(n.Attached)
	case *Over:
		n.PartitionBy, n.OrderBy, n.Calls = m.all(n.PartitionBy), m.order(n.OrderBy), m.calls(n.Calls)
	case *Join:
		right := m.pairing(&n.Pairing, newLeftWidth)
		if i := n.Interval; i != nil {
			n.Interval = &Interval{Time: i.Time, LeftTime: m(i.LeftTime), RightTime: right(i.RightTime), Lower: i.Lower, Upper: i.Upper}
		}
		if w := n.Windows; w != nil {
			n.Windows = &[2]Attached{*m.attached(&w[0]), *right.attached(&w[1])}
		}
	case *TemporalJoin:
		right := m.pairing(&n.Pairing, newLeftWidth)
		n.LeftTime, n.RightTime, n.VersionKey = m(n.LeftTime), right.one(n.RightTime), right.all(n.VersionKey)
	}
}
