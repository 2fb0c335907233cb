package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// timeOf returns the kind of time in a column that something needs to be a time attribute.
// In batch mode any timestamp will do.
func timeOf(env expr.Env, at syntax.Node, input plan.Node, column int, what string) (plan.TimeKind, error) {
	switch c := input.Columns()[column]; {
	case c.Time != plan.NotTime:
		return c.Time, nil
	case !c.Type.Kind.IsTimestamp():
		return 0, syntax.Errorf(at, "%s needs a timestamp, and %q is %s", what, c.Name, c.Type.Nullable())
	case env.Batch:
		return plan.EventTime, nil
	default:
		return 0, syntax.Errorf(at, "in streaming mode %s needs a time attribute, and %q is a plain timestamp; "+
			"use a column with a WATERMARK, or PROCTIME(), that no function, GROUP BY or regular join has touched", what, c.Name)
	}
}

// recordTime notes in a node which kind of time it runs on.
func recordTime(env expr.Env, n plan.Node) (plan.Node, error) {
	switch n := n.(type) {
	case *plan.WindowTable:
		kind, err := timeOf(env, n, n.Input, n.Time, n.Window.Kind.String())
		c := *n
		c.Window.Processing = kind == plan.ProcessingTime
		return plan.New(&c), err
	case *plan.WindowAggregate:
		kind, err := timeOf(env, n, n.Input, n.Time, n.Window.Kind.String())
		c := *n
		c.Window.Processing = kind == plan.ProcessingTime
		return plan.New(&c), err
	case *plan.Over:
		c := *n
		c.Time = ascendingTime(n.Input, n.OrderBy)
		return plan.New(&c), nil
	}
	return n, nil
}

// ascendingTime returns the kind of time attribute that an order starts with, if it is ascending.
func ascendingTime(input plan.Node, order []plan.SortKey) plan.TimeKind {
	if len(order) == 0 || order[0].Descending {
		return plan.NotTime
	}
	return input.Columns()[order[0].Column].Time
}

// dropWatermarks removes the watermarks that nothing waits for: in batch mode, all of them.
func dropWatermarks(env expr.Env, roots []plan.Node) []plan.Node {
	awaited := map[plan.Node]bool{}
	for _, n := range slices.Backward(plan.Walk(roots...)) {
		awaited[n] = !env.Batch && (awaited[n] || awaitsWatermark(n))
		for _, input := range n.Inputs() {
			awaited[input] = awaited[input] || awaited[n]
		}
	}
	return transform(roots, func(n plan.Node) plan.Node {
		// Nothing below a Watermark changes, so it is still the node that was marked.
		if watermark, ok := n.(*plan.Watermark); ok && !awaited[n] {
			return watermark.Input
		}
		return n
	})
}

func awaitsWatermark(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.WindowTable, *plan.WindowAggregate, *plan.TemporalJoin, *plan.Match:
		return true
	case *plan.Join:
		if n.Interval != nil {
			return true
		}
	case *plan.Over:
		return n.Time == plan.EventTime
	case *plan.Rank:
		return n.Deduplicate == plan.EventTime && !n.OrderBy[0].Descending
	case *plan.Sort:
		return len(n.OrderBy) > 0
	}
	return slices.ContainsFunc(plan.Exprs(n), readsWatermark)
}

func readsWatermark(e expr.Expr) bool {
	found := false
	expr.Rewrite(e, func(e expr.Expr) expr.Expr {
		found = found || expr.AsCall(e, "CURRENT_WATERMARK") != nil
		return e
	})
	return found
}
