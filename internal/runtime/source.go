package runtime

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
)

// source hands the splits of a table to its workers.
type source struct {
	head
	e          *Execution
	node       *Node
	reading    connector.Reading
	workers    []*worker
	eventTimes []*eventTime
	// finished is true once every row has been delivered.
	finished bool

	rows, size, sizeRead atomic.Int64

	// mu guards what follows, and the splits' own fields.
	mu    sync.Mutex
	ready sync.Cond
	// known has every split that has been listed or is in the checkpoint.
	known map[string]*split
	// active splits are being read; queued ones wait for a place among them.
	active, queued []*split
	// wakes counts the calls of wake, and served the reads.
	wakes, served int64
	discovering   bool
	abandoned     bool
}

func newSource(e *Execution, node *Node) *source {
	s := &source{e: e, node: node, known: map[string]*split{}, finished: e.From.of(node).Finished}
	s.ready.L = &s.mu
	s.clock.time.Store(operator.StartOfTime)
	return s
}

func (s *source) open() (err error) {
	saved := s.e.From.of(s.node)
	for id, state := range saved.Splits {
		s.known[id] = s.newSplit(id, state)
	}
	scan := s.node.Source.Scan
	scan.Workers, scan.Resumable, scan.Resumed = len(s.workers), s.e.Resumable, saved.Splits != nil
	scan.Wake, scan.Notify = s.wake, s.e.Notify
	if scan.Resumable {
		_, scan.Dir = s.e.Place(s.node)
	}
	if s.reading, err = s.node.Source.Source.Open(s.e.ctx, scan); err != nil {
		s.reading = nil
		return err
	}
	s.discovering = s.discoveryInterval() > 0
	if err := s.discover(); err != nil {
		return err
	}
	if err := s.checkResumedSplits(); err != nil {
		return err
	}
	return s.openEndlessSplits()
}

// openEndlessSplits puts their positions in every checkpoint, even while other sources go first.
func (s *source) openEndlessSplits() error {
	for _, sp := range s.active {
		reader, err := sp.Open(s.e.ctx, sp.position)
		if err != nil {
			return err
		}
		sp.reader = reader
	}
	return nil
}

func (s *source) discoveryInterval() time.Duration {
	if discovering, ok := s.reading.(connector.Discovering); ok {
		return discovering.DiscoveryInterval()
	}
	return 0
}

func (s *source) discover() error {
	listed, err := s.reading.Splits(s.e.ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, found := range listed {
		sp := s.known[found.ID]
		if sp == nil && !s.finished {
			sp = s.newSplit(found.ID, SplitState{})
			s.known[found.ID] = sp
		}
		if sp == nil || sp.Open != nil {
			continue
		}
		sp.Split = found
		s.size.Add(found.Size)
		if found.Endless {
			s.activate(sp)
		} else {
			s.queued = append(s.queued, sp)
		}
	}
	s.ready.Broadcast()
	return nil
}

// checkResumedSplits refuses, before anything is written, input that differs from what was read.
func (s *source) checkResumedSplits() error {
	for id, sp := range s.known {
		if sp.Open == nil && !sp.done && sp.position != nil && s.node.Source.Source.Bounded() {
			return fmt.Errorf("%s was being read when the job stopped, and is gone; put it back, or start over with --fresh", id)
		}
	}
	for _, sp := range s.queued {
		if sp.position == nil {
			continue
		}
		reader, err := sp.Open(s.e.ctx, sp.position)
		if err != nil {
			return err
		}
		if !sp.done && !s.finished {
			sp.reader = reader
		} else if err := reader.Close(); err != nil {
			return err
		}
	}
	return nil
}

// goesFirst reports whether the source can be read to its end while the others wait.
func (s *source) goesFirst() bool {
	return s.node.Source.Source.Bounded() && len(s.eventTimes) == 0 && (s.e.graph.Batch || s.size.Load() > 0)
}

func (s *source) run() error {
	// Restored splits may all be ahead of a clock that has not heard of them, and so wait for alignment.
	if err := s.e.moving(s.publishWatermarks); err != nil {
		return err
	}
	done := make(chan struct{})
	var discovery sync.WaitGroup
	if s.discovering {
		discovery.Go(func() { _ = s.e.guard(func() error { return s.keepDiscovering(done) }) })
	}
	err := s.e.inParallel(len(s.workers), len(s.workers), func(i int) error { return s.workers[i].run() })
	close(done)
	discovery.Wait()
	if err != nil || s.e.ctx.Err() != nil || !s.exhausted() {
		return err
	}
	return s.e.moving(s.end)
}

func (s *source) keepDiscovering(done <-chan struct{}) error {
	ticker := time.NewTicker(s.discoveryInterval())
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return nil
		case <-ticker.C:
			if err := s.discover(); err != nil {
				return err
			}
		}
	}
}

func (s *source) exhausted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.abandoned || !s.discovering && len(s.active) == 0 && len(s.queued) == 0
}

func (s *source) end() error {
	s.finished = true
	for _, t := range s.eventTimes {
		t.clock.ended.Store(true)
	}
	return s.endFeeds()
}

func (s *source) wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wakes++
	s.ready.Broadcast()
}

// dropNeedlessSources ends the sources whose rows nothing wants any more.
func (e *Execution) dropNeedlessSources() {
	for _, s := range e.sources {
		if s.needless() {
			s.mu.Lock()
			s.abandoned = true
			s.mu.Unlock()
			s.wake()
		}
	}
}

func (s *source) close() error {
	var errs []error
	for _, sp := range s.known {
		if sp.reader != nil {
			errs = append(errs, sp.reader.Close())
		}
	}
	if s.reading != nil {
		errs = append(errs, s.reading.Close())
	}
	return errors.Join(errs...)
}
