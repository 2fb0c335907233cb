package bind

import (
	"cmp"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// widen returns the rows of n for every value of the domain, whose columns follow those of n.
func (d *decorrelation) widen(n plan.Node) plan.Node {
	if d.widened[n] == nil {
		d.widened[n] = d.widenOnce(n)
	}
	return d.widened[n]
}

func (d *decorrelation) widenOnce(n plan.Node) plan.Node {
	if !d.correlated[n] {
		return plan.NewJoin(d.at, plan.Inner, n, d.domain, nil)
	}
	switch n := n.(type) {
	case *plan.Filter:
		input := d.widenByEquality(n)
		return plan.Where(input, d.local(n.Condition, d.domainOf(input)))
	case *plan.Project:
		input := d.widen(n.Input)
		exprs := make([]expr.Expr, len(n.Exprs))
		for i, e := range n.Exprs {
			exprs[i] = d.local(e, d.domainOf(input))
		}
		return d.withDomain(input, exprs, n.Names, d.domainOf(input))
	case *plan.Aggregate:
		if !isSummary(n) {
			return d.widenAggregate(n)
		}
		node, values := d.joinSummary(d.domain, plan.Range(0, len(d.columns)), n)
		return d.withDomain(node, values, plan.Names(n), plan.Refs(d.domain))
	case *plan.Join:
		return d.widenJoin(n)
	case *plan.UnionAll:
		branches := make([]plan.Node, len(n.Branches))
		for i, branch := range n.Branches {
			branches[i] = d.widen(branch)
		}
		return plan.WithInputs(n, branches...)
	case *plan.Sort:
		return d.widenSort(n)
	}
	return d.widenAppending(n)
}

// domainColumns returns where the domain lies in a widened node.
func (d *decorrelation) domainColumns(n plan.Node) []int {
	return plan.Range(plan.Width(n)-len(d.columns), plan.Width(n))
}

func (d *decorrelation) domainOf(n plan.Node) []expr.Expr {
	return plan.Pick(plan.Refs(n), d.domainColumns(n))
}

// local replaces the outer columns in e by those of the domain.
func (d *decorrelation) local(e expr.Expr, domain []expr.Expr) expr.Expr {
	return replaceOuter(e, d.depth, func(c *expr.Column) expr.Expr { return domain[slices.Index(d.columns, c.Index)] })
}

func (d *decorrelation) withDomain(input plan.Node, exprs []expr.Expr, names []string, domain []expr.Expr) plan.Node {
	return plan.Select(input, slices.Concat(exprs, domain), slices.Concat(names, plan.Names(d.domain)))
}

// domainLast moves the domain from the column start to the end.
func (d *decorrelation) domainLast(n plan.Node, start int) plan.Node {
	end := start + len(d.columns)
	return plan.SelectColumns(n, slices.Concat(plan.Range(0, start), plan.Range(end, plan.Width(n)), plan.Range(start, end)))
}

// widenByEquality widens a filter's input. If the filter equates each outer column with a value of
// the row, a row can pass only for those values, which then serve as the domain.
func (d *decorrelation) widenByEquality(f *plan.Filter) plan.Node {
	values := make([]expr.Expr, len(d.columns))
	for _, condition := range expr.Conjuncts(f.Condition) {
		equal := expr.AsCall(condition, "=")
		for side := 0; equal != nil && side < 2; side++ {
			outer, inner := equal.Args[side], equal.Args[1-side]
			index, _ := plan.ColumnIndex(outer)
			if column, ok := outerColumn(index, d.depth); ok && len(outerColumnsIn(d.depth, inner)) == 0 &&
				!expr.CanFail(inner) && expr.Deterministic(inner) && inner.Type().SameValues(outer.Type()) {
				values[slices.Index(d.columns, column)] = inner
			}
		}
	}
	if d.correlated[f.Input] || slices.Contains(values, nil) {
		return d.widen(f.Input)
	}
	return d.withDomain(f.Input, plan.Refs(f.Input), plan.Names(f.Input), values)
}

func (d *decorrelation) widenAggregate(n *plan.Aggregate) plan.Node {
	grouped := *n
	grouped.Input = d.widen(n.Input)
	grouped.Keys = slices.Concat(n.Keys, d.domainColumns(grouped.Input))
	return d.domainLast(plan.New(&grouped), len(n.Keys))
}

func (d *decorrelation) widenJoin(n *plan.Join) plan.Node {
	left, right := d.widen(n.Left), n.Right
	wide := d.correlated[right] || n.Kind.PadsLeft()
	if wide {
		right = d.widen(right)
	}
	// Both sides' own columns, and their domains, within the columns of the widened sides.
	first, size := plan.Width(left), len(d.columns)
	own := slices.Concat(plan.Range(0, first-size), plan.Range(first, first+plan.Width(n.Right)))
	both := plan.Refs(left, right)
	var conditions []expr.Expr
	if wide {
		conditions = d.equalities(d.domainOf(left), both[len(both)-size:])
	}
	if n.Condition != nil {
		conditions = append(conditions, d.local(plan.Inline(n.Condition, plan.Pick(both, own)), d.domainOf(left)))
	}
	node := plan.NewJoin(n, n.Kind, left, right, expr.And(conditions...))
	domain := plan.Refs(node)[first-size : first]
	for i := 0; n.Kind.PadsLeft() && i < size; i++ {
		domain[i] = d.Call("COALESCE", domain[i], d.domainOf(node)[i])
	}
	return d.withDomain(node, plan.Pick(plan.Refs(node), own[:plan.Width(n)]), plan.Names(n), domain)
}

// widenSort applies a limit for each value of the domain.
func (d *decorrelation) widenSort(n *plan.Sort) plan.Node {
	input := d.widen(n.Input)
	numbered := plan.New(&plan.Over{
		Base: plan.At(n), Input: input, PartitionBy: d.domainColumns(input), OrderBy: n.OrderBy,
		Frame: plan.Frame{Rows: true, End: plan.FrameBound{Kind: plan.CurrentRow}},
		Calls: []plan.Call{callOf("ROW_NUMBER", types.Of(types.BigInt).Required())},
	})
	number := plan.Ref(numbered, plan.Width(input))
	conditions := []expr.Expr{d.Call(">", number, bigint(n.Offset))}
	if n.Limit != plan.NoLimit {
		conditions = append(conditions, d.Call("<=", number, bigint(n.Offset+n.Limit)))
	}
	return plan.SelectColumns(plan.Where(numbered, conditions...), plan.Range(0, plan.Width(input)))
}

// widenAppending widens the nodes that put columns of their own after their input's.
func (d *decorrelation) widenAppending(n plan.Node) plan.Node {
	input := d.widen(n.Inputs()[0])
	switch n := n.(type) {
	case *plan.Unnest:
		c := *n
		c.Input, c.Keep = input, slices.Concat(n.Keep, d.domainColumns(input))
		return d.domainLast(plan.New(&c), len(n.Keep))
	case *plan.Over:
		c := *n
		c.Input, c.PartitionBy = input, slices.Concat(n.PartitionBy, d.domainColumns(input))
		return d.domainLast(plan.New(&c), plan.Width(n.Input))
	case *plan.Expand:
		return d.domainLast(plan.WithInputs(n, input), plan.Width(n.Input))
	}
	d.Err = cmp.Or(d.Err, syntax.Errorf(n, "the input of a window, a temporal join or a pattern cannot refer to an outer query"))
	return plan.NewJoin(d.at, plan.Inner, n, d.domain, nil)
}
