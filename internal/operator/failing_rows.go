package operator

import (
	"errors"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/vector"
)

// Evaluating runs a step that evaluates expressions, and rejects the rows on which they fail.
// evaluate returns an *expr.RowError for those, before it has had any effect. emit follows each
// call that succeeds.
func (ctx *Context) Evaluating(b *vector.Batch, evaluate, emit func(b *vector.Batch) error) error {
	err := evaluate(b)
	if err == nil {
		return emit(b)
	}
	if _, ok := errors.AsType[*expr.RowError](err); !ok {
		return err
	}
	if b.Len == 1 {
		return ctx.Reject(&connector.BadRecord{Cause: err, Raw: RowText(b, 0)})
	}
	// Halving finds the failing rows in their order, and stays cheap when there are many.
	var half vector.Batch
	half.View(b, 0, b.Len/2)
	if err := ctx.Evaluating(&half, evaluate, emit); err != nil {
		return err
	}
	half.View(b, b.Len/2, b.Len)
	return ctx.Evaluating(&half, evaluate, emit)
}
