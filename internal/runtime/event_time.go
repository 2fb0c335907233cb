package runtime

import (
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/runnel-sql/runnel/internal/operator"
)

// eventTime is the clock of a Watermark node, which combines the watermarks of its source's splits.
type eventTime struct {
	node  *Node
	index int
	clock clock
	// retired is the greatest watermark of the splits that have ended. The source's mutex guards it.
	retired int64
	// emptySince is when the source was left with no split to read, or zero. The same mutex guards it.
	emptySince time.Time
	// aheadOfClock counts the rows whose time was too far in the future to be believed.
	aheadOfClock atomic.Int64
}

func (s *source) eventTimeOf(node *Node) *eventTime {
	if at := slices.IndexFunc(s.eventTimes, func(t *eventTime) bool { return t.node == node }); at >= 0 {
		return s.eventTimes[at]
	}
	t := &eventTime{node: node, index: len(s.eventTimes), retired: operator.StartOfTime}
	t.clock.time.Store(operator.StartOfTime)
	s.eventTimes = append(s.eventTimes, t)
	return t
}

// noteIdleness is told of every read, so a split is never found idle while its records wait.
func (s *source) noteIdleness(sp *split, caughtUp bool) {
	if len(s.eventTimes) == 0 {
		return
	}
	timeout := s.eventTimes[0].node.Watermark.IdleTimeout
	switch {
	case !caughtUp || timeout == 0 || sp.inFlight() > 0:
		sp.caughtUpSince, sp.idle = time.Time{}, false
	case sp.caughtUpSince.IsZero():
		sp.caughtUpSince = time.Now()
	default:
		sp.idle = time.Since(sp.caughtUpSince) >= timeout
	}
}

func (s *source) publishWatermarks() error {
	for _, t := range s.eventTimes {
		// Another worker may have moved the clock and not yet announced it, which OnEvent cannot wait for.
		if t.clock.ended.Load() || !s.combineSplits(t) && !t.node.Watermark.OnEvent {
			continue
		}
		if err := t.clock.announce(); err != nil {
			return err
		}
		if t.node.Watermark.AlignmentGroup != "" {
			s.e.wakeSources()
		}
	}
	return nil
}

// combineSplits reports whether the clock changed.
func (s *source) combineSplits(t *eventTime) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	splits := newCombination()
	splits.add(t.retired, true)
	if len(s.queued) > 0 {
		splits.add(operator.StartOfTime, false)
	}
	for _, sp := range s.active {
		splits.add(sp.watermarks[t.index], sp.idle)
	}
	idle := !splits.active
	if len(s.active) > 0 || len(s.queued) > 0 {
		t.emptySince = time.Time{}
	} else {
		idle = t.waitedOut()
	}
	moved := t.clock.raise(min(splits.time(), operator.EndOfTime-1))
	return t.clock.idle.Swap(idle) != idle || moved
}

// waitedOut reports whether a source with no splits, such as a folder between files, has become idle.
func (t *eventTime) waitedOut() bool {
	if t.emptySince.IsZero() {
		t.emptySince = time.Now()
	}
	timeout := t.node.Watermark.IdleTimeout
	return timeout > 0 && time.Since(t.emptySince) >= timeout
}

// alignmentLimit returns the watermark past which a split has to wait for slower ones.
func (s *source) alignmentLimit() int64 {
	if len(s.eventTimes) == 0 || s.eventTimes[0].node.Watermark.AlignmentGroup == "" {
		return operator.EndOfTime
	}
	own, slowest := s.eventTimes[0].node.Watermark, operator.EndOfTime
	for _, other := range s.e.sources {
		for _, t := range other.eventTimes {
			if t.node.Watermark.AlignmentGroup == own.AlignmentGroup && !t.clock.idle.Load() && !t.clock.ended.Load() {
				slowest = min(slowest, t.clock.time.Load())
			}
		}
	}
	drift := own.MaxDrift.Microseconds()
	return min(slowest, math.MaxInt64-drift) + drift
}
