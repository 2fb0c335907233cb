package lower

import (
	"fmt"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/group"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/types"
)

func (l *lowering) aggregate(n *plan.Aggregate) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	spec := group.Spec{Spec: aggregateSpec(n.Input, n.Calls, input.Changes != connector.InsertOnly), Keys: n.Keys}
	node := &runtime.Node{Inputs: []runtime.Input{{From: input, Keys: n.Keys}}, Signature: spec.Signature() + operandsOf(input, n.Keys, n.Calls)}
	if node.Ordered = spec.Ordered(); node.Ordered {
		keepOrder(input)
	}
	instance := group.NewFinal
	if !l.batch {
		instance, node.Signature = group.NewRunning, "running "+node.Signature
		// With no calls, a group's row never changes.
		if len(n.Calls) > 0 || spec.Retracts {
			node.Changes = connector.Retract
		}
	}
	node.Keyed = func(ctx *operator.Context) (operator.Keyed, error) { return instance(ctx, spec), nil }
	return l.add(n, "aggregate", node), nil
}

// operandsOf names what is aggregated, for a signature: types alone do not tell one key from another.
func operandsOf(input *runtime.Node, keys []int, calls []plan.Call) string {
	var args []int
	for _, call := range calls {
		args = append(args, call.Args...)
	}
	names := func(columns []int) string { return strings.Join(types.Names(plan.Pick(input.Columns, columns)), ", ") }
	return fmt.Sprintf(" of (%s) by (%s)", names(args), names(keys))
}

// aggregateSpec describes calls of aggregate functions on the rows of input.
func aggregateSpec(input plan.Node, calls []plan.Call, retracts bool) aggregate.Spec {
	spec := aggregate.Spec{Input: plan.Types(input), Retracts: retracts}
	for _, call := range calls {
		spec.Calls = append(spec.Calls, aggregate.Call{
			Function: call.Function, Args: call.Args, Distinct: call.Distinct, Filter: call.Filter,
			IgnoreNulls: call.IgnoreNulls, Type: call.Type,
		})
	}
	return spec
}

func (l *lowering) expand(n *plan.Expand) (*runtime.Node, error) {
	return l.stateless(n, "expand", func(ctx *operator.Context) (operator.Stateless, error) {
		return group.NewExpand(ctx, plan.Types(n.Input), n.Keys, n.Sets), nil
	})
}
