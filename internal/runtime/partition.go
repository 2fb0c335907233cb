package runtime

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runnel-sql/runnel/internal/memory"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

const spilledBatchRows = 64

// partition is one instance of a stage's operator.
type partition struct {
	stage *stage
	// mu guards the operator, its store, ended, and the lane that follows.
	mu       sync.Mutex
	operator operator.Keyed
	store    *state.Store
	ended    bool

	// watermark is the last that the operator was given, and outputWatermark what it returned.
	watermark, outputWatermark atomic.Int64
	// nextTimer is the store's earliest timer, as of the last tidying.
	nextTimer atomic.Int64
}

// within runs work in the partition, which the caller has locked, and unlocks it.
func (p *partition) within(work func() error) error {
	if err := p.locked(work); err != nil {
		return err
	}
	return p.catchUpIfFree()
}

func (p *partition) locked(work func() error) error {
	defer p.mu.Unlock()
	// After a failure the operator may be half way through a change.
	if err := p.stage.e.ctx.Err(); err != nil || p.ended {
		return err
	}
	return p.stage.e.guard(func() error {
		if p.store != nil {
			p.store.Begin()
		}
		if err := p.catchUp(); err != nil {
			return err
		}
		return work()
	})
}

func (p *partition) catchUpIfFree() error {
	for p.watermark.Load() < p.stage.watermark.Load() && p.mu.TryLock() {
		if err := p.locked(func() error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func (p *partition) catchUp() error {
	watermark := p.stage.watermark.Load()
	if watermark <= p.watermark.Load() {
		return nil
	}
	p.watermark.Store(watermark)
	if timed, ok := p.operator.(operator.Timed); ok {
		var err error
		if watermark, err = timed.Advance(watermark); err != nil {
			return err
		}
	}
	p.outputWatermark.Store(watermark)
	return p.stage.raiseOutput()
}

// process must be called with the partition locked, and unlocks it.
func (p *partition) process(input int, b *vector.Batch, keys *state.Keys) error {
	return p.within(func() error {
		p.stage.rows.Add(int64(b.Len))
		err := p.feed(input, b, keys)
		if errors.Is(err, operator.ErrSatisfied) {
			p.stage.satisfied.Store(true)
			p.stage.e.dropNeedlessSources()
			return nil
		}
		return err
	})
}

// feed passes a batch on whole, unless state is on disk. Each row may then bring in many pages.
func (p *partition) feed(input int, b *vector.Batch, keys *state.Keys) error {
	if p.store == nil || !p.stage.e.Budget.Paging() {
		return p.operator.Process(input, b, keys)
	}
	var rows vector.Batch
	var rowKeys state.Keys
	var end int
	for start := 0; start < b.Len; start = end {
		memory.Trim()
		end = operator.BatchEnd(b.Kinds, min(start+spilledBatchRows, b.Len))
		rows.View(b, start, end)
		rowKeys.View(keys, start, end)
		if err := p.operator.Process(input, &rows, &rowKeys); err != nil {
			return err
		}
	}
	return nil
}

func (p *partition) finish(input int, last bool) error {
	p.mu.Lock()
	return p.within(func() error {
		if timed, ok := p.operator.(operator.Timed); ok && last {
			if _, err := timed.Advance(operator.EndOfTime); err != nil {
				return err
			}
		}
		if finisher, ok := p.operator.(operator.Finisher); ok {
			if err := finisher.Finish(input, last); err != nil {
				return err
			}
		}
		if last {
			p.end()
		}
		return nil
	})
}

func (p *partition) end() {
	p.ended = true
	p.watermark.Store(operator.EndOfTime)
	p.nextTimer.Store(operator.EndOfTime)
	p.store.Close()
}

func (p *partition) tick(now time.Time, tidy bool) error {
	clocked, isClocked := p.operator.(operator.Clocked)
	if !isClocked && !tidy || p.store == nil {
		return nil
	}
	p.mu.Lock()
	return p.within(func() error {
		if tidy {
			p.store.Tidy(now)
			next, _ := p.store.NextTimer()
			p.nextTimer.Store(next)
		}
		if isClocked {
			// The wait for the lock may have been long.
			return clocked.Tick(time.Now().UnixMicro())
		}
		return nil
	})
}
