package window

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/vector"
)

// table is TUMBLE, HOP or CUMULATE as a table function.
type table struct {
	clock
	window Window
	time   TimeColumn

	// sources has the input row of each row of the output so far.
	sources  []int32
	bounds   *vector.Batch
	repeated vector.Batch
	out      vector.Batch
}

// NewTable returns the operator that emits a row once for each of its windows, which are not
// sessions, followed by window_start, window_end and window_time.
func NewTable(ctx *operator.Context, w Window, time TimeColumn) operator.Stateless {
	w.Processing = false
	return &table{clock: newClock(ctx, w), window: w, time: time, bounds: vector.NewBatch(boundTypes(w))}
}

func (t *table) Process(b *vector.Batch) error {
	b, _, times, err := t.read(b, nil, t.time)
	if err != nil {
		return err
	}
	if t.window.Size == t.window.Slide {
		t.tumble(times)
		return t.emit(b)
	}
	for row, time := range times {
		for end, last := t.window.endAfter(time), t.window.lastEnd(time); end <= last; end += t.window.Slide {
			bounds(t.bounds.Columns).add(&t.clock, t.window.startOf(end), end, 1)
			if t.sources = append(t.sources, int32(row)); len(t.sources) < t.ctx.BatchRows {
				continue
			}
			if err := t.emitRepeated(b); err != nil {
				return err
			}
		}
	}
	return t.emitRepeated(b)
}

// tumble adds the one window of each time, a run of rows in one window at once.
func (t *table) tumble(times []int64) {
	for len(times) > 0 {
		end, run := t.window.endAfter(times[0]), 1
		start := end - t.window.Size
		for run < len(times) && start <= times[run] && times[run] < end {
			run++
		}
		bounds(t.bounds.Columns).add(&t.clock, start, end, run)
		times = times[run:]
	}
}

func (t *table) emitRepeated(b *vector.Batch) error {
	t.repeated.Gather(b, t.sources)
	t.sources = t.sources[:0]
	return t.emit(&t.repeated)
}

func (t *table) emit(b *vector.Batch) error {
	defer t.bounds.Reset()
	t.out.Columns = append(append(t.out.Columns[:0], b.Columns...), t.bounds.Columns...)
	t.out.Kinds, t.out.Len = b.Kinds, b.Len
	return t.ctx.Out.Emit(&t.out)
}
