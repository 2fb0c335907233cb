package bind

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// decorrelation turns a subquery that refers to the columns of an outer query into joins.
//
// The filters and projections that end the subquery move into the join with the outer query. What
// lies below them is computed once for all of its domain: the different values that the outer
// columns have. Where a filter equates these with inner columns, no domain needs to be computed.
type decorrelation struct {
	plan.Composer
	at    syntax.Node
	outer plan.Node
	depth int
	// correlated marks the nodes in or below which the outer query is referred to.
	correlated map[plan.Node]bool
	// columns are the outer columns that make up the domain.
	columns []int
	domain  plan.Node
	widened map[plan.Node]plan.Node
}

// replaceOuter replaces the references to the query at depth. replace sees them as that query does.
func replaceOuter(e expr.Expr, depth int, replace func(c *expr.Column) expr.Expr) expr.Expr {
	return expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		if c, ok := e.(*expr.Column); ok {
			if index, outer := outerColumn(c.Index, depth); outer {
				return replace(expr.NewColumn(index, c.Name, c.Type()))
			}
		}
		return e
	})
}

// outerColumnsIn returns the columns of the query at depth that the expressions refer to.
func outerColumnsIn(depth int, exprs ...expr.Expr) []int {
	var columns []int
	for _, index := range plan.ColumnsIn(exprs...) {
		if column, outer := outerColumn(index, depth); outer {
			columns = append(columns, column)
		}
	}
	return columns
}

// outerColumns returns the columns of the query at depth that a plan refers to.
func outerColumns(root plan.Node, depth int) []int {
	var exprs []expr.Expr
	for _, n := range plan.Walk(root) {
		exprs = append(exprs, plan.Exprs(n)...)
	}
	return outerColumnsIn(depth, exprs...)
}

// apply joins each row of outer, which has the columns of s, with the rows that a subquery gives for
// it. The result has the columns of outer, and unless the join is Semi or Anti those of the subquery.
func (s *scope) apply(at syntax.Node, kind plan.JoinKind, outer, subquery plan.Node) (plan.Node, error) {
	d := &decorrelation{
		Composer: plan.Composer{Env: s.Env}, at: at, outer: outer, depth: s.depth,
		correlated: map[plan.Node]bool{}, widened: map[plan.Node]plan.Node{},
	}
	for _, n := range plan.Walk(subquery) {
		d.correlated[n] = len(outerColumnsIn(d.depth, plan.Exprs(n)...)) > 0 ||
			slices.ContainsFunc(n.Inputs(), func(input plan.Node) bool { return d.correlated[input] })
	}
	core, conditions, outputs := d.peel(subquery)
	if d.columns = outerColumns(core, d.depth); len(d.columns) > 0 {
		d.domain = distinct(at, plan.SelectColumns(outer, d.columns))
	}
	var node plan.Node
	if isSummary(core) {
		node, outputs = d.applySummary(kind, core, conditions, outputs)
	} else {
		node, outputs = d.applyRows(kind, core, conditions, outputs)
	}
	exprs, names := plan.Refs(node)[:plan.Width(outer)], plan.Names(outer)
	if kind != plan.Semi && kind != plan.Anti {
		exprs, names = append(exprs, outputs...), append(names, plan.Names(subquery)...)
	}
	return plan.Select(node, exprs, names), located(at, d.Err)
}

// peel takes the correlated filters and projections off the top of n. The conditions and
// outputs that they amount to are over the node that remains.
func (d *decorrelation) peel(n plan.Node) (core plan.Node, conditions, outputs []expr.Expr) {
	switch n := n.(type) {
	case *plan.Filter:
		if d.correlated[n] || isSummary(n.Input) {
			core, conditions, outputs = d.peel(n.Input)
			return core, append(conditions, expr.Conjuncts(plan.Inline(n.Condition, outputs))...), outputs
		}
	case *plan.Project:
		if d.correlated[n] || hasAtMostOneRow(n) {
			core, conditions, outputs = d.peel(n.Input)
			return core, conditions, plan.InlineAll(n.Exprs, outputs)
		}
	}
	return n, nil, plan.Refs(n)
}

// joined returns expressions of the subquery as ones over the join, in which the subquery's columns are values.
func (d *decorrelation) joined(exprs, values []expr.Expr) []expr.Expr {
	exprs = plan.InlineAll(exprs, values)
	for i, e := range exprs {
		exprs[i] = replaceOuter(e, d.depth, func(c *expr.Column) expr.Expr { return c })
	}
	return exprs
}

func (d *decorrelation) applyRows(kind plan.JoinKind, core plan.Node, conditions, outputs []expr.Expr) (plan.Node, []expr.Expr) {
	right, first := core, plan.Width(d.outer)
	if d.correlated[core] {
		right = d.widen(core)
	}
	right, marker := plan.Extend(right, expr.Bool(true))
	both := plan.Refs(d.outer, right)
	on := append(d.equalities(plan.Pick(both, d.columns), both[first+plan.Width(core):]), d.joined(conditions, both[first:])...)
	node := plan.NewJoin(d.at, kind, d.outer, right, expr.And(on...))
	if kind == plan.Semi || kind == plan.Anti {
		return node, nil
	}
	outputs = d.joined(outputs, plan.Refs(node)[first:])
	for i, e := range outputs {
		if index, plain := plan.ColumnIndex(e); kind == plan.Left && (!plain || index < first) {
			outputs[i] = d.Call("CASE", plan.Ref(node, first+marker[0]), e)
		}
	}
	return node, outputs
}

// applySummary handles an aggregate without GROUP BY, which has a row for every outer row.
func (d *decorrelation) applySummary(kind plan.JoinKind, core plan.Node, conditions, outputs []expr.Expr) (plan.Node, []expr.Expr) {
	node, values := d.joinSummary(d.outer, d.columns, core.(*plan.Aggregate))
	conditions, outputs = d.joined(conditions, values), d.joined(outputs, values)
	switch {
	case kind == plan.Anti:
		return plan.Where(node, d.Call("IS NOT TRUE", expr.And(append(conditions, expr.Bool(true))...))), nil
	case kind != plan.Left:
		return plan.Where(node, conditions...), outputs
	case len(conditions) > 0:
		for i, e := range outputs {
			outputs[i] = d.Call("CASE", expr.And(conditions...), e)
		}
	}
	return node, outputs
}

// joinSummary joins each row of left, whose columns hold the domain's, with its summary, and
// returns the summary's values.
func (d *decorrelation) joinSummary(left plan.Node, columns []int, summary *plan.Aggregate) (plan.Node, []expr.Expr) {
	right := plan.Node(summary)
	if d.correlated[summary] {
		right = d.widenAggregate(summary)
	}
	both, first := plan.Refs(left, right), plan.Width(left)
	node := plan.NewJoin(d.at, plan.Left, left, right, expr.And(d.equalities(plan.Pick(both, columns), both[first+len(summary.Calls):])...))
	values := plan.Refs(node)[first:][:len(summary.Calls)]
	for i, call := range summary.Calls {
		if call.Type.NotNull && call.Type.Kind.IsNumeric() {
			values[i] = d.Call("COALESCE", values[i], d.Coerce(integer(0), call.Type))
		}
	}
	return node, values
}

func (d *decorrelation) equalities(left, right []expr.Expr) []expr.Expr {
	conditions := make([]expr.Expr, len(left))
	for i := range conditions {
		conditions[i] = d.Call("IS NOT DISTINCT FROM", left[i], right[i])
	}
	return conditions
}
