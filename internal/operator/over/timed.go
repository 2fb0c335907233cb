package over

import (
	"bytes"
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// timed is the modes in which rows get their results in the order of time, and are then let go.
type timed struct {
	*partitions
	// lifetime, if not zero, is how long after its last row a partition has nothing left to tell.
	lifetime int64
	due      []state.Slot
}

func newTimed(p *partitions) timed {
	t, frame := timed{partitions: p}, p.spec.Frame
	if !frame.Rows && !frame.Start.Unbounded && !slices.ContainsFunc(p.spec.Calls, func(c Call) bool { return c.Function != Aggregate }) {
		// Flink's margin, which decides whether a row behind the watermark still sees its frame.
		t.lifetime = operator.Shift(-frame.Start.Offset, -frame.Start.Offset/2+operator.Millisecond)
	}
	return t
}

func timeOf(sortKey []byte) int64 { return state.OrderedInt(sortKey[1:]) }

func (t *timed) times(b *vector.Batch) []int64 { return b.Columns[t.spec.OrderBy[0].Column].Ints }

// fire visits the partitions that are due.
func (t *timed) fire(now int64) error {
	for {
		if t.due = t.table.PopDue(now, t.ctx.BatchRows, t.due); len(t.due) == 0 || t.eval.err != nil {
			return t.eval.err
		}
		for _, owner := range t.due {
			t.walkUpTo(owner, now)
		}
		// A partition's queued rows come before its next visit, which may delete it.
		if err := t.eval.flush(); err != nil {
			return err
		}
	}
}

// walkUpTo computes the results of a partition's rows up to a time, and sets its timer.
func (t *timed) walkUpTo(owner state.Slot, now int64) {
	t.open(owner)
	slot := t.next(t.current)
	if slot == state.None {
		t.table.Delete(owner) // the timer was for the end of its lifetime
		return
	}
	for ; slot != state.None && timeOf(t.rows.sortKey(slot)) <= now; slot = t.next(t.current) {
		t.step(slot)
	}
	t.save()
	t.trim()
	if slot != state.None {
		t.table.SetTimer(owner, timeOf(t.rows.sortKey(slot)))
	} else if t.lifetime != 0 {
		t.table.SetTimer(owner, operator.Shift(timeOf(t.lastDone(owner)), t.lifetime))
	}
}

type byEventTime struct {
	timed
	watermark int64
	onTime    operator.LateFilter
}

// Process implements operator.Keyed.
func (o *byEventTime) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, onTime, err := o.onTime.Filter(o.ctx, b, keys, func(i int) bool { return o.isLate(o.times(b)[i], keys, i) })
	if err != nil {
		return err
	}
	o.owners = o.table.Upsert(onTime, o.owners)
	packed := o.codec.Pack(b)
	for i, owner := range o.owners {
		o.add(owner, o.sortKeyOf(b, i), packed.Row(i))
		o.table.SetTimerBy(owner, o.times(b)[i])
	}
	return nil
}

// isLate follows Flink: with a frame that slides, a row is late only once its partition has passed it.
func (o *byEventTime) isLate(time int64, keys *state.Keys, i int) bool {
	if time > o.watermark || o.spec.Frame.Start.Unbounded {
		return time <= o.watermark
	}
	owner := o.table.FindOne(keys, i)
	return owner != state.None && o.lastDone(owner) != nil && time <= timeOf(o.lastDone(owner))
}

// Advance implements operator.Timed.
func (o *byEventTime) Advance(watermark int64) (int64, error) {
	o.watermark = watermark
	return watermark, o.fire(watermark)
}

type byProcessingTime struct{ timed }

// Process implements operator.Keyed.
func (o *byProcessingTime) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	o.owners = o.table.Upsert(keys, o.owners)
	packed := o.codec.Pack(b)
	for i, owner := range o.owners {
		// Workers read the clock before they reach the operator, so times can come out of order.
		sortKey := o.sortKeyOf(b, i)
		if last := o.tree.Last(owner); last != state.None && bytes.Compare(sortKey, o.rows.sortKey(last)) < 0 {
			sortKey = append(sortKey[:0], o.rows.sortKey(last)...)
		}
		o.add(owner, sortKey, packed.Row(i))
	}
	for _, owner := range o.owners {
		if !bytes.Equal(o.table.Blob(owner, 0), o.tree.Key(o.tree.Last(owner))) {
			o.walkUpTo(owner, operator.EndOfTime)
		}
	}
	return o.eval.flush()
}

// Tick implements operator.Clocked.
func (o *byProcessingTime) Tick(now int64) error { return o.fire(now) }
