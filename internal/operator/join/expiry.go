package join

import (
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

const (
	// clockSlack is how long a row may take from reading the clock to reaching the join.
	clockSlack = 200 * operator.Millisecond
	// cleaningPeriod is how long an expired row of an interval join may stay.
	cleaningPeriod = 1000 * operator.Millisecond
)

// reach returns the times of the other input's rows that a row of an interval join can match.
func (h *half) reach(time int64) (earliest, latest int64) {
	bounds := h.join.spec.Interval
	if h.input == left {
		return operator.Shift(time, -bounds.Upper), operator.Shift(time, -bounds.Lower)
	}
	return operator.Shift(time, bounds.Lower), operator.Shift(time, bounds.Upper)
}

// expiry returns the time from which a row with this value in its Time column gets no more matches.
// As in Flink, a row that comes exactly at the watermark still finds all of its interval.
func (h *half) expiry(time int64) int64 {
	if h.join.spec.Window != nil {
		return time
	}
	_, latest := h.reach(time)
	return operator.Shift(latest, operator.Millisecond)
}

// expired reports whether row i of an interval join can match only rows that have come already.
func (h *half) expired(b *vector.Batch, i int) bool {
	return h.join.spec.Interval != nil && h.expiry(h.times(b)[i]) <= h.join.now
}

// tooLate reports whether row i has expired, and its matches may have been dropped before it came.
func (h *half) tooLate(b *vector.Batch, i int) bool {
	return h.expired(b, i) && h.times(b)[i] < h.join.now && !h.join.spec.Interval.Processing
}

// schedule makes sure that a key is visited when its row i of b expires.
func (h *half) schedule(owner state.Slot, b *vector.Batch, i int) {
	if h.join.spec.bounded() {
		h.visitAfter(owner, h.times(b)[i])
	}
}

// visitAfter sets a key's timer for the expiry of a row with that time. If nothing is emitted then,
// it waits a little longer, so that keys share their timers and a visit drops many rows.
func (h *half) visitAfter(owner state.Slot, time int64) {
	due := h.expiry(time)
	if h.tree != nil && !h.holdsBack() {
		due = operator.Shift(due, cleaningPeriod-calendar.FloorMod(due, cleaningPeriod))
	}
	h.table.SetTimerBy(owner, due)
}

// Advance implements operator.Timed.
func (j *hashJoin) Advance(watermark int64) (int64, error) {
	if watermark == operator.EndOfTime {
		return watermark, j.padAll()
	}
	if err := j.retire(); err != nil {
		return 0, err
	}
	switch bounds := j.spec.Interval; {
	case j.spec.Window != nil:
		return j.clock.Output(watermark), j.expire(j.clock.Closed(watermark))
	case bounds != nil && !bounds.Processing:
		return operator.Shift(watermark, -max(-bounds.Lower, bounds.Upper, 0)-operator.Millisecond), j.expire(watermark)
	case j.spec.Final && !j.halves[right].finished:
		return operator.StartOfTime, nil // left rows are waiting
	}
	return watermark, nil
}

// clockedJoin is an interval join in processing time.
type clockedJoin struct{ *hashJoin }

// Tick implements operator.Clocked.
func (j clockedJoin) Tick(now int64) error { return j.expire(now - clockSlack) }

// Finish implements operator.Finisher. The work waits for retire, and so is saved if both inputs
// end together.
func (j *hashJoin) Finish(input int, _ bool) error {
	j.halves[input].finished = true
	return nil
}

// expire drops the rows that get no further matches.
func (j *hashJoin) expire(now int64) error {
	for j.now = now; ; {
		if j.scanned = j.table.PopDue(now, j.ctx.BatchRows, j.scanned); len(j.scanned) == 0 {
			return nil
		}
		for _, h := range j.halves {
			if err := h.sweep(j.scanned, now, h.drop); err != nil {
				return err
			}
		}
		j.reschedule(j.scanned)
	}
}

// reschedule deletes the keys that are empty. Others, in an interval join, wait for their first row.
func (j *hashJoin) reschedule(owners []state.Slot) {
	for _, owner := range owners {
		if j.isEmpty(owner) {
			j.table.Delete(owner)
			continue
		}
		for _, h := range j.halves {
			if first := h.rows.First(owner); first != state.None && h.tree != nil {
				h.visitAfter(owner, h.timeOf(first))
			}
		}
	}
}

// retire drops the stored rows of an input once the other has finished.
func (j *hashJoin) retire() error {
	for _, h := range j.halves {
		if !h.other.finished || h.retired || h.distinct {
			continue
		}
		h.retired = true
		err := h.scan(func(owners []state.Slot) error {
			defer j.reschedule(owners)
			return h.sweep(owners, operator.EndOfTime, h.drop)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// padAll emits the rows that are still waiting for a match at the end.
func (j *hashJoin) padAll() error {
	for _, h := range j.halves {
		if !h.holdsBack() {
			continue
		}
		if err := h.scan(func(owners []state.Slot) error { return h.sweep(owners, operator.EndOfTime, h.pad) }); err != nil {
			return err
		}
	}
	return nil
}

// holdsBack reports whether stored rows without a match have yet to be emitted.
func (h *half) holdsBack() bool { return h.tracks && !h.join.spec.Semi && h.join.spec.final() }

// scan visits the keys, a batch at a time, while this input has any rows.
func (h *half) scan(visit func(owners []state.Slot) error) error {
	j := h.join
	for after := state.None; h.rows.Len() > 0; after = j.scanned[len(j.scanned)-1] {
		if j.scanned = h.table.Scan(after, j.ctx.BatchRows, j.scanned); len(j.scanned) == 0 {
			break
		}
		if err := visit(j.scanned); err != nil {
			return err
		}
	}
	return nil
}

// sweep visits the rows under the keys, a batch at a time: in an interval join, those that
// have expired by now.
func (h *half) sweep(owners []state.Slot, now int64, visit func(slots []state.Slot) error) error {
	j := h.join
	j.doomed = j.doomed[:0]
	for _, owner := range owners {
		for slot := h.rows.First(owner); slot != state.None; {
			if h.tree != nil && h.expiry(h.timeOf(slot)) > now {
				break
			}
			j.doomed, slot = append(j.doomed, slot), h.rows.Next(slot)
			if len(j.doomed) >= j.ctx.BatchRows {
				if err := visit(j.doomed); err != nil {
					return err
				}
				j.doomed = j.doomed[:0]
			}
		}
	}
	return visit(j.doomed)
}

func (h *half) drop(slots []state.Slot) error {
	if h.holdsBack() {
		if err := h.pad(slots); err != nil {
			return err
		}
	}
	for _, slot := range slots {
		h.delete(slot)
	}
	return nil
}

// pad emits those of the rows that have no match, and marks them so that this happens once.
func (h *half) pad(slots []state.Slot) error {
	j := h.join
	j.padded = j.padded[:0]
	for _, slot := range slots {
		if h.rows.Words(slot)[matchesWord] == 0 {
			h.count(slot, true)
			j.padded = append(j.padded, slot)
		}
	}
	h.out.probing = h.load(j.padded)
	for i, slot := range j.padded {
		for range h.copies(slot) {
			h.out.addProbing(int32(i), vector.Insert)
		}
	}
	h.out.flush()
	return h.out.err
}
