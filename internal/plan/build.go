package plan

import (
	"cmp"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// Ref returns an expression for a column of a node.
func Ref(n Node, column int) expr.Expr {
	c := n.Columns()[column]
	return expr.NewColumn(column, c.Name, c.Type)
}

// Refs returns an expression for each column of the nodes, laid side by side.
func Refs(nodes ...Node) []expr.Expr {
	var refs []expr.Expr
	for _, n := range nodes {
		for _, c := range n.Columns() {
			refs = append(refs, expr.NewColumn(len(refs), c.Name, c.Type))
		}
	}
	return refs
}

// ColumnIndex returns the column that e is, if it is nothing more.
func ColumnIndex(e expr.Expr) (int, bool) {
	if c, ok := e.(*expr.Column); ok {
		return c.Index, true
	}
	return 0, false
}

// ColumnsIn returns the columns that the expressions read, in ascending order. They may be nil.
func ColumnsIn(exprs ...expr.Expr) []int {
	var columns []int
	seen := map[expr.Expr]bool{}
	for _, e := range exprs {
		expr.Walk(e, func(e expr.Expr) bool {
			if index, ok := ColumnIndex(e); ok {
				columns = append(columns, index)
			}
			fresh := !seen[e]
			seen[e] = true
			return fresh
		})
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// Substitute replaces each input column in e, which may be nil. A negative index is no input column:
// while a subquery is being bound, it stands for a column of an outer query.
func Substitute(e expr.Expr, replace func(c *expr.Column) expr.Expr) expr.Expr {
	if e == nil {
		return nil
	}
	return expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		if c, ok := e.(*expr.Column); ok && c.Index >= 0 {
			return replace(c)
		}
		return e
	})
}

// Inline replaces column i in e by values[i].
func Inline(e expr.Expr, values []expr.Expr) expr.Expr {
	return Substitute(e, func(c *expr.Column) expr.Expr { return values[c.Index] })
}

// InlineAll is Inline for each expression.
func InlineAll(exprs, values []expr.Expr) []expr.Expr {
	inlined := make([]expr.Expr, len(exprs))
	for i, e := range exprs {
		inlined[i] = Inline(e, values)
	}
	return inlined
}

// Shift adds offset to the index of each column in e.
func Shift(e expr.Expr, offset int) expr.Expr {
	return Substitute(e, func(c *expr.Column) expr.Expr { return expr.NewColumn(c.Index+offset, c.Name, c.Type()) })
}

// Where returns the rows of input that meet the conditions, with all their columns.
func Where(input Node, conditions ...expr.Expr) Node {
	if len(conditions) == 0 {
		return input
	}
	return New(&Filter{Base: At(input), Input: input, Condition: expr.And(conditions...), Keep: Range(0, Width(input))})
}

// Select returns a Project, or input itself if that would change nothing.
func Select(input Node, exprs []expr.Expr, names []string) Node {
	project := New(&Project{Base: At(input), Input: input, Exprs: exprs, Names: names})
	if project.IsIdentity() && slices.Equal(names, Names(input)) {
		return input
	}
	return project
}

// SelectColumns returns some of a node's columns.
func SelectColumns(input Node, columns []int) Node {
	return Select(input, Pick(Refs(input), columns), Pick(Names(input), columns))
}

// Extend returns input with further columns for those of the expressions that are not columns
// already, and the column of each expression.
func Extend(input Node, exprs ...expr.Expr) (Node, []int) {
	all, names := Refs(input), Names(input)
	columns, added := make([]int, len(exprs)), map[string]int{}
	for i, e := range exprs {
		index, found := ColumnIndex(e)
		if !found || index < 0 {
			if index, found = added[expr.Key(e)]; !found {
				index, added[expr.Key(e)] = len(all), len(all)
				all, names = append(all, e), append(names, NameOf(e))
			}
		}
		columns[i] = index
	}
	return Select(input, all, names), columns
}

// NameOf makes up a name for a column that holds e, for plans and messages.
func NameOf(e expr.Expr) string {
	const longest = 60
	if text := []rune(e.String()); len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return e.String()
}

// NewJoin returns a join that has all the columns that it can. condition may be nil.
func NewJoin(at syntax.Node, kind JoinKind, left, right Node, condition expr.Expr) *Join {
	width := Width(left)
	if kind != Semi && kind != Anti {
		width += Width(right)
	}
	return New(&Join{Base: At(at), Kind: kind, Pairing: Pairing{Left: left, Right: right, Condition: condition, Keep: Range(0, width)}})
}

// Sources returns for each expression the input column that it is, or -1.
func (n *Project) Sources() []int {
	sources := make([]int, len(n.Exprs))
	for i, e := range n.Exprs {
		sources[i] = -1
		if index, ok := ColumnIndex(e); ok {
			sources[i] = index
		}
	}
	return sources
}

// IsIdentity reports whether the Project at most renames its input's columns.
func (n *Project) IsIdentity() bool { return slices.Equal(n.Sources(), Range(0, Width(n.Input))) }

// Bounded reports whether every source under the roots has an end.
func Bounded(roots ...Node) bool {
	return !slices.ContainsFunc(Walk(roots...), func(n Node) bool {
		scan, ok := n.(*Scan)
		return ok && !scan.Source.Bounded()
	})
}

// Composer builds expressions that a query does not spell out. It keeps the first error, and gives
// NULL from then on.
type Composer struct {
	Env expr.Env
	Err error
}

// Call is expr.Resolve.
func (c *Composer) Call(name string, args ...expr.Expr) expr.Expr {
	return c.keep(expr.Resolve(c.Env, name, args...))
}

// Coerce is expr.Coerce, but leaves alone a value that is stored as t is.
func (c *Composer) Coerce(e expr.Expr, t types.Type) expr.Expr {
	if e.Type().SameValues(t) {
		return e
	}
	return c.keep(expr.Coerce(c.Env, e, t))
}

func (c *Composer) keep(e expr.Expr, err error) expr.Expr {
	if c.Err = cmp.Or(c.Err, err); c.Err != nil {
		return expr.Null(types.Type{})
	}
	return e
}
