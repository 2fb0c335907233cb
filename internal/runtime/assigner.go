package runtime

import (
	"errors"
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// clockTolerance is how far ahead of the clock an event time on an unbounded source is believed.
const clockTolerance = time.Hour

// assigner is a worker's instance of a Watermark node.
type assigner struct {
	*Watermark
	ctx       *operator.Context
	worker    *worker
	eventTime *eventTime
	evaluate  func(b *vector.Batch) (*vector.Vector, error)

	rows        []int32
	timed, view vector.Batch
}

func newAssigner(node *Node, w *worker, ctx *operator.Context) (operator.Stateless, error) {
	evaluate, err := node.Watermark.New()
	return &assigner{Watermark: node.Watermark, ctx: ctx, worker: w, eventTime: w.source.eventTimeOf(node), evaluate: evaluate}, err
}

func (a *assigner) Process(b *vector.Batch) error {
	b, err := a.withoutNullTimes(b)
	if err != nil || b.Len == 0 {
		return err
	}
	marks, err := a.evaluate(b)
	if err != nil {
		return err
	}
	if a.OnEvent {
		// The watermarks of earlier chunks must hold for these rows.
		if err := a.worker.awaitTurn(); err != nil {
			return err
		}
	}
	times, horizon := b.Columns[a.TimeColumn].Ints[:b.Len], a.horizon()
	highest, start := a.worker.watermarks[a.eventTime.index], 0
	for i, eventTime := range times {
		// Only a row at or before the watermark can be late, so only there must it be exact.
		if a.OnEvent && eventTime <= highest {
			if err := a.emitBefore(b, start, i, highest); err != nil {
				return err
			}
			start = i
		}
		switch {
		case marks.IsNull(i):
		case eventTime > horizon:
			a.reportWrongClock(eventTime)
		default:
			highest = max(highest, marks.Ints[i])
		}
	}
	return a.emit(b, start, b.Len, highest)
}

func (a *assigner) emitBefore(b *vector.Batch, start, end int, watermark int64) error {
	if err := a.emit(b, start, end, watermark); err != nil {
		return err
	}
	return a.worker.publishWatermarks()
}

func (a *assigner) emit(b *vector.Batch, start, end int, watermark int64) error {
	a.view.View(b, start, end)
	if err := a.ctx.Out.Emit(&a.view); err != nil {
		return err
	}
	if own := &a.worker.watermarks[a.eventTime.index]; watermark > *own {
		*own, a.worker.unpublished = watermark, true
	}
	return nil
}

func (a *assigner) withoutNullTimes(b *vector.Batch) (*vector.Batch, error) {
	times := b.Columns[a.TimeColumn]
	if len(times.Nulls) == 0 {
		return b, nil
	}
	a.rows = a.rows[:0]
	for i := range b.Len {
		// The deletion of a key has nothing but the key.
		if !times.IsNull(i) || a.eventTime.node.Changes == connector.Upsert && b.Kind(i).Retracts() {
			a.rows = append(a.rows, int32(i))
			continue
		}
		record := &connector.BadRecord{
			Place: a.worker.split.ID, Field: a.column().Name, Raw: operator.RowText(b, i),
			Cause: errors.New("the event time is NULL"),
		}
		if err := a.ctx.Reject(record); err != nil {
			return nil, err
		}
	}
	a.timed.Gather(b, a.rows)
	return &a.timed, nil
}

func (a *assigner) column() types.Field { return a.eventTime.node.Columns[a.TimeColumn] }

// horizon returns the latest event time that may move the watermark.
func (a *assigner) horizon() int64 {
	s := a.worker.source
	if s.node.Source.Source.Bounded() {
		return operator.EndOfTime
	}
	now := time.Now()
	if a.column().Type.Kind == types.Timestamp {
		// A wall time may be in UTC or in the job's zone: allow the later.
		_, offset := now.In(s.e.Zone).Zone()
		now = now.Add(time.Duration(max(offset, 0)) * time.Second)
	}
	return now.Add(clockTolerance).UnixMicro()
}

// reportWrongClock speaks up for the 1st, 2nd, 4th, 8th... such row.
func (a *assigner) reportWrongClock(eventTime int64) {
	if n := a.eventTime.aheadOfClock.Add(1); n&(n-1) == 0 {
		a.worker.source.e.Notify(fmt.Sprintf("%s: %s is %s, over an hour ahead of the clock; the row is kept but does not move the watermark (%d so far)",
			a.worker.split.ID, a.column().Name, time.UnixMicro(eventTime).UTC().Format(time.DateTime), n))
	}
}
