package bind

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// scope says what names mean at a place in a query.
type scope struct {
	*statement
	// home is the database of table names that give none.
	home Database
	with *commonTable
	// from holds the columns in reach. It is nil at the root.
	from *relation
	// outer is the scope of the enclosing query, and depth the number of those.
	outer *scope
	depth int
}

// commonTable is an entry of WITH, in a list that starts with the innermost.
type commonTable struct {
	name    string
	node    plan.Node
	earlier *commonTable
}

// over returns the scope, within s, of a query that reads from.
func (s *scope) over(from *relation) *scope {
	return &scope{statement: s.statement, home: s.home, with: s.with, from: from, outer: s, depth: s.depth + 1}
}

// relation is a plan with the names that a query has for its columns.
type relation struct {
	node  plan.Node
	items []fromItem
	// merged are the columns of USING, which hide those that they were made from.
	merged []namedColumn
	// star is what * stands for.
	star []namedColumn
	// computed are the parts of a join's condition that node has a column for.
	computed []computedColumn
}

type computedColumn struct {
	written syntax.Expr
	index   int
}

// columnFor returns the column that has been computed for e, or nil.
func (r *relation) columnFor(e syntax.Expr) expr.Expr {
	if i := slices.IndexFunc(r.computed, func(c computedColumn) bool { return c.written == e }); i >= 0 {
		return plan.Ref(r.node, r.computed[i].index)
	}
	return nil
}

// fromItem is a table, a subquery or a table function in FROM.
type fromItem struct {
	// path is its alias or its full name. It is empty if it has neither.
	path    []string
	columns []namedColumn
}

type namedColumn struct {
	name  string
	index int
}

func namedColumns(names []string, first int) []namedColumn {
	columns := make([]namedColumn, len(names))
	for i, name := range names {
		columns[i] = namedColumn{name, first + i}
	}
	return columns
}

func namesOf(columns []namedColumn) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

// relationOf returns a relation of one item.
func relationOf(node plan.Node, path ...string) *relation {
	columns := namedColumns(plan.Names(node), 0)
	return &relation{node: node, items: []fromItem{{path, columns}}, star: columns}
}

// beside returns the names of two relations for a node that has the columns of both.
func beside(node plan.Node, left, right *relation) *relation {
	shifted := func(columns []namedColumn) []namedColumn {
		columns = slices.Clone(columns)
		for i := range columns {
			columns[i].index += plan.Width(left.node)
		}
		return columns
	}
	both := &relation{
		node: node, items: slices.Clone(left.items),
		merged: slices.Concat(left.merged, shifted(right.merged)), star: slices.Concat(left.star, shifted(right.star)),
	}
	for _, item := range right.items {
		both.items = append(both.items, fromItem{item.path, shifted(item.columns)})
	}
	both.computed = slices.Clone(left.computed)
	for _, c := range right.computed {
		both.computed = append(both.computed, computedColumn{c.written, c.index + plan.Width(left.node)})
	}
	return both
}

func (r *relation) ref(c namedColumn) expr.Expr {
	return expr.NewColumn(c.index, c.name, r.node.Columns()[c.index].Type)
}

func (r *relation) refs(columns []namedColumn) []expr.Expr {
	refs := make([]expr.Expr, len(columns))
	for i, c := range columns {
		refs[i] = r.ref(c)
	}
	return refs
}

// item returns the item whose path ends with the qualifier, or nil.
func (r *relation) item(qualifier []syntax.Ident) *fromItem {
	for i, item := range r.items {
		if extra := len(item.path) - len(qualifier); extra >= 0 && slices.Equal(item.path[extra:], syntax.Names(qualifier)) {
			return &r.items[i]
		}
	}
	return nil
}

// A column of an outer query has a negative index, which holds the depth of its scope and its index there.
const columnsPerDepth = 1 << 24

// outerRef returns e, which is over the columns of the scope at depth, as a subquery sees it.
func outerRef(e expr.Expr, depth int) expr.Expr {
	return plan.Substitute(e, func(c *expr.Column) expr.Expr {
		return expr.NewColumn(-1-depth*columnsPerDepth-c.Index, c.Name, c.Type())
	})
}

// outerColumn returns the column of the scope at depth that an index stands for, if it does.
func outerColumn(index, depth int) (int, bool) {
	return (-1 - index) % columnsPerDepth, index < 0 && (-1-index)/columnsPerDepth == depth
}
