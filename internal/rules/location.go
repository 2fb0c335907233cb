package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/types"
)

// location says where a pruned node has a value of the node that it replaces: in a column, or,
// for a ROW that has been taken apart, field by field. nil is nowhere.
type location struct {
	column int
	fields map[string]*location
}

// locations has an entry for each column of the node that was replaced.
type locations []*location

// pruned is a node that replaces one with more columns.
type pruned struct {
	node plan.Node
	at   locations
}

// renumbered returns the location with other columns. A negative one is nowhere.
func (l *location) renumbered(move func(column int) int) *location {
	switch {
	case l == nil, l.fields == nil && move(l.column) < 0:
		return nil
	case l.fields == nil:
		return &location{column: move(l.column)}
	}
	moved := &location{fields: map[string]*location{}}
	for name, field := range l.fields {
		moved.fields[name] = field.renumbered(move)
	}
	return moved
}

// columns returns the columns that hold what is read of the value.
func (l *location) columns(u *usage) []int {
	switch {
	case u == nil:
		return nil
	case l.fields == nil:
		return []int{l.column}
	}
	var columns []int
	for name, part := range u.parts {
		columns = append(columns, l.fields[name].columns(part)...)
	}
	return columns
}

// sideBySide returns the nodes, and their locations among the columns of them all.
func sideBySide(inputs []pruned) (nodes []plan.Node, at locations) {
	first := 0
	for _, input := range inputs {
		for _, l := range input.at {
			at = append(at, l.renumbered(func(column int) int { return first + column }))
		}
		nodes, first = append(nodes, input.node), first+plan.Width(input.node)
	}
	return nodes, at
}

// keep returns what remains of a Keep, given what is read of its columns, and their locations in it.
func (at locations) keep(old []int, out needs) (kept []int, passed locations) {
	for i, column := range old {
		kept = append(kept, at[column].columns(out[i])...)
	}
	slices.Sort(kept)
	for _, column := range old {
		passed = append(passed, at[column].renumbered(func(column int) int {
			if index, found := slices.BinarySearch(kept, column); found {
				return index
			}
			return -1
		}))
	}
	return kept, passed
}

// locate returns the location of a column, or of a field of a ROW that has been taken apart.
func (at locations) locate(e expr.Expr) *location {
	switch e := e.(type) {
	case *expr.Column:
		return at[e.Index]
	case *expr.Field:
		if row := at.locate(e.Of); row != nil {
			return row.fields[e.Name]
		}
	}
	return nil
}

// relocate returns e as an expression over the pruned columns, to which refs refer.
func (at locations) relocate(e expr.Expr, refs []expr.Expr) expr.Expr {
	done := map[expr.Expr]expr.Expr{}
	var relocate func(e expr.Expr) expr.Expr
	relocate = func(e expr.Expr) expr.Expr {
		if l := at.locate(e); l != nil {
			return refs[l.column]
		}
		if done[e] == nil {
			children := slices.Clone(expr.Children(e))
			for i, child := range children {
				children[i] = relocate(child)
			}
			done[e] = expr.WithChildren(e, children)
		}
		return done[e]
	}
	return relocate(e)
}

// project computes what is read of expressions over the node that p replaces.
func (p pruned) project(exprs []expr.Expr, names []string, read needs) pruned {
	var flat []expr.Expr
	var flatNames []string
	refs := plan.Refs(p.node)
	var add func(e expr.Expr, name string, u *usage) *location
	add = func(e expr.Expr, name string, u *usage) *location {
		if u == nil {
			return nil
		}
		if u.whole || u.shell || e.Type().Kind != types.Row || !isPath(e) {
			flat, flatNames = append(flat, p.at.relocate(e, refs)), append(flatNames, name)
			return &location{column: len(flat) - 1}
		}
		row := &location{fields: map[string]*location{}}
		for i, f := range e.Type().Fields {
			row.fields[f.Name] = add(expr.FieldAt(e, i), name+"."+f.Name, u.parts[f.Name])
		}
		return row
	}
	at := make(locations, len(exprs))
	for i, e := range exprs {
		at[i] = add(e, names[i], read[i])
	}
	return pruned{plan.Select(p.node, flat, flatNames), at}
}

// only returns just what one consumer reads of the node old, which p replaces.
func (p pruned) only(old plan.Node, read needs) pruned {
	return p.project(plan.Refs(old), plan.Names(old), read)
}
