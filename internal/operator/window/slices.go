package window

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// sliced aggregates TUMBLE, HOP and CUMULATE windows. A row is added to just one slice of time, and
// a window is put together from its slices when it closes.
//
// An entry's key is that of its group and the number of its slice, and its timer is the slice's
// start, so the entries of a slice can be listed. A slice goes when its last window has closed.
// In processing time no watermark says which windows a restored job has emitted, so an entry's
// first word has the end of the last one that it went into.
type sliced struct {
	clock
	window Window
	time   TimeColumn
	width  int64
	slices *aggregate.Accumulators
	// merged holds a hopping window while it is emitted.
	merged *aggregate.Accumulators
	output output

	late                  operator.LateFilter
	numbers               *vector.Vector
	groupKeys, sliceKeys  state.Keys
	slots, picked, target []state.Slot
	starts                []int64
	suffix                []byte
}

// NewAggregate returns the operator that aggregates rows by the windows of their time.
// Sessions are formed per group.
func NewAggregate(ctx *operator.Context, spec Aggregate, time TimeColumn) operator.Keyed {
	if spec.Window.Kind == Session {
		return newSessionAggregate(ctx, spec, time)
	}
	s := &sliced{
		clock: newClock(ctx, spec.Window), window: spec.Window, time: time, width: spec.Window.sliceWidth(),
		numbers: vector.New(types.Of(types.BigInt)),
	}
	var own state.Layout
	if s.processing {
		own.Words = 1
	}
	s.merged = aggregate.New(spec.Spec, own, ctx.State.Scratch)
	own.Timer = true
	s.slices = aggregate.Stored(spec.Spec, ctx.State, "slices", own)
	s.output = newOutput(&s.clock, spec)
	return s.drive(s, 0)
}

func (s *sliced) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, keys, times, err := s.read(b, keys, s.time)
	if err != nil || b.Len == 0 {
		return err
	}
	if earliest := s.number(times); s.window.lastEnd(earliest) <= s.closed {
		b, keys, err = s.late.Filter(s.ctx, b, keys, func(row int) bool {
			last := s.window.lastEnd(times[row])
			return times[row] < last && last <= s.closed
		})
		if err != nil {
			return err
		}
		s.number(s.wallTimes(b.Columns[s.time.Index]))
	}
	s.slots = s.upsert(keys, s.slots)
	s.slices.Apply(b, s.slots)
	return nil
}

// number puts the slice of each time in s.numbers, and returns the start of the earliest.
func (s *sliced) number(times []int64) (earliest int64) {
	s.numbers.Resize(len(times))
	numbers, width := s.numbers.Ints, s.width
	// Rows come nearly in order, so few need a division.
	earliest, number, start, span := operator.EndOfTime, int64(0), int64(0), uint64(0)
	for i, t := range times {
		if uint64(t-start) >= span {
			number = calendar.FloorDiv(t-s.window.Offset, width)
			start, span = s.startOf(number), uint64(width)
			earliest = min(earliest, start)
		}
		numbers[i] = number
	}
	return earliest
}

func (s *sliced) startOf(number int64) int64 { return number*s.width + s.window.Offset }

// upsert finds or makes the entry of each group in the slice that s.numbers has for it.
func (s *sliced) upsert(groups *state.Keys, slots []state.Slot) []state.Slot {
	table := s.slices.Table
	before := table.Len()
	s.sliceKeys.Extend(groups, s.numbers)
	slots = table.Upsert(&s.sliceKeys, slots)
	for i, added := 0, table.Len()-before; added > 0; i++ {
		if _, set := table.Timer(slots[i]); !set {
			table.SetTimer(slots[i], s.startOf(s.numbers.Ints[i]))
			added--
		}
	}
	return slots
}

// close goes from one window that has rows to the next, however far apart they are.
func (s *sliced) close(upTo int64) error {
	for done := s.closed; ; {
		first, found := s.slices.Table.NextTimer()
		if !found {
			return nil
		}
		end := s.window.endAfter(max(first, done))
		if end > s.window.lastEnd(first) {
			s.drop(first)
			continue
		}
		if end > upTo {
			return nil
		}
		if err := s.emitWindow(end); err != nil {
			return err
		}
		done = end
	}
}

// emitWindow counts on the slices before the window having been dropped.
func (s *sliced) emitWindow(end int64) error {
	s.starts = s.slices.Table.DueTimes(end-1, s.starts)
	switch {
	case len(s.starts) == 1:
		return s.emitSlice(s.starts[0], end)
	case s.window.Kind == Cumulate:
		// Later windows hold these slices too, so they are merged for good.
		for _, start := range s.starts[1:] {
			s.absorb(s.starts[0], start)
		}
		return s.emitSlice(s.starts[0], end)
	}
	for _, start := range s.starts {
		for s.slots = s.slots[:0]; s.next(start); {
			unsent := s.unsent(s.slots, end)
			s.target = s.merged.Table.Upsert(s.groupsOf(unsent, start), s.target)
			s.merged.Merge(s.target, s.slices, unsent)
		}
	}
	return s.emitMerged(end)
}

// next moves s.slots, which starts out empty, on to the next entries of a slice.
func (s *sliced) next(start int64) bool {
	after := state.None
	if len(s.slots) > 0 {
		after = s.slots[len(s.slots)-1]
	}
	s.slots = s.slices.Table.DueAt(start, after, s.ctx.BatchRows, s.slots)
	return len(s.slots) > 0
}

// unsent returns a copy of those entries that have not gone into the window yet, and notes that they now do.
func (s *sliced) unsent(slots []state.Slot, end int64) []state.Slot {
	s.picked = append(s.picked[:0], slots...)
	if !s.processing {
		return s.picked
	}
	return slices.DeleteFunc(s.picked, func(slot state.Slot) bool {
		sent := &s.slices.Table.Words(slot)[0]
		if int64(*sent) >= end {
			return true
		}
		*sent = uint64(end)
		s.slices.Table.Touch(slot)
		return false
	})
}

// groupsOf returns the keys of the groups of entries of a slice.
func (s *sliced) groupsOf(slots []state.Slot, start int64) *state.Keys {
	s.number([]int64{start})
	s.suffix = state.AppendValue(s.suffix[:0], s.numbers, 0)
	s.groupKeys.Shorten(s.slices.Table, slots, len(s.suffix))
	return &s.groupKeys
}

// absorb moves the rows of one slice into an earlier one.
func (s *sliced) absorb(into, start int64) {
	for s.slots = s.slots[:0]; s.next(start); {
		groups := s.groupsOf(s.slots, start)
		s.number([]int64{into})
		for s.numbers.Len() < len(s.slots) {
			s.numbers.Ints = append(s.numbers.Ints, s.numbers.Ints[0])
		}
		s.target = s.upsert(groups, s.target)
		s.slices.Merge(s.target, s.slices, s.slots)
		for i := 0; s.processing && i < len(s.slots); i++ {
			sent := &s.slices.Table.Words(s.target[i])[0]
			*sent = max(*sent, s.slices.Table.Words(s.slots[i])[0])
		}
	}
	s.drop(start)
}

func (s *sliced) drop(start int64) {
	for s.slots = s.slots[:0]; s.next(start); s.slots = s.slots[:0] {
		for _, slot := range s.slots {
			s.slices.Table.Delete(slot)
		}
	}
}

func (s *sliced) emitSlice(start, end int64) error {
	for s.slots = s.slots[:0]; s.next(start); {
		if err := s.emit(s.slices, s.unsent(s.slots, end), end); err != nil {
			return err
		}
	}
	return nil
}

func (s *sliced) emitMerged(end int64) error {
	table := s.merged.Table
	defer table.Clear()
	for s.slots = table.Scan(state.None, s.ctx.BatchRows, s.slots); len(s.slots) > 0; {
		last := s.slots[len(s.slots)-1]
		if err := s.emit(s.merged, s.slots, end); err != nil {
			return err
		}
		s.slots = table.Scan(last, s.ctx.BatchRows, s.slots)
	}
	return nil
}

func (s *sliced) emit(from *aggregate.Accumulators, slots []state.Slot, end int64) error {
	slots = from.WithoutEmpty(slots)
	s.output.bounds.add(&s.clock, s.window.startOf(end), end, len(slots))
	return s.output.emit(from, slots)
}
