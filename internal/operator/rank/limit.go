package rank

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// limiter passes on the rows of an insert-only input whose position is from start up to end.
type limiter struct {
	ctx        *operator.Context
	start, end int64
	// seen has one entry, which counts the rows.
	seen *state.Table
	view vector.Batch
}

// NewLimit returns the instance of OFFSET start and LIMIT end-start. It takes no key columns.
func NewLimit(start, end int64, ctx *operator.Context) operator.Keyed {
	return &limiter{ctx: ctx, start: start, end: end, seen: ctx.State.Table("seen", state.Layout{Words: 1})}
}

// Process implements operator.Keyed.
func (o *limiter) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	slot, _ := o.seen.UpsertOne(keys, 0)
	before, rows := int64(o.seen.Words(slot)[0]), int64(b.Len)
	o.seen.Words(slot)[0] += uint64(rows)
	if start, end := max(o.start-before, 0), min(o.end-before, rows); start < end {
		o.view.View(b, int(start), int(end))
		if err := o.ctx.Out.Emit(&o.view); err != nil {
			return err
		}
	}
	if before+rows >= o.end {
		return operator.ErrSatisfied
	}
	return nil
}
