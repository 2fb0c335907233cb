// Package calc has the stateless operators that work row by row.
package calc

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/vector"
)

type project struct {
	ctx     *operator.Context
	program *expr.Program
	out     vector.Batch
}

// NewProject returns an operator with a column for each expression.
func NewProject(ctx *operator.Context, env expr.Env, exprs []expr.Expr) (operator.Stateless, error) {
	env.Watermark = ctx.CurrentWatermark
	program, err := expr.Compile(env, exprs)
	return &project{ctx: ctx, program: program}, err
}

func (p *project) Process(b *vector.Batch) error { return p.ctx.Evaluating(b, p.evaluate, p.emit) }

func (p *project) evaluate(b *vector.Batch) (err error) {
	p.out.Columns, err = p.program.Eval(b)
	return err
}

func (p *project) emit(b *vector.Batch) error {
	p.out.Kinds, p.out.Len = b.Kinds, b.Len
	return p.ctx.Out.Emit(&p.out)
}

// pick makes dst the given columns of b.
func pick(dst, b *vector.Batch, columns []int) *vector.Batch {
	dst.Columns, dst.Kinds, dst.Len = dst.Columns[:0], b.Kinds, b.Len
	for _, column := range columns {
		dst.Columns = append(dst.Columns, b.Columns[column])
	}
	return dst
}
