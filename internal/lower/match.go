package lower

import (
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/match"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
)

func (l *lowering) match(n *plan.Match) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	switch {
	case err != nil:
		return nil, err
	case input.Changes != connector.InsertOnly:
		return nil, syntax.Errorf(n.Position(), "not supported: in streaming mode, MATCH_RECOGNIZE over rows that change; use batch mode")
	case n.Time == plan.NotTime && !l.batch:
		return nil, syntax.Errorf(n.Position(), "in streaming mode, the ORDER BY of MATCH_RECOGNIZE must start with a time attribute; "+
			"declare a WATERMARK for the column, or use batch mode")
	}
	spec := l.matchSpec(n)
	return l.add(n, "match", &runtime.Node{
		Inputs: []runtime.Input{{From: input, Keys: n.PartitionBy}}, Ordered: true,
		Signature: fmt.Sprintf("%s of (%s)", plan.Describe(n), typeList(input.Columns)),
		Keyed:     func(ctx *operator.Context) (operator.Keyed, error) { return match.New(spec, ctx) },
	}), nil
}

func (l *lowering) matchSpec(n *plan.Match) *match.Spec {
	spec := &match.Spec{
		Env: l.env, Columns: plan.Types(n.Input), Keys: n.PartitionBy, OrderBy: ordersOf(n.OrderBy),
		ProcessingTime: n.Time == plan.ProcessingTime, Within: n.Within, Skip: n.Skip, SkipTo: n.SkipTo,
	}
	for _, v := range n.Pattern {
		spec.Pattern = append(spec.Pattern, match.Variable(v))
	}
	for _, o := range n.Operands {
		operand := match.Operand{Type: o.Type, Variable: o.Variable, Args: o.Args, MatchTime: o.MatchTime, Column: o.Column, First: o.First, Offset: o.Offset}
		if o.Call != nil {
			operand.Aggregate = &aggregateSpec(n.Input, []plan.Call{*o.Call}, false).Calls[0]
		}
		spec.Operands = append(spec.Operands, operand)
	}
	for _, key := range n.PartitionBy {
		column := n.Input.Columns()[key]
		spec.Outputs = append(spec.Outputs, expr.NewColumn(len(spec.Operands), column.Name, column.Type))
		spec.Operands = append(spec.Operands, match.Operand{Type: column.Type, Variable: match.AnyVariable, Column: key})
	}
	for _, measure := range n.Measures {
		spec.Outputs = append(spec.Outputs, measure.Expr)
	}
	return spec
}
