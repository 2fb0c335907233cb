package lower

import (
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/calc"
	"github.com/runnel-sql/runnel/internal/operator/changelog"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

func (l *lowering) sink(n *plan.Sink) (*runtime.Node, error) {
	input, err := l.input(n.Input)
	if err != nil {
		return nil, err
	}
	if input, err = l.enforced(n, input); err != nil {
		return nil, err
	}
	var key []int
	for _, name := range n.Table.PrimaryKey {
		key = append(key, types.RowOf(n.Table.Columns...).FieldIndex(name))
	}
	if len(key) > 0 && n.Sink.Accepts() != connector.InsertOnly {
		keepOrder(input)
	}
	switch accepts := n.Sink.Accepts(); {
	case input.Changes == connector.InsertOnly || accepts == connector.Retract:
	case accepts == connector.InsertOnly:
		return nil, syntax.Errorf(n.Position(), "table %s takes only new rows, but the query updates its rows (%s); "+
			"aggregate by windows, or write to a table that takes updates", n.Table.Name, firstUpdating(input).Name)
	case len(key) == 0:
		return nil, syntax.Errorf(n.Position(), "the query updates its rows, so table %s needs a PRIMARY KEY", n.Table.Name)
	default:
		input = l.upserts(n, input, key)
	}
	edge := runtime.Input{From: input}
	if n.Sink.Accepts() != connector.InsertOnly {
		edge.Keys = key
	}
	return l.addStep("sink", &runtime.Node{
		Name: "table " + n.Table.Name, Signature: identityOf(n.Table), Inputs: []runtime.Input{edge}, Ordered: true,
		Sink: &runtime.Sink{Sink: n.Sink, Metadata: n.Metadata, Writers: int(connector.SinkParallelism.Get(n.Table.Options))},
	}), nil
}

// firstUpdating returns the node at which the updates in a stream begin.
func firstUpdating(node *runtime.Node) *runtime.Node {
	for _, input := range node.Inputs {
		if input.From.Changes != connector.InsertOnly {
			return firstUpdating(input.From)
		}
	}
	return node
}

func (l *lowering) upserts(n *plan.Sink, input *runtime.Node, key []int) *runtime.Node {
	node := &runtime.Node{Name: "upserts for table " + n.Table.Name, Columns: input.Columns, Changes: connector.Upsert}
	if plan.HasKeyAmong(plan.UniqueKeys(n.Input), key) {
		node.Inputs = []runtime.Input{{From: input}}
		node.Stateless = func(ctx *operator.Context) (operator.Stateless, error) { return changelog.NewToUpserts(ctx, key), nil }
		return l.addStep("upserts", node)
	}
	node.Inputs, node.Signature = []runtime.Input{{From: input, Keys: key}}, typeList(input.Columns)
	node.Keyed = func(ctx *operator.Context) (operator.Keyed, error) {
		return changelog.NewMaterialize(ctx, types.TypesOf(input.Columns)), nil
	}
	return l.addStep("materialize", node)
}

func (l *lowering) enforced(n *plan.Sink, input *runtime.Node) (*runtime.Node, error) {
	step := func(kind string, instance newStateless) {
		input = l.addStep(kind, &runtime.Node{
			Name: "table " + n.Table.Name, Columns: input.Columns, Inputs: []runtime.Input{{From: input}},
			Changes: input.Changes, Stateless: instance,
		})
	}
	lengths := config.TypeLengthEnforcer.Get(l.settings)
	if lengths == "TRIM_PAD" {
		exprs, err := l.trimmedAndPadded(slices.Concat(n.Table.Columns, n.Metadata))
		if err != nil {
			return nil, syntax.Errorf(n.Position(), "%v", err)
		}
		step("trim", func(ctx *operator.Context) (operator.Stateless, error) { return calc.NewProject(ctx, l.env, exprs) })
	}
	constraints := calc.Constraints{
		Table: n.Table.Name, Columns: n.Table.Columns,
		DropNulls: config.NotNullEnforcer.Get(l.settings) == "DROP", Lengths: lengths == "ERROR",
	}
	if len(constraints.Checked()) > 0 {
		step("enforce", func(ctx *operator.Context) (operator.Stateless, error) { return calc.NewEnforce(ctx, constraints), nil })
	}
	return input, nil
}

func (l *lowering) trimmedAndPadded(columns []types.Field) (exprs []expr.Expr, err error) {
	exprs = make([]expr.Expr, len(columns))
	for i, column := range columns {
		exprs[i] = expr.NewColumn(i, column.Name, column.Type.Nullable())
		if !calc.HasLength(column.Type) {
			continue
		}
		unlimited := types.Of(types.Varbinary)
		if column.Type.Kind.IsText() {
			unlimited = types.Of(types.Varchar)
		}
		if exprs[i], err = expr.Cast(l.env, expr.NewColumn(i, column.Name, unlimited), column.Type.Nullable()); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}
