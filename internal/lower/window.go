package lower

import (
	"cmp"
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/window"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
)

var windowKinds = [...]window.Kind{plan.Tumble: window.Tumble, plan.Hop: window.Hop, plan.Cumulate: window.Cumulate, plan.Session: window.Session}

func (l *lowering) window(defined plan.Window) window.Window {
	w := window.Window{
		Kind: windowKinds[defined.Kind], Size: defined.Size, Slide: defined.Slide, Offset: defined.Offset,
		Zone: l.zoneOf(defined), Processing: defined.Processing,
	}
	return w
}

// zoneOf returns the zone whose wall clock a window's bounds are on, or nil if its times are too.
func (l *lowering) zoneOf(w plan.Window) *time.Location {
	if !w.Zoned {
		return nil
	}
	return cmp.Or(l.env.Zone, time.UTC)
}

func timeColumn(input plan.Node, index int) window.TimeColumn {
	return window.TimeColumn{Index: index, Name: input.Columns()[index].Name}
}

func (l *lowering) windowTable(n *plan.WindowTable) (*runtime.Node, error) {
	w := l.window(n.Window)
	column := timeColumn(n.Input, n.Time)
	if w.Kind != window.Session {
		return l.stateless(n, "window", func(ctx *operator.Context) (operator.Stateless, error) {
			return window.NewTable(ctx, w, column), nil
		})
	}
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	return l.add(n, "session", &runtime.Node{
		Inputs: []runtime.Input{{From: input, Keys: n.PartitionBy}}, Changes: input.Changes,
		Signature: fmt.Sprintf("%v of (%s)", w, typeList(input.Columns)),
		Keyed: func(ctx *operator.Context) (operator.Keyed, error) {
			return window.NewSessionTable(ctx, w, column, plan.Types(n.Input)), nil
		},
	}), nil
}

func (l *lowering) windowAggregate(n *plan.WindowAggregate) (*runtime.Node, error) {
	w := l.window(n.Window)
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	spec := window.Aggregate{
		Spec:   aggregateSpec(n.Input, n.Calls, input.Changes != connector.InsertOnly),
		Window: w, Keys: plan.Pick(plan.Types(n.Input), n.Keys),
	}
	node := &runtime.Node{
		Inputs:    []runtime.Input{{From: input, Keys: n.Keys}},
		Signature: fmt.Sprintf("%s%s per %v", spec.Signature(), operandsOf(input, n.Keys, n.Calls), w),
	}
	if node.Ordered = spec.Ordered(); node.Ordered {
		keepOrder(input)
	}
	if n.Attached != nil {
		node.Signature += ", attached"
	}
	node.Keyed = func(ctx *operator.Context) (operator.Keyed, error) {
		if n.Attached != nil {
			return window.NewAttached(ctx, spec, n.Attached.Start, n.Attached.End), nil
		}
		return window.NewAggregate(ctx, spec, timeColumn(n.Input, n.Time)), nil
	}
	return l.add(n, "window-aggregate", node), nil
}
