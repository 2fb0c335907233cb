package operator

import (
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
)

// WindowClock relates watermarks to the ends of windows, which are on the wall clock.
type WindowClock struct{ zone *calendar.Zone }

// NewWindowClock returns the clock of a zone, or with nil of times that are on the wall clock already.
func NewWindowClock(zone *time.Location) WindowClock {
	if zone == nil {
		return WindowClock{}
	}
	return WindowClock{calendar.NewZone(zone)}
}

// Closed returns the earliest time on the wall clock that is still to come after a watermark.
// The windows that end at or before it have closed.
func (c WindowClock) Closed(watermark int64) int64 {
	next := Shift(watermark, Millisecond)
	if c.zone == nil || next == StartOfTime || next == EndOfTime {
		return next
	}
	return c.zone.EarliestWall(next)
}

// Output returns the watermark of an operator that has emitted the windows that are Closed. It lags
// in an hour that comes twice, where window_time lies in the first.
func (c WindowClock) Output(watermark int64) int64 {
	if closed := c.Closed(watermark); c.zone != nil && closed != StartOfTime && closed != EndOfTime {
		return min(watermark, c.zone.ToUTC(closed)-Millisecond)
	}
	return watermark
}
