package runtime

import (
	"sync/atomic"

	"github.com/runnel-sql/runnel/internal/operator"
)

// clock is the watermark of a stream. It rises only after the rows before it have been delivered.
type clock struct {
	time atomic.Int64
	// idle is true while the stream should not hold other streams back.
	idle      atomic.Bool
	ended     atomic.Bool
	followers []*stage
}

// raise reports whether the clock moved.
func (c *clock) raise(to int64) bool { return raise(&c.time, to) }

func raise(time *atomic.Int64, to int64) bool {
	for {
		old := time.Load()
		if to <= old {
			return false
		}
		if time.CompareAndSwap(old, to) {
			return true
		}
	}
}

// announce lets the stages that follow the clock catch up.
func (c *clock) announce() error {
	for _, s := range c.followers {
		if err := s.followClocks(); err != nil {
			return err
		}
	}
	return nil
}

// combination merges watermarks: the least of the active ones or, when all are idle, the greatest.
type combination struct {
	least, greatest int64
	active          bool
}

func newCombination() combination {
	return combination{least: operator.EndOfTime, greatest: operator.StartOfTime}
}

func (c *combination) add(time int64, idle bool) {
	c.greatest = max(c.greatest, time)
	if !idle {
		c.least, c.active = min(c.least, time), true
	}
}

func (c *combination) time() int64 {
	if c.active {
		return c.least
	}
	return c.greatest
}

// head is what sources and stages share: their rows feed stages.
type head struct {
	clock clock
	feeds []feed
}

type feed struct {
	stage *stage
	input int
}

// endFeeds tells the stages that the last row has been delivered.
func (h *head) endFeeds() error {
	h.clock.ended.Store(true)
	for _, f := range h.feeds {
		if err := f.stage.endFeed(f.input); err != nil {
			return err
		}
	}
	return nil
}

// needless reports whether no further row could change any output.
func (h *head) needless() bool {
	for _, f := range h.feeds {
		if !f.stage.satisfied.Load() && (f.stage.node.Sink != nil || !f.stage.needless()) {
			return false
		}
	}
	return true
}
