package lower

import (
	"cmp"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/changelog"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// rawScan returns the source's own changelog, which may be of upserts.
func (l *lowering) rawScan(n *plan.Scan) *runtime.Node {
	if l.scans[n] == nil {
		scan := connector.Scan{Columns: n.Physical, Metadata: n.Metadata, Bounds: n.Bounds}
		l.scans[n] = l.addStep("source", &runtime.Node{
			Name: "table " + n.Table.Name, Columns: plan.Fields(n), Signature: identityOf(n.Table), Changes: n.Source.Changes(),
			Source: &runtime.Source{Source: n.Source, Scan: scan},
		})
	}
	return l.scans[n]
}

func (l *lowering) scan(n *plan.Scan) (*runtime.Node, error) {
	if l.graph.Batch && !n.Source.Bounded() {
		return nil, syntax.Errorf(n.Position(), "table %s is unbounded, so it cannot be read in batch mode", n.Table.Name)
	}
	return l.normalized(l.rawScan(n), n)
}

// normalized turns the upserts of the scan under n into retractions.
func (l *lowering) normalized(input *runtime.Node, n plan.Node) (*runtime.Node, error) {
	if input.Changes != connector.Upsert {
		return input, nil
	}
	keys := plan.UniqueKeys(n)
	if len(keys) == 0 {
		return nil, syntax.Errorf(n.Position(), "a table of upserts needs a PRIMARY KEY")
	}
	return l.addStep("normalize", &runtime.Node{
		Name: "latest rows of " + input.Name, Columns: input.Columns, Signature: typeList(input.Columns),
		Inputs: []runtime.Input{{From: input, Keys: keys[0]}}, Changes: connector.Retract,
		Keyed: func(ctx *operator.Context) (operator.Keyed, error) {
			return changelog.NewNormalize(ctx, types.TypesOf(input.Columns)), nil
		},
	}), nil
}

func (l *lowering) fold(input *runtime.Node) *runtime.Node {
	return l.addStep("fold", &runtime.Node{
		Name: "final rows of " + input.Name, Columns: input.Columns,
		Inputs: []runtime.Input{{From: input, Keys: plan.Range(0, len(input.Columns))}},
		Keyed: func(ctx *operator.Context) (operator.Keyed, error) {
			return changelog.NewFold(ctx, types.TypesOf(input.Columns)), nil
		},
	})
}

// changes is input for a consumer that needs every change, in batch mode too.
func (l *lowering) changes(n plan.Node) (*runtime.Node, error) {
	defer func(batch bool) { l.batch = batch }(l.batch)
	l.batch = false
	return l.input(n)
}

func (l *lowering) watermark(n *plan.Watermark) (*runtime.Node, error) {
	input, err := l.beforeWatermark(n.Input)
	if err != nil {
		return nil, err
	}
	// Finer times would not be microseconds.
	marks, err := expr.Cast(l.env, n.Expr, types.Sized(n.Expr.Type().Kind, min(n.Expr.Type().Precision, vector.NarrowTimestampDigits)))
	if err != nil {
		return nil, syntax.Errorf(n.Position(), "%v", err)
	}
	node := l.add(n, "watermark", &runtime.Node{
		Inputs: []runtime.Input{{From: input}}, Changes: input.Changes,
		Watermark: &runtime.Watermark{
			TimeColumn: n.Time, OnEvent: n.OnEvent, AlignmentGroup: n.AlignmentGroup, MaxDrift: n.MaxDrift,
			IdleTimeout: cmp.Or(n.IdleTimeout, config.SourceIdleTimeout.Get(l.settings)),
			New:         func() (func(*vector.Batch) (*vector.Vector, error), error) { return l.compileOne(marks) },
		},
	})
	return l.normalized(node, n)
}

// beforeWatermark leaves upserts as they are, since watermarks belong to the source's splits.
func (l *lowering) beforeWatermark(n plan.Node) (*runtime.Node, error) {
	below := n
	for project, ok := below.(*plan.Project); ok; project, ok = below.(*plan.Project) {
		below = project.Input
	}
	scan, ok := below.(*plan.Scan)
	if !ok || scan.Source.Changes() != connector.Upsert {
		return l.input(n)
	}
	defer func(lowered map[loweredAs]*runtime.Node) { l.lowered = lowered }(l.lowered)
	l.lowered = map[loweredAs]*runtime.Node{{scan, l.batch}: l.rawScan(scan)}
	return l.input(n)
}

func (l *lowering) compileOne(e expr.Expr) (func(*vector.Batch) (*vector.Vector, error), error) {
	program, err := expr.Compile(l.env, []expr.Expr{e})
	return func(b *vector.Batch) (*vector.Vector, error) {
		values, err := program.Eval(b)
		if err != nil {
			return nil, err
		}
		return values[0], nil
	}, err
}
