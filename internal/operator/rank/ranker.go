package rank

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// ranker is what the two kinds of Top-N share: a table of keys, and the time of their release.
type ranker struct {
	spec  *Spec
	ctx   *operator.Context
	table *state.Table
	codec *rows.Codec
	out   *output
	// publish emits what has changed under a key since it was last called.
	publish func(owner state.Slot)
	clock   operator.WindowClock
	// now is the time up to which keys are due: the watermark, or the end of the closed windows.
	now int64

	onTime  operator.LateFilter
	owners  []state.Slot
	sortKey []byte
}

func (r *ranker) init(spec *Spec, ctx *operator.Context, layout state.Layout, publish func(state.Slot)) {
	layout.Timer = spec.Release == AtWindowEnd || spec.Release == AtEventTime
	layout.Expires = spec.Release != AtWindowEnd && spec.Release != AtEnd
	r.spec, r.ctx, r.publish, r.clock = spec, ctx, publish, operator.NewWindowClock(spec.Zone)
	r.moveTo(ctx.Watermark)
	r.table, r.codec = ctx.State.Table("keys", layout), rows.NewCodec(spec.Columns, spec.Keys)
	r.out = newOutput(ctx, r.codec, spec.Numbered)
}

// admit returns the rows of b that are not late, and finds their owners.
func (r *ranker) admit(b *vector.Batch, keys *state.Keys) (_ *vector.Batch, err error) {
	switch r.spec.Release {
	case AtWindowEnd:
		b, keys, err = r.onTime.Filter(r.ctx, b, keys, func(i int) bool { return r.due(b, i) <= r.now })
	case AtEventTime:
		b, keys, err = r.onTime.Filter(r.ctx, b, keys, func(i int) bool { return r.due(b, i) < r.now })
	}
	r.owners = r.table.Upsert(keys, r.owners)
	return b, err
}

func (r *ranker) due(b *vector.Batch, i int) int64 { return b.Columns[r.spec.Time].Ints[i] }

func (r *ranker) moveTo(watermark int64) {
	if r.now = watermark; r.spec.Release == AtWindowEnd {
		r.now = r.clock.Closed(watermark)
	}
}

// changed notes that row i of b has changed the ranking of its key.
func (r *ranker) changed(owner state.Slot, b *vector.Batch, i int) {
	switch r.spec.Release {
	case Continuously, AtOnce:
		r.publish(owner)
	case AtWindowEnd, AtEventTime:
		r.table.SetTimer(owner, r.due(b, i))
	}
}

func (r *ranker) sortKeyOf(b *vector.Batch, i int) []byte {
	r.sortKey = state.AppendSortKey(r.sortKey[:0], r.spec.OrderBy, b.Columns, i)
	return r.sortKey
}

// Advance implements operator.Timed.
func (r *ranker) Advance(watermark int64) (int64, error) {
	r.moveTo(watermark)
	if r.spec.Release == AtWindowEnd || r.spec.Release == AtEventTime {
		r.publishDue()
	}
	return r.clock.Output(watermark), r.out.flush()
}

func (r *ranker) publishDue() {
	for r.out.err == nil {
		if r.owners = r.table.PopDue(r.now, r.ctx.BatchRows, r.owners); len(r.owners) == 0 {
			return
		}
		for _, owner := range r.owners {
			if r.publish(owner); r.spec.Release == AtWindowEnd {
				r.table.Delete(owner)
			}
		}
	}
}

// Finish implements operator.Finisher.
func (r *ranker) Finish(int, bool) error {
	if r.spec.Release == AtEnd {
		for owner := range r.table.All() {
			r.publish(owner)
		}
	}
	return r.out.flush()
}

// output collects packed rows, and emits them in batches.
type output struct {
	ctx    *operator.Context
	reader *rows.Reader
	// numbers is nil if the rows are not numbered.
	numbers *vector.Vector
	batch   vector.Batch
	// err is the first failure to emit. It spares the loops that add rows a check.
	err error
}

func newOutput(ctx *operator.Context, codec *rows.Codec, numbered bool) *output {
	o := &output{ctx: ctx, reader: codec.NewReader()}
	if numbered {
		o.numbers = vector.New(types.Of(types.BigInt).Required())
	}
	return o
}

func (o *output) add(key, row []byte, number int64, kind vector.RowKind) {
	o.reader.Add(key, row)
	if o.numbers != nil {
		o.numbers.Ints = append(o.numbers.Ints, number)
	}
	if o.batch.EndRow(kind); o.batch.Len >= o.ctx.BatchRows && operator.MayEndBatch(kind) {
		o.emit()
	}
}

func (o *output) flush() error {
	if o.batch.Len > 0 {
		o.emit()
	}
	return o.err
}

func (o *output) emit() {
	o.batch.Columns = append(o.batch.Columns[:0], o.reader.Batch().Columns...)
	if o.numbers != nil {
		o.batch.Columns = append(o.batch.Columns, o.numbers)
	}
	if o.err == nil {
		o.err = o.ctx.Out.Emit(&o.batch)
	}
	o.batch.Reset()
}
