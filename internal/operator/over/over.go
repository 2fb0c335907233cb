package over

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// base is what all modes share.
type base struct {
	*walker
	ctx    *operator.Context
	codec  *rows.Codec
	owners []state.Slot
}

// New returns an instance of the operator.
func New(spec *Spec, ctx *operator.Context) operator.Keyed {
	b := &base{walker: newWalker(spec), ctx: ctx, codec: rows.NewCodec(spec.Columns, spec.Keys)}
	accumulators := aggregate.Stored(spec.aggregates(), ctx.State, "keys", state.Layout{
		Words: cursorWords + len(b.cursors), Blobs: len(b.cursors),
		Timer: spec.Mode == EventTime || spec.Mode == ProcessingTime, Expires: spec.Mode != AtEnd,
	})
	b.table, b.eval = accumulators.Table, newEvaluator(spec, b.codec, accumulators, ctx.BatchRows)
	b.eval.deliver = func(out *vector.Batch, _ []state.Slot) error { return ctx.Out.Emit(out) }
	switch spec.Mode {
	case EventTime:
		return &byEventTime{timed: newTimed(newPartitions(b, rowBlob+1)), watermark: ctx.Watermark}
	case ProcessingTime:
		return &byProcessingTime{timed: newTimed(newPartitions(b, rowBlob+1))}
	case Updating:
		return newUpdating(newPartitions(b, resultsBlob+1))
	}
	o := &atEnd{base: b, pile: rows.NewPile(ctx.State, b.table, b.codec, spec.OrderBy)}
	b.use(o)
	return o
}

func (b *base) use(stored sequence) { b.rows, b.eval.stored = stored, stored }

// atEnd piles up the rows, and sorts one partition at a time when the input has ended.
type atEnd struct {
	*base
	pile   *rows.Pile
	sorted []state.Slot
}

// Process implements operator.Keyed.
func (o *atEnd) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	o.owners = o.table.Upsert(keys, o.owners)
	o.pile.Add(o.owners, b)
	return nil
}

// Finish implements operator.Finisher.
func (o *atEnd) Finish(int, bool) error {
	for o.owner = range o.table.All() {
		o.sorted = o.pile.Sorted(o.owner)
		for _, c := range o.cursors {
			*c = cursor{}
		}
		for i, slot := range o.sorted {
			o.pile.ReadAhead(o.sorted, i)
			if o.step(slot); o.eval.err != nil {
				return o.eval.err
			}
		}
	}
	return o.eval.flush()
}

func (o *atEnd) next(_ state.Slot, c *cursor) state.Slot {
	if c.passed == int64(len(o.sorted)) {
		return state.None
	}
	return o.sorted[c.passed]
}

func (o *atEnd) count(state.Slot) int { return len(o.sorted) }

func (o *atEnd) sortKey(slot state.Slot) []byte { return o.pile.SortKey(slot) }

func (o *atEnd) row(slot state.Slot) []byte { return o.pile.Row(slot) }
