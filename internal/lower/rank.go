package lower

import (
	"fmt"
	"math"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rank"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/internal/syntax"
)

var rankFunctions = [...]rank.Function{plan.RowNumber: rank.RowNumber, plan.GappedRank: rank.Gapped, plan.DenseRank: rank.Dense}

func (l *lowering) rank(n *plan.Rank) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	spec := &rank.Spec{
		Columns: plan.Types(n.Input), Keys: n.PartitionBy, OrderBy: ordersOf(n.OrderBy), Function: rankFunctions[n.Function],
		First: n.First, Last: n.Last, Numbered: n.Numbered, Retracts: input.Changes != connector.InsertOnly,
	}
	spec.LaterWins = n.Deduplicate != plan.NotTime && n.OrderBy[0].Descending
	if n.Deduplicate == plan.ProcessingTime && !spec.Retracts {
		spec.OrderBy = nil // the order of arrival is finer than the clock
		keepOrder(input)
	}
	switch {
	case spec.Retracts:
	case n.Attached != nil && n.Attached.Window.Processing:
		return nil, syntax.Errorf(n.Position(), "not supported: a window Top-N in processing time; use windows of event time")
	case n.Attached != nil:
		spec.Release, spec.Time, spec.Zone = rank.AtWindowEnd, n.Attached.End, l.zoneOf(n.Attached.Window)
	case n.Deduplicate == plan.ProcessingTime && !spec.LaterWins:
		spec.Release = rank.AtOnce
	case l.batch:
		spec.Release = rank.AtEnd
	case n.Deduplicate == plan.EventTime && !spec.LaterWins:
		spec.Release, spec.Time = rank.AtEventTime, n.OrderBy[0].Column
	}
	node := l.inOrder(n, "rank", input, n.PartitionBy, func(ctx *operator.Context) operator.Keyed { return rank.New(spec, ctx) })
	if spec.Release == rank.Continuously {
		node.Changes = connector.Retract
	}
	return node, nil
}

func (l *lowering) sort(n *plan.Sort) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	end := int64(math.MaxInt64)
	if n.Limit != plan.NoLimit {
		end = operator.Shift(n.Offset, n.Limit)
	}
	sorts := len(n.OrderBy) > 0
	spec := &rank.Sort{Columns: plan.Types(n.Input), OrderBy: ordersOf(n.OrderBy)}
	if sorts && !l.batch && !n.OrderBy[0].Descending {
		spec.Clock = sortClocks[n.Input.Columns()[n.OrderBy[0].Column].Time]
	}
	retracts := input.Changes != connector.InsertOnly
	if end > 0 && n.Limit != plan.NoLimit && (retracts || sorts && spec.Clock == rank.NoClock) {
		return l.rank(plan.New(&plan.Rank{Base: plan.At(n), Input: n.Input, OrderBy: n.OrderBy, First: n.Offset + 1, Last: end}))
	}
	if end > 0 && (retracts || sorts && spec.Clock == rank.NoClock && !plan.Bounded(n)) {
		return nil, syntax.Errorf(n.Position(), "not supported: ORDER BY or OFFSET without LIMIT over rows that change or never end; add a LIMIT, or order by a time attribute")
	}
	if sorts && end > 0 {
		input = l.inOrder(n, "sort", input, nil, func(ctx *operator.Context) operator.Keyed { return rank.NewSort(spec, ctx) })
	}
	if n.Offset == 0 && n.Limit == plan.NoLimit {
		return input, nil
	}
	return l.inOrder(n, "limit", input, nil, func(ctx *operator.Context) operator.Keyed { return rank.NewLimit(n.Offset, end, ctx) }), nil
}

var sortClocks = [...]rank.Clock{plan.NotTime: rank.NoClock, plan.EventTime: rank.EventTime, plan.ProcessingTime: rank.ProcessingTime}

// inOrder adds a node that stores whole rows, and breaks ties by the order in which they come.
func (l *lowering) inOrder(n plan.Node, kind string, input *runtime.Node, keys []int, instance func(*operator.Context) operator.Keyed) *runtime.Node {
	return l.add(n, kind, &runtime.Node{
		Inputs: []runtime.Input{{From: input, Keys: keys}}, Ordered: true,
		Signature: fmt.Sprintf("%s of (%s)", plan.Describe(n), typeList(input.Columns)),
		Keyed:     func(ctx *operator.Context) (operator.Keyed, error) { return instance(ctx), nil },
	})
}

func ordersOf(keys []plan.SortKey) []state.Order {
	orders := make([]state.Order, len(keys))
	for i, key := range keys {
		orders[i] = state.Order{Column: key.Column, Descending: key.Descending, NullsLast: !key.NullsFirst}
	}
	return orders
}
