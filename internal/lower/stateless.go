package lower

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/calc"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
)

type newStateless = func(ctx *operator.Context) (operator.Stateless, error)

// stateless lowers a node with one input whose sort of changelog it keeps.
func (l *lowering) stateless(n plan.Node, kind string, instance newStateless) (*runtime.Node, error) {
	input, err := l.input(n.Inputs()[0])
	if err != nil {
		return nil, err
	}
	return l.add(n, kind, &runtime.Node{Inputs: []runtime.Input{{From: input}}, Changes: input.Changes, Stateless: instance}), nil
}

func (l *lowering) project(n *plan.Project) (*runtime.Node, error) {
	return l.stateless(n, "project", func(ctx *operator.Context) (operator.Stateless, error) {
		return calc.NewProject(ctx, l.env, n.Exprs)
	})
}

func (l *lowering) filter(n *plan.Filter) (*runtime.Node, error) {
	return l.stateless(n, "filter", func(ctx *operator.Context) (operator.Stateless, error) {
		return calc.NewFilter(ctx, l.env, n.Condition, n.Keep)
	})
}

func (l *lowering) unnest(n *plan.Unnest) (*runtime.Node, error) {
	config := calc.Unnest{
		Collection: n.Collection, Keep: n.Keep, Parts: n.Parts, Ordinality: n.Ordinality, Outer: n.Outer,
		Added: plan.Types(n)[len(n.Keep):],
	}
	return l.stateless(n, "unnest", func(ctx *operator.Context) (operator.Stateless, error) {
		return calc.NewUnnest(ctx, config), nil
	})
}

func (l *lowering) union(n *plan.UnionAll) (*runtime.Node, error) {
	union := new(runtime.Node)
	for _, branch := range n.Branches {
		input, err := l.input(branch)
		if err != nil {
			return nil, err
		}
		union.Inputs, union.Changes = append(union.Inputs, runtime.Input{From: input}), max(union.Changes, input.Changes)
	}
	return l.add(n, "union", union), nil
}
