package window

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Aggregate is a GROUP BY of windows. Its output is the keys, the calls, and then window_start,
// window_end and window_time.
type Aggregate struct {
	aggregate.Spec
	Window Window
	Keys   []types.Type
}

// bounds is the columns window_start, window_end and window_time.
type bounds []*vector.Vector

func boundTypes(w Window) []types.Type {
	bound := types.Sized(types.Timestamp, 3).Required()
	instant := bound
	if w.Zone != nil {
		instant.Kind = types.TimestampLTZ
	}
	return []types.Type{bound, bound, instant}
}

// add appends a window n times.
func (b bounds) add(c *clock, start, end int64, n int) {
	for i, value := range [...]int64{start, end, c.timeOf(end)} {
		column := b[i].Ints
		for range n {
			column = append(column, value)
		}
		b[i].Ints = column
	}
}

// output builds the rows of an Aggregate.
type output struct {
	clock       *clock
	batch       *vector.Batch
	keys, calls []*vector.Vector
	bounds      bounds
	reader      state.KeyReader
}

func newOutput(c *clock, spec Aggregate) output {
	batch := vector.NewBatch(slices.Concat(spec.Keys, spec.Results(), boundTypes(spec.Window)))
	keys, calls := len(spec.Keys), len(spec.Keys)+len(spec.Calls)
	return output{clock: c, batch: batch, keys: batch.Columns[:keys], calls: batch.Columns[keys:calls], bounds: batch.Columns[calls:]}
}

// emit sends a row for each entry, whose key starts with that of its group. Their bounds must have been added.
func (o *output) emit(from *aggregate.Accumulators, slots []state.Slot) error {
	defer o.batch.Reset()
	o.batch.Len = len(slots)
	o.reader.Read(&from.Table.Records, slots, o.keys)
	if err := from.Emit(slots, o.calls); err != nil {
		return err
	}
	return o.clock.ctx.Out.Emit(o.batch)
}
