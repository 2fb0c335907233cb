package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// attachedAmong returns the window whose start and end are both among some columns of n, or nil.
func attachedAmong(n plan.Node, columns []int) *plan.Attached {
	for _, start := range columns {
		for _, end := range columns {
			a, b := n.Columns()[start], n.Columns()[end]
			if a.Edge == plan.WindowStart && b.Edge == plan.WindowEnd && a.Window == b.Window && a.Type.NotNull && b.Type.NotNull {
				return &plan.Attached{Window: a.Window, Start: start, End: end}
			}
		}
	}
	return nil
}

// aggregateByWindow turns an Aggregate by window_start and window_end into a WindowAggregate.
// Where it can, that takes the place of the WindowTable, so that no row is repeated for each window.
func aggregateByWindow(env expr.Env, n *plan.Aggregate) plan.Node {
	attached := attachedAmong(n.Input, n.Keys)
	if attached == nil {
		return n
	}
	edgeOf := func(key int) plan.Edge {
		if c := n.Input.Columns()[key]; c.Window == attached.Window {
			return c.Edge
		}
		return plan.NoEdge
	}
	keys := slices.DeleteFunc(slices.Clone(n.Keys), func(key int) bool { return edgeOf(key) != plan.NoEdge })
	windowed := &plan.WindowAggregate{Base: plan.At(n), Input: n.Input, Window: attached.Window, Time: -1, Keys: keys, Calls: n.Calls}
	if input := withoutWindows(windowed); input != nil {
		windowed.Input, windowed.Time = input, attached.Start
	} else if windowed.Attached = attached; env.Batch {
		return n
	}
	var columns []int
	for _, key := range n.Keys {
		if edge := edgeOf(key); edge != plan.NoEdge {
			columns = append(columns, len(keys)+len(n.Calls)+int(edge-plan.WindowStart))
		} else {
			columns = append(columns, slices.Index(keys, key))
		}
	}
	return plan.SelectColumns(plan.New(windowed), append(columns, plan.Range(len(keys), len(keys)+len(n.Calls))...))
}

// withoutWindows returns the input of n with each row's time in the place of its window's columns.
// It returns nil if something other than the grouping depends on the window.
func withoutWindows(n *plan.WindowAggregate) plan.Node {
	table, sources := windowTableBelow(n.Input)
	if table == nil || slices.ContainsFunc(n.Calls, func(call plan.Call) bool { return anyEdge(n.Input, call.Args) }) {
		return nil
	}
	if n.Window.Kind == plan.Session {
		keys := trace(n.Keys, sources)
		if !plan.HasKeyAmong([][]int{keys}, table.PartitionBy) || !plan.HasKeyAmong([][]int{table.PartitionBy}, keys) {
			return nil
		}
	}
	timed := plan.SelectColumns(table.Input, append(plan.Range(0, plan.Width(table.Input)), table.Time, table.Time, table.Time))
	return replaceBelow(n.Input, table, timed)
}

func anyEdge(n plan.Node, columns []int) bool {
	return slices.ContainsFunc(columns, func(column int) bool { return n.Columns()[column].Edge != plan.NoEdge })
}

// windowTableBelow finds a WindowTable through nodes that at most pass its windows on, and that
// could as well come before it. For sessions, sources gives for each column of n the table's that it
// is, or -1.
func windowTableBelow(n plan.Node) (table *plan.WindowTable, sources []int) {
	var read, passed []int
	switch n := n.(type) {
	case *plan.WindowTable:
		return n, plan.Range(0, plan.Width(n))
	case *plan.Project:
		read = plan.ColumnsIn(slices.DeleteFunc(slices.Clone(n.Exprs), isPath)...)
		passed = n.Sources()
	case *plan.Filter:
		// As in Flink, the rows that it drops then have no part in forming sessions.
		read, passed = plan.ColumnsIn(n.Condition), n.Keep
	case *plan.Expand:
		read = n.Keys
	case *plan.Unnest:
	default:
		return nil, nil
	}
	input := n.Inputs()[0]
	switch table, sources = windowTableBelow(input); {
	case table == nil, anyEdge(input, read), table.Window.Kind == plan.Session && passed == nil:
		return nil, nil
	case table.Window.Kind == plan.Session:
		return table, trace(passed, sources)
	}
	return table, nil
}
