package window

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

var errNullTime = errors.New("the time is NULL, so the row is in no window; filter such rows out, or give them a time with COALESCE")

// TimeColumn is the column of the input that decides a row's windows.
type TimeColumn struct {
	Index int
	// Name is for messages.
	Name string
}

// clock reads the times of rows, and knows which windows have closed.
type clock struct {
	ctx        *operator.Context
	zone       *calendar.Zone
	windows    operator.WindowClock
	processing bool
	// closed is a time on the wall clock. The windows that end at or before it have closed.
	closed int64

	walls []int64
	rows  []int32
	timed vector.Batch
	keys  state.Keys
}

func newClock(ctx *operator.Context, w Window) clock {
	c := clock{ctx: ctx, windows: operator.NewWindowClock(w.Zone), processing: w.Processing, closed: operator.StartOfTime}
	if w.Zone != nil {
		c.zone = calendar.NewZone(w.Zone)
	}
	if !w.Processing {
		c.closed = c.windows.Closed(ctx.Watermark)
	}
	return c
}

// timeOf returns the window_time of a window with that end.
func (c *clock) timeOf(end int64) int64 {
	if c.zone == nil {
		return end - operator.Millisecond
	}
	return c.zone.ToUTC(end - operator.Millisecond)
}

// read returns the rows of b that have a time, with their keys if there are any and their times on
// the wall clock. It rejects the others.
func (c *clock) read(b *vector.Batch, keys *state.Keys, column TimeColumn) (*vector.Batch, *state.Keys, []int64, error) {
	if slices.Contains(b.Columns[column.Index].Nulls, true) {
		if err := c.rejectNulls(b, column); err != nil {
			return nil, nil, nil, err
		}
		c.timed.Gather(b, c.rows)
		if b = &c.timed; keys != nil {
			c.keys.Gather(keys, c.rows)
			keys = &c.keys
		}
	}
	return b, keys, c.wallTimes(b.Columns[column.Index]), nil
}

// rejectNulls leaves the other rows in c.rows.
func (c *clock) rejectNulls(b *vector.Batch, column TimeColumn) error {
	c.rows = c.rows[:0]
	for row := range b.Len {
		if !b.Columns[column.Index].IsNull(row) {
			c.rows = append(c.rows, int32(row))
			continue
		}
		raw := operator.RowText(b, row)
		if err := c.ctx.Reject(&connector.BadRecord{Field: column.Name, Cause: errNullTime, Raw: raw}); err != nil {
			return err
		}
	}
	return nil
}

func (c *clock) wallTimes(v *vector.Vector) []int64 {
	if v.Layout == vector.Ints && c.zone == nil && !c.processing {
		return v.Ints
	}
	c.walls = vector.Resized(c.walls, v.Len())
	for i := range c.walls {
		t, _ := calendar.At(v, i)
		if c.zone != nil {
			t = c.zone.ToWall(t)
		}
		if c.processing {
			// The window may have closed since the row was stamped, but processing time is never late.
			t = max(t, c.closed)
		}
		c.walls[i] = t
	}
	return c.walls
}

// closer is a keyed operator that emits windows as they close.
type closer interface {
	operator.Keyed
	// close emits the windows that end after clock.closed, and at or before upTo.
	close(upTo int64) error
}

// driven makes a closer follow the watermark.
type driven struct {
	closer
	clock *clock
}

// ticking makes a closer follow the machine's clock, and the end of the input.
type ticking struct {
	driven
	// lag is how long windows stay open past their end.
	lag int64
}

func (c *clock) drive(op closer, lag int64) operator.Keyed {
	if c.processing {
		return ticking{driven{op, c}, lag}
	}
	return driven{op, c}
}

func (d driven) moveTo(watermark int64) error {
	upTo := d.clock.windows.Closed(watermark)
	if upTo <= d.clock.closed {
		return nil
	}
	err := d.close(upTo)
	d.clock.closed = upTo
	return err
}

func (d driven) Advance(watermark int64) (int64, error) {
	return d.clock.windows.Output(watermark), d.moveTo(watermark)
}

func (t ticking) Advance(watermark int64) (int64, error) {
	if watermark != operator.EndOfTime {
		return watermark, nil
	}
	return watermark, t.moveTo(watermark)
}

func (t ticking) Tick(now int64) error { return t.moveTo(now - t.lag - operator.Millisecond) }
