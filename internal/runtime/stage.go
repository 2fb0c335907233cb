package runtime

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
)

// maxPartitions keeps the pieces of a batch from getting too small.
const maxPartitions = 32

// stage runs a keyed node or a sink, as partitions that any worker may enter.
type stage struct {
	head
	e           *Execution
	node        *Node
	partitions  []*partition
	partitionOf [256]uint8
	// ordered says, for each input, whether the chunks of a split must enter in their order.
	ordered []bool
	writing connector.Writing

	inputClocks []*clock
	// watermark is the inputs' combined watermark, which each partition catches up with.
	watermark atomic.Int64
	satisfied atomic.Bool
	rows      atomic.Int64

	// ending guards openFeeds, which counts them by input, and orders the calls of Finish.
	ending    sync.Mutex
	openFeeds []int
	finished  bool
}

func newStage(e *Execution, node *Node) *stage {
	saved := e.From.of(node)
	s := &stage{e: e, node: node, openFeeds: make([]int, len(node.Inputs)), finished: saved.Finished}
	s.watermark.Store(saved.Watermark)
	s.clock.time.Store(saved.Output)
	for _, input := range node.Inputs {
		s.ordered = append(s.ordered, node.Ordered || input.From.Changes != connector.InsertOnly)
	}
	s.partitions = make([]*partition, s.partitionCount())
	for i := range s.partitions {
		p := &partition{stage: s}
		p.watermark.Store(saved.Watermark)
		p.outputWatermark.Store(saved.Output)
		p.nextTimer.Store(operator.EndOfTime)
		p.ended = s.finished
		if p.ended {
			p.watermark.Store(operator.EndOfTime)
		}
		s.partitions[i] = p
	}
	for group := range state.KeyGroups {
		s.partitionOf[group] = uint8(group * len(s.partitions) / state.KeyGroups)
	}
	return s
}

func (s *stage) partitionCount() int {
	workers := s.e.Parallelism
	switch {
	case s.node.Sink != nil && s.node.Sink.Writers > 0:
		return min(workers, s.node.Sink.Writers, maxPartitions)
	case s.node.Sink != nil:
		return min(workers, maxPartitions)
	case workers == 1 || len(s.node.Inputs[0].Keys) == 0:
		return 1
	}
	// With more partitions than workers, one is nearly always free.
	return min(2*workers, maxPartitions)
}

func (s *stage) addFeed(input int, c *clock) {
	s.openFeeds[input]++
	if slices.Contains(s.inputClocks, c) {
		return
	}
	// A sink looks at its clocks only at a barrier.
	if s.inputClocks = append(s.inputClocks, c); s.node.Sink == nil {
		c.followers = append(c.followers, s)
	}
}

// combineInputs leaves out the inputs that have ended.
func (s *stage) combineInputs() combination {
	inputs := newCombination()
	for _, c := range s.inputClocks {
		if !c.ended.Load() {
			inputs.add(c.time.Load(), c.idle.Load())
		}
	}
	return inputs
}

func (s *stage) makeOperators() error {
	if s.node.Sink != nil {
		return nil
	}
	for i, p := range s.partitions {
		l := &lane{route: i}
		if len(s.partitions) > 1 && s.node.Changes == connector.InsertOnly {
			l.route = anyRoute
		}
		out, err := s.e.outputOf(s.node, l, &s.clock)
		if err != nil {
			return err
		}
		ctx := s.e.contextOf(s.node, out)
		p.store = state.NewStore(s.e.Budget, s.e.StateTTL)
		ctx.State = p.store
		if p.operator, err = s.node.Keyed(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) open() error {
	if s.node.Sink != nil {
		return s.openSink()
	}
	for _, p := range s.partitions {
		if s.e.From != nil {
			p.store.Restored()
		}
	}
	return nil
}

// followClocks passes a new watermark to the partitions that are free. A busy one catches up when
// its holder leaves it, so no worker waits for a watermark's sake.
func (s *stage) followClocks() error {
	if s.node.Sink != nil {
		return nil
	}
	inputs := s.combineInputs()
	if raise(&s.watermark, inputs.time()) {
		for _, p := range s.partitions {
			if err := p.catchUpIfFree(); err != nil {
				return err
			}
		}
	}
	if s.clock.idle.Swap(!inputs.active) == inputs.active {
		return s.clock.announce()
	}
	return nil
}

// raiseOutput moves the stage's own clock to that of its slowest partition.
func (s *stage) raiseOutput() error {
	least := operator.EndOfTime
	for _, p := range s.partitions {
		least = min(least, p.outputWatermark.Load())
	}
	if s.clock.raise(least) {
		return s.clock.announce()
	}
	return nil
}

func (s *stage) endFeed(input int) error {
	s.ending.Lock()
	defer s.ending.Unlock()
	s.openFeeds[input]--
	last := slices.Max(s.openFeeds) == 0
	if s.openFeeds[input] == 0 && !s.finished && s.node.Sink == nil {
		finish := func(i int) error { return s.partitions[i].finish(input, last) }
		if err := s.e.inParallel(len(s.partitions), s.e.Parallelism, finish); err != nil {
			return err
		}
	}
	if !last {
		return s.followClocks()
	}
	s.finished = s.node.Sink == nil
	return s.endFeeds()
}

func (s *stage) close() error {
	for _, p := range s.partitions {
		if p.store != nil {
			p.store.Close()
		}
	}
	if s.writing != nil {
		return s.writing.Close()
	}
	return nil
}
