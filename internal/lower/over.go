package lower

import (
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/over"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
)

var overFunctions = map[string]over.Function{
	"ROW_NUMBER": over.RowNumber, "RANK": over.Rank, "DENSE_RANK": over.DenseRank, "PERCENT_RANK": over.PercentRank,
	"CUME_DIST": over.CumeDist, "NTILE": over.Ntile, "LAG": over.Neighbour, "LEAD": over.Neighbour,
}

func (l *lowering) over(n *plan.Over) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	spec := &over.Spec{
		Columns: plan.Types(n.Input), Keys: n.PartitionBy, OrderBy: ordersOf(n.OrderBy),
		Frame: over.Frame{Rows: n.Frame.Rows, Start: boundOf(n.Frame.Start), End: boundOf(n.Frame.End)},
	}
	for _, call := range n.Calls {
		lowered, err := overCall(n.Input, call)
		if err != nil {
			return nil, syntax.Errorf(n.Position(), "%v", err)
		}
		spec.Calls = append(spec.Calls, lowered)
	}
	if n.Time == plan.ProcessingTime && spec.Frame.Start.Unbounded {
		spec.Frame.Rows = true // as in Flink, rows that read the same time from the clock are not peers
	}
	switch {
	case l.batch:
	case n.Time == plan.NotTime:
		spec.Mode = over.Updating
	case spec.LooksAhead() || input.Changes != connector.InsertOnly:
		return nil, syntax.Errorf(n.Position(), "not supported: in streaming mode, a window ordered by time that reads later rows, "+
			"or rows that change; order by the time cast to TIMESTAMP, whose results are updated, or use batch mode")
	case n.Time == plan.EventTime:
		spec.Mode = over.EventTime
	default:
		spec.Mode = over.ProcessingTime
	}
	node := l.inOrder(n, "over", input, n.PartitionBy, func(ctx *operator.Context) operator.Keyed { return over.New(spec, ctx) })
	if spec.Mode == over.Updating {
		node.Changes = connector.Retract
	}
	return node, nil
}

func boundOf(bound plan.FrameBound) over.Bound {
	switch bound.Kind {
	case plan.Preceding:
		return over.Bound{Offset: -bound.Offset, Distance: -bound.Distance}
	case plan.Following:
		return over.Bound{Offset: bound.Offset, Distance: bound.Distance}
	}
	return over.Bound{Unbounded: bound.Kind != plan.CurrentRow}
}

func overCall(input plan.Node, call plan.Call) (over.Call, error) {
	lowered := over.Call{Function: overFunctions[call.Name], Type: call.Type}
	switch lowered.Function {
	case over.Aggregate:
		lowered.Aggregate = aggregateSpec(input, []plan.Call{call}, false).Calls[0]
	case over.Ntile:
		tiles := call.Constants[0]
		if tiles == nil || tiles.IsNull() || tiles.Value.Ints[0] < 1 {
			return lowered, fmt.Errorf("%s takes a constant number of tiles, of at least 1", call.Name)
		}
		lowered.N = tiles.Value.Ints[0]
	case over.Neighbour:
		if call.IgnoreNulls {
			return lowered, fmt.Errorf("not supported: %s with IGNORE NULLS", call.Name)
		}
		if lowered.Value, lowered.N, lowered.Default = call.Args[0], call.Constants[1].Value.Ints[0], call.Args[2]; call.Name == "LAG" {
			lowered.N = -lowered.N
		}
	}
	return lowered, nil
}
