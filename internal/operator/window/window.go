// Package window implements the window table functions, and aggregates over their windows.
//
// Windows are cut on the wall clock: the times of rows and watermarks are moved there first, and
// only window_time is moved back.
package window

import (
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
)

// Kind is a way to cut time into windows.
type Kind uint8

// The kinds of window.
const (
	Tumble Kind = iota
	Hop
	Cumulate
	Session
)

// Window defines windows. Lengths are microseconds.
type Window struct {
	Kind Kind
	// Size is the length of a window, the greatest length of Cumulate, or the gap of Session.
	Size int64
	// Slide is the distance between the ends of windows. For Cumulate it divides Size.
	Slide  int64
	Offset int64
	// Zone is set if times are instants, and nil if they are on the wall clock already.
	Zone *time.Location
	// Processing is true if windows close by the machine's clock, not by the watermark.
	Processing bool
}

// String spells out the definition.
func (w Window) String() string {
	length := func(micros int64) time.Duration { return time.Duration(micros) * time.Microsecond }
	name := [...]string{Tumble: "TUMBLE", Hop: "HOP", Cumulate: "CUMULATE", Session: "SESSION"}[w.Kind]
	text := fmt.Sprintf("%s(size %v, slide %v, offset %v)", name, length(w.Size), length(w.Slide), length(w.Offset))
	if w.Zone != nil {
		text += " in " + w.Zone.String()
	}
	if w.Processing {
		text += " of processing time"
	}
	return text
}

// sliceWidth returns the longest stretch of time that no window starts or ends within.
func (w Window) sliceWidth() int64 {
	a, b := w.Size, w.Slide
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// endAfter returns the first end of a window that is later than t.
func (w Window) endAfter(t int64) int64 {
	return t + w.Slide - calendar.FloorMod(t-w.Offset-w.Size, w.Slide)
}

// lastEnd returns the end of the last window that starts at or before t. Only when hopping
// windows leave gaps may that not be later than t.
func (w Window) lastEnd(t int64) int64 {
	period := w.Slide
	if w.Kind == Cumulate {
		period = w.Size
	}
	return t - calendar.FloorMod(t-w.Offset, period) + w.Size
}

// startOf returns the start of the window with that end.
func (w Window) startOf(end int64) int64 {
	if w.Kind == Cumulate {
		end = w.lastEnd(end - 1)
	}
	return end - w.Size
}
