package lower

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/join"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
)

type newJoin = func(spec *join.Spec, ctx *operator.Context) (operator.Keyed, error)

func (l *lowering) join(n *plan.Join) (*runtime.Node, error) {
	if n.NullAware {
		return l.notIn(n)
	}
	left, err := l.input(n.Left)
	if err != nil {
		return nil, err
	}
	right, err := l.input(n.Right)
	if err != nil {
		return nil, err
	}
	spec := l.joinSpec(&n.Pairing, n.Kind, left, right)
	spec.Final = l.batch
	retracts := left.Changes != connector.InsertOnly || right.Changes != connector.InsertOnly
	switch {
	case retracts:
		// An update can come at any time, so time says nothing about when a row is done with.
	case n.Interval != nil:
		spec.Inputs[0].Time, spec.Inputs[1].Time = n.Interval.LeftTime, n.Interval.RightTime
		spec.Interval = &join.Interval{Lower: n.Interval.Lower, Upper: n.Interval.Upper, Processing: n.Interval.Time == plan.ProcessingTime}
	case n.Windows != nil:
		if n.Windows[0].Window.Processing {
			return nil, syntax.Errorf(n.Position(), "not supported: a window join in processing time; use windows of event time")
		}
		spec.Inputs[0].Time, spec.Inputs[1].Time = n.Windows[0].End, n.Windows[1].End
		spec.Window = &join.Window{Zone: l.zoneOf(n.Windows[0].Window)}
	case !l.batch:
		retracts = n.Kind != plan.Inner && n.Kind != plan.Semi
	}
	node := l.addJoin(n, "join", spec, left, right, join.New)
	if retracts {
		node.Changes = connector.Retract
	}
	return node, nil
}

// notIn is an anti join on the key, and then one with all right rows for the rule about NULL. Of
// those the second keeps at most two: one whose key is NULL, and one whose key is not.
func (l *lowering) notIn(n *plan.Join) (*runtime.Node, error) {
	key, width := n.Keys[0], plan.Width(n.Left)
	unequal := plan.NewJoin(n, plan.Anti, n.Left, n.Right, nil)
	unequal.Keys = n.Keys
	leftNull, err := expr.Resolve(l.env, "IS NULL", plan.Ref(n.Left, key.Left))
	if err != nil {
		return nil, err
	}
	rightNull, err := expr.Resolve(l.env, "IS NULL", plan.Ref(n.Right, key.Right))
	if err != nil {
		return nil, err
	}
	unknown, err := expr.Resolve(l.env, "OR", leftNull, expr.NewColumn(width, rightNull.String(), rightNull.Type()))
	if err != nil {
		return nil, err
	}
	nulls := plan.Select(n.Right, []expr.Expr{rightNull}, []string{rightNull.String()})
	return l.join(plan.New(&plan.Join{
		Base: plan.At(n), Kind: plan.Anti,
		Pairing: plan.Pairing{Left: unequal, Right: nulls, Condition: unknown, Keep: n.Keep},
	}))
}

func (l *lowering) temporalJoin(n *plan.TemporalJoin) (*runtime.Node, error) {
	left, err := l.input(n.Left)
	if err != nil {
		return nil, err
	}
	if n.Time == plan.ProcessingTime {
		return l.lookupJoin(n, left)
	}
	right, err := l.changes(n.Right)
	if err != nil {
		return nil, err
	}
	spec := l.joinSpec(&n.Pairing, n.Kind(), left, right)
	spec.Inputs[0].Time, spec.Inputs[1].Time = n.LeftTime, n.RightTime
	node := l.addJoin(n, "temporal-join", spec, left, right, join.NewTemporal)
	node.Changes, node.Ordered = left.Changes, true // of two versions with one time, the later holds
	return node, nil
}

// lookupJoin joins with the latest right rows. If those have an end, it waits for it.
func (l *lowering) lookupJoin(n *plan.TemporalJoin, left *runtime.Node) (*runtime.Node, error) {
	bounded, batch := plan.Bounded(n.Right), l.batch
	l.batch = bounded
	defer func() { l.batch = batch }()
	right, err := l.input(n.Right)
	if err == nil && right.Changes == connector.InsertOnly && len(n.VersionKey) > 0 {
		right, err = l.input(plan.New(&plan.Rank{
			Base: plan.At(n), Input: n.Right, PartitionBy: n.VersionKey, First: 1, Last: 1,
			OrderBy: []plan.SortKey{{Descending: true}}, Deduplicate: plan.ProcessingTime,
		}))
	}
	if err != nil {
		return nil, err
	}
	if !bounded && left.Changes != connector.InsertOnly {
		return nil, syntax.Errorf(n.Position(), "not supported: a temporal join in processing time of two tables that both change; use a regular join")
	}
	spec := l.joinSpec(&n.Pairing, n.Kind(), left, right)
	spec.Final, spec.Lookup = bounded, !bounded
	node := l.addJoin(n, "lookup-join", spec, left, right, join.New)
	node.Changes = left.Changes
	return node, nil
}

func (l *lowering) joinSpec(p *plan.Pairing, kind plan.JoinKind, left, right *runtime.Node) *join.Spec {
	spec := &join.Spec{Keep: p.Keep, Semi: kind == plan.Semi, Anti: kind == plan.Anti}
	spec.Inputs[0] = join.Input{Columns: plan.Types(p.Left), Outer: kind.PadsRight(), Retracts: left.Changes != connector.InsertOnly}
	spec.Inputs[1] = join.Input{Columns: plan.Types(p.Right), Outer: kind.PadsLeft(), Retracts: right.Changes != connector.InsertOnly}
	for _, key := range p.Keys {
		spec.Inputs[0].Keys, spec.Inputs[1].Keys = append(spec.Inputs[0].Keys, key.Left), append(spec.Inputs[1].Keys, key.Right)
		spec.NullSafe = append(spec.NullSafe, key.NullSafe)
	}
	if p.Condition != nil {
		columns := plan.ColumnsIn(p.Condition)
		spec.Condition = &join.Condition{Columns: columns, Env: l.env, Test: plan.Substitute(p.Condition, func(c *expr.Column) expr.Expr {
			return expr.NewColumn(slices.Index(columns, c.Index), c.Name, c.Type())
		})}
	}
	return spec
}

func (l *lowering) addJoin(n plan.Node, kind string, spec *join.Spec, left, right *runtime.Node, instance newJoin) *runtime.Node {
	return l.add(n, kind, &runtime.Node{
		Inputs:    []runtime.Input{{From: left, Keys: spec.Inputs[0].Keys}, {From: right, Keys: spec.Inputs[1].Keys}},
		Signature: fmt.Sprintf("%s of (%s) and (%s)", plan.Describe(n), typeList(left.Columns), typeList(right.Columns)),
		Keyed:     func(ctx *operator.Context) (operator.Keyed, error) { return instance(spec, ctx) },
	})
}
