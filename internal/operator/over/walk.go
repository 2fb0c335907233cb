package over

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The words of a key. A word and a blob for each cursor follow.
const (
	rankWord = iota
	denseRankWord
	// trimmedWord counts the rows that have been deleted from the start.
	trimmedWord
	cursorWords
)

// cursor is a place between two rows of a partition. Between calls it is kept as the subkey of the
// row before it, because rows may yet come after that.
type cursor struct {
	// last is the row before it, or None at the start.
	last   state.Slot
	passed int64
}

// sequence is the rows of partitions, in order.
type sequence interface {
	next(owner state.Slot, c *cursor) state.Slot
	count(owner state.Slot) int
	sortKey(slot state.Slot) []byte
	row(slot state.Slot) []byte
}

// walker moves through one partition at a time, and tells the evaluator what to compute.
type walker struct {
	spec  *Spec
	table *state.Table
	rows  sequence
	eval  *evaluator
	owner state.Slot

	// cursors has all that are in use, current first. The frame is the rows from tail up to head.
	cursors             []*cursor
	current, head, tail *cursor
	// ofCall has the cursors of LAG, LEAD and CUME_DIST.
	ofCall []*cursor
	// limit is the sort key at which a RANGE ends.
	limit []byte
}

func newWalker(spec *Spec) *walker {
	w := &walker{spec: spec, ofCall: make([]*cursor, len(spec.Calls))}
	w.current = w.newCursor()
	if aggregates := spec.aggregates(); len(aggregates.Calls) > 0 {
		if w.head = w.newCursor(); aggregates.Retracts {
			w.tail = w.newCursor()
		}
	}
	for c, call := range spec.Calls {
		if call.Function == Neighbour || call.Function == CumeDist {
			w.ofCall[c] = w.newCursor()
		}
	}
	return w
}

func (w *walker) newCursor() *cursor {
	c := new(cursor)
	w.cursors = append(w.cursors, c)
	return c
}

// next returns the row after a cursor, or None.
func (w *walker) next(c *cursor) state.Slot { return w.rows.next(w.owner, c) }

func (c *cursor) pass(slot state.Slot) { c.last, c.passed = slot, c.passed+1 }

// step computes the results of the row at slot, which is the next.
func (w *walker) step(slot state.Slot) {
	position, words := w.current.passed, w.table.Words(w.owner)
	if position == 0 || !bytes.Equal(w.rows.sortKey(w.current.last), w.rows.sortKey(slot)) {
		words[rankWord] = uint64(position) + 1
		words[denseRankWord]++
	}
	w.current.pass(slot)
	if w.head != nil {
		w.moveFrame(slot)
	}
	for c := range w.spec.Calls {
		w.compute(c, slot)
	}
	w.eval.addRow(w.owner, slot)
}

func (w *walker) moveFrame(slot state.Slot) {
	// Rows leave before others enter, as in Flink, which decides how a sum of FLOAT is rounded.
	frame, entered := &w.spec.Frame, w.head.passed
	w.moveTail(slot)
	w.aim(&frame.End, slot)
	for next := w.next(w.head); next != state.None; next = w.next(w.head) {
		if !frame.End.Unbounded && w.compare(w.head, next, &frame.End) > 0 {
			break
		}
		w.eval.update(w.owner, next, vector.Insert)
		w.head.pass(next)
	}
	if w.tail != nil && w.tail.passed == entered {
		w.moveTail(slot)
	}
}

func (w *walker) moveTail(slot state.Slot) {
	if w.tail == nil {
		return
	}
	frame := &w.spec.Frame
	for w.aim(&frame.Start, slot); w.tail.passed < w.head.passed; {
		next := w.next(w.tail)
		if w.compare(w.tail, next, &frame.Start) >= 0 {
			break
		}
		w.eval.update(w.owner, next, vector.Delete)
		w.tail.pass(next)
	}
}

// aim prepares compare for a bound of the row at slot.
func (w *walker) aim(bound *Bound, slot state.Slot) {
	if w.spec.Frame.Rows || bound.Unbounded {
		return
	}
	w.limit = append(w.limit[:0], w.rows.sortKey(slot)...)
	if bound.Offset != 0 || bound.Distance != 0 {
		order := w.spec.OrderBy[0]
		w.limit = state.ShiftSortKey(w.limit, order, vector.LayoutOf(w.spec.Columns[order.Column]), bound.Offset, bound.Distance)
	}
}

// compare says on which side of a bound the row after a cursor lies.
func (w *walker) compare(c *cursor, next state.Slot, bound *Bound) int64 {
	if w.spec.Frame.Rows {
		return operator.Shift(c.passed+1-w.current.passed, -bound.Offset)
	}
	return int64(bytes.Compare(w.rows.sortKey(next), w.limit))
}

// compute gives the current row its result for a call that is not an aggregate.
func (w *walker) compute(c int, slot state.Slot) {
	call, out, words := &w.spec.Calls[c], w.eval.results[c], w.table.Words(w.owner)
	number, count := w.current.passed, int64(w.rows.count(w.owner))
	switch call.Function {
	case RowNumber:
		out.Ints = append(out.Ints, number)
	case Rank:
		out.Ints = append(out.Ints, int64(words[rankWord]))
	case DenseRank:
		out.Ints = append(out.Ints, int64(words[denseRankWord]))
	case PercentRank:
		out.Floats = append(out.Floats, float64(words[rankWord]-1)/float64(max(count-1, 1)))
	case CumeDist:
		peers := w.ofCall[c]
		for next := w.next(peers); next != state.None && bytes.Equal(w.rows.sortKey(next), w.rows.sortKey(slot)); next = w.next(peers) {
			peers.pass(next)
		}
		out.Floats = append(out.Floats, float64(peers.passed)/float64(count))
	case Ntile:
		out.Ints = append(out.Ints, tileOf(number-1, count, call.N))
	case Neighbour:
		w.eval.addNeighbour(c, w.owner, w.seek(w.ofCall[c], operator.Shift(number, call.N)))
	}
}

// seek moves a cursor past the row with that number and returns the row, or None if there is none.
func (w *walker) seek(c *cursor, number int64) state.Slot {
	for c.passed < number {
		next := w.next(c)
		if next == state.None {
			return state.None
		}
		c.pass(next)
	}
	return c.last
}

// tileOf deals count rows into tiles whose sizes differ by at most one, the larger first.
func tileOf(position, count, tiles int64) int64 {
	size, larger := count/tiles, count%tiles
	if position < larger*(size+1) {
		return position/(size+1) + 1
	}
	return (position-larger)/size + 1
}
