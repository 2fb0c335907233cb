package match

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/vector"
)

// output collects the operands of matches, and turns them into rows a batch at a time.
type output struct {
	ctx      *operator.Context
	operands *operands
	program  *expr.Program
	rows     vector.Batch
}

func newOutput(spec *Spec, ctx *operator.Context) (o *output, err error) {
	o = &output{ctx: ctx}
	if o.program, err = expr.Compile(spec.Env, spec.Outputs); err != nil {
		return nil, err
	}
	o.operands, err = newOperands(spec, ctx.State, spec.Outputs...)
	return o, err
}

func (o *output) flush() error {
	b := &o.operands.batch
	if b.Len == 0 {
		return nil
	}
	defer o.operands.reset()
	// A failing batch is divided, which needs the unused columns to have its length too.
	for _, column := range b.Columns {
		for column.Len() < b.Len {
			column.AppendNull()
		}
	}
	return o.ctx.Evaluating(b, o.evaluate, func(*vector.Batch) error { return o.ctx.Out.Emit(&o.rows) })
}

func (o *output) evaluate(b *vector.Batch) (err error) {
	o.rows.Columns, err = o.program.Eval(b)
	o.rows.Len = b.Len
	return err
}
