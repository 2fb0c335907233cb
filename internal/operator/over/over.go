package over

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// partitions is what the modes share: the stored rows, and the means to compute their results.
type partitions struct {
	*walker
	ctx   *operator.Context
	codec *rows.Codec

	owners []state.Slot
	key    []byte
}

// New returns an instance of the operator.
func New(spec *Spec, ctx *operator.Context) operator.Keyed {
	p := &partitions{walker: newWalker(spec), ctx: ctx, codec: rows.NewCodec(spec.Columns, spec.Keys)}
	accumulators := aggregate.Stored(spec.aggregates(), ctx.State, "keys", state.Layout{
		Words: cursorWords + len(p.cursors), Blobs: len(p.cursors),
		Timer: spec.Mode == EventTime || spec.Mode == ProcessingTime, Expires: spec.Mode != AtEnd,
	})
	layout := state.Layout{Blobs: rowBlob + 1}
	if spec.Mode == Updating {
		layout.Blobs = resultsBlob + 1
	}
	p.table, p.tree = accumulators.Table, accumulators.Table.Tree("rows", layout)
	p.eval = newEvaluator(spec, p.codec, accumulators, p.tree)
	p.eval.batchRows = ctx.BatchRows
	p.eval.deliver = func(b *vector.Batch, _ []state.Slot) error { return ctx.Out.Emit(b) }
	switch spec.Mode {
	case EventTime:
		return &byEventTime{timed: newTimed(p), watermark: ctx.Watermark}
	case ProcessingTime:
		return &byProcessingTime{timed: newTimed(p)}
	case Updating:
		return newUpdating(p)
	}
	return atEnd{p}
}

func (p *partitions) sortKeyOf(b *vector.Batch, i int) []byte {
	p.key = state.AppendSortKey(p.key[:0], p.spec.OrderBy, b.Columns, i)
	return p.key
}

func (p *partitions) add(owner state.Slot, sortKey, row []byte) {
	p.tree.SetBlob(p.tree.Append(owner, sortKey), rowBlob, row)
}

// addAll stores the rows of b, and leaves their partitions in owners.
func (p *partitions) addAll(b *vector.Batch, keys *state.Keys) {
	p.owners = p.table.Upsert(keys, p.owners)
	packed := p.codec.Pack(b)
	for i, owner := range p.owners {
		p.add(owner, p.sortKeyOf(b, i), packed.Row(i))
	}
}

// walkToEnd computes the results of all of a partition's rows that have had none.
func (p *partitions) walkToEnd(owner state.Slot) {
	p.open(owner)
	for slot := p.next(p.current); slot != state.None && p.eval.err == nil; slot = p.next(p.current) {
		p.step(slot)
	}
}

// atEnd computes everything when the input has ended.
type atEnd struct{ *partitions }

// Process implements operator.Keyed.
func (o atEnd) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	o.addAll(b, keys)
	return nil
}

// Finish implements operator.Finisher.
func (o atEnd) Finish(int, bool) error {
	for owner := range o.table.All() {
		o.walkToEnd(owner)
	}
	return o.eval.flush()
}
