package calc

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/vector"
)

type filter struct {
	ctx       *operator.Context
	predicate *expr.Predicate
	keep      []int

	rows      []int32
	kept, out vector.Batch
}

// NewFilter returns an operator that passes on some columns of the rows for which a condition is TRUE.
func NewFilter(ctx *operator.Context, env expr.Env, condition expr.Expr, keep []int) (operator.Stateless, error) {
	env.Watermark = ctx.CurrentWatermark
	predicate, err := expr.CompilePredicate(env, condition)
	return &filter{ctx: ctx, predicate: predicate, keep: keep}, err
}

func (f *filter) Process(b *vector.Batch) error { return f.ctx.Evaluating(b, f.evaluate, f.emit) }

func (f *filter) evaluate(b *vector.Batch) (err error) {
	f.rows, err = f.predicate.Select(b)
	return err
}

func (f *filter) emit(b *vector.Batch) error {
	kept := pick(&f.kept, b, f.keep)
	if len(f.rows) == b.Len {
		return f.ctx.Out.Emit(kept)
	}
	f.out.Gather(kept, f.rows)
	return f.ctx.Out.Emit(&f.out)
}
