package rank

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Clock says what lets a sort emit rows before the end of its input.
type Clock uint8

// With a clock, the first sort key is a time of that kind, ascending.
const (
	NoClock Clock = iota
	EventTime
	ProcessingTime
)

// Sort describes ORDER BY over an insert-only input with no key columns.
type Sort struct {
	Columns []types.Type
	OrderBy []state.Order
	Clock   Clock
}

// sorter piles up rows under their time, or all under one key, and sorts a pile when it is due.
type sorter struct {
	spec  *Sort
	ctx   *operator.Context
	piles *state.Table
	pile  *rows.Pile
	// progress has one entry, once a pile of event time has been emitted, with that pile's time.
	progress    *state.Table
	progressKey state.Keys
	out         *output

	onTime operator.LateFilter
	times  state.Keys
	owners []state.Slot
}

// NewSort returns the instance of a sort.
func NewSort(spec *Sort, ctx *operator.Context) operator.Keyed {
	o := &sorter{spec: spec, ctx: ctx, piles: ctx.State.Table("piles", state.Layout{Timer: true})}
	o.progress = ctx.State.Table("progress", state.Layout{Words: 1})
	o.progressKey.Pack(nil, 1)
	var keys []int
	orders := spec.OrderBy
	if spec.Clock != NoClock {
		keys, orders = []int{orders[0].Column}, orders[1:]
	}
	codec := rows.NewCodec(spec.Columns, keys)
	o.pile, o.out = rows.NewPile(ctx.State, o.piles, codec, orders), newOutput(ctx, codec, false)
	if spec.Clock == ProcessingTime {
		return clockedSorter{o}
	}
	return o
}

// Process implements operator.Keyed.
func (o *sorter) Process(_ int, b *vector.Batch, keys *state.Keys) (err error) {
	if o.spec.Clock == NoClock {
		o.owners = o.piles.Upsert(keys, o.owners)
		o.pile.Add(o.owners, b)
		o.piles.SetTimer(o.owners[0], operator.EndOfTime)
		return nil
	}
	column := o.spec.OrderBy[0].Column
	if slot := o.progress.FindOne(&o.progressKey, 0); slot != state.None {
		emitted, times := int64(o.progress.Words(slot)[0]), b.Columns[column].Ints
		if b, keys, err = o.onTime.Filter(o.ctx, b, keys, func(i int) bool { return times[i] <= emitted }); err != nil {
			return err
		}
	}
	o.times.Extend(keys, b.Columns[column])
	o.owners = o.piles.Upsert(&o.times, o.owners)
	o.pile.Add(o.owners, b)
	for i, owner := range o.owners {
		o.piles.SetTimer(owner, b.Columns[column].Ints[i])
	}
	return nil
}

// Advance implements operator.Timed.
func (o *sorter) Advance(watermark int64) (int64, error) {
	if o.spec.Clock == ProcessingTime && watermark < operator.EndOfTime {
		return watermark, nil
	}
	return watermark, o.emitUpTo(watermark)
}

func (o *sorter) emitUpTo(limit int64) error {
	for o.out.err == nil {
		time, found := o.piles.NextTimer()
		if !found || time > limit {
			break
		}
		owner := o.piles.FirstDueAt(time)
		due := o.pile.Sorted(owner)
		for i, slot := range due {
			o.pile.ReadAhead(due, i)
			o.out.add(o.piles.Key(owner), o.pile.Row(slot), 0, vector.Insert)
		}
		o.piles.Delete(owner)
		if o.spec.Clock == EventTime {
			slot, _ := o.progress.UpsertOne(&o.progressKey, 0)
			o.progress.Words(slot)[0] = uint64(time)
		}
	}
	return o.out.flush()
}

// clockedSorter is a sort by processing time.
type clockedSorter struct{ *sorter }

// Tick implements operator.Clocked.
func (o clockedSorter) Tick(now int64) error { return o.emitUpTo(now - operator.Millisecond) }
