package window

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// transit is how long rows that an earlier operator put in a window of processing time have to get here.
const transit = 250 * operator.Millisecond

// attached aggregates rows that carry their window. An entry's key is that of its group and the
// window's bounds, its first word is the window's start, and its timer the window's end.
type attached struct {
	clock
	start, end int
	windows    *aggregate.Accumulators
	output     output

	late          operator.LateFilter
	windowKeys    state.Keys
	slots, picked []state.Slot
}

// NewAttached returns the operator that aggregates rows by the window that two of their columns bound.
func NewAttached(ctx *operator.Context, spec Aggregate, start, end int) operator.Keyed {
	a := &attached{
		clock: newClock(ctx, spec.Window), start: start, end: end,
		windows: aggregate.Stored(spec.Spec, ctx.State, "windows", state.Layout{Words: 1, Timer: true}),
	}
	a.output = newOutput(&a.clock, spec)
	return a.drive(a, transit)
}

func (a *attached) Process(_ int, b *vector.Batch, keys *state.Keys) (err error) {
	if ends := b.Columns[a.end].Ints; b.Len > 0 && slices.Min(ends) <= a.closed {
		if b, keys, err = a.late.Filter(a.ctx, b, keys, func(row int) bool { return ends[row] <= a.closed }); err != nil {
			return err
		}
	}
	starts, ends, table := b.Columns[a.start], b.Columns[a.end], a.windows.Table
	a.windowKeys.Extend(keys, starts, ends)
	a.slots = table.Upsert(&a.windowKeys, a.slots)
	for i, slot := range a.slots {
		if _, set := table.Timer(slot); !set {
			table.Words(slot)[0] = uint64(starts.Ints[i])
			table.SetTimer(slot, ends.Ints[i])
		}
	}
	a.windows.Apply(b, a.slots)
	return nil
}

func (a *attached) close(upTo int64) error {
	table := a.windows.Table
	for {
		end, found := table.NextTimer()
		if !found || end > upTo {
			return nil
		}
		a.slots = table.DueAt(end, state.None, a.ctx.BatchRows, a.slots)
		a.picked = a.windows.WithoutEmpty(append(a.picked[:0], a.slots...))
		for _, slot := range a.picked {
			a.output.bounds.add(&a.clock, int64(table.Words(slot)[0]), end, 1)
		}
		if err := a.output.emit(a.windows, a.picked); err != nil {
			return err
		}
		for _, slot := range a.slots {
			table.Delete(slot)
		}
	}
}
