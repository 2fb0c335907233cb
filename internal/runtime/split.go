package runtime

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
)

// maxActiveSplits bounds the open files of a source. Those beyond it hold the watermark back.
const maxActiveSplits = 256

// split is a connector's split and how far it has come. Its source's mutex guards it.
type split struct {
	connector.Split
	// reader is nil before the first read and after the last chunk. position stands in for it then.
	reader   connector.SplitReader
	position []byte
	route    int

	// claimed is true while a worker is in the reader; drained, once that has no more chunks.
	claimed, drained, done bool
	// emptyAt is one more than the source's count of wakes when a read last found nothing.
	emptyAt    int64
	lastServed int64

	// Chunks are numbered as they are cut. Those below turn are complete, as are those in early.
	cut   int64
	turn  atomic.Int64
	early map[int64]bool

	// watermarks has an entry for each of the source's event times.
	watermarks    []int64
	caughtUpSince time.Time
	idle          bool
}

func (s *source) newSplit(id string, saved SplitState) *split {
	sp := &split{Split: connector.Split{ID: id}, position: saved.Position, done: saved.Done}
	for _, t := range s.eventTimes {
		watermark, ok := saved.Watermarks[t.node.ID]
		if !ok {
			watermark = operator.StartOfTime
		}
		sp.watermarks = append(sp.watermarks, watermark)
	}
	return sp
}

func (sp *split) inFlight() int64 { return sp.cut - sp.turn.Load() }

func (sp *split) watermark() int64 {
	if len(sp.watermarks) == 0 {
		return operator.StartOfTime
	}
	return sp.watermarks[0]
}

// activate gives the split the route that the fewest active ones have.
func (s *source) activate(sp *split) {
	users := make([]int, s.e.Parallelism)
	for _, other := range s.active {
		users[other.route]++
	}
	sp.route, sp.done = slices.Index(users, slices.Min(users)), false
	s.active = append(s.active, sp)
}

// claim waits for a split that can be read, and returns nil when the worker should end.
func (s *source) claim() (sp *split, wakes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.abandoned && !s.e.stopping.Load() && s.e.ctx.Err() == nil {
		if sp := s.choose(); sp != nil {
			s.served++
			sp.claimed, sp.lastServed = true, s.served
			return sp, s.wakes
		}
		if !s.discovering && len(s.queued) == 0 && !slices.ContainsFunc(s.active, func(sp *split) bool { return !sp.drained }) {
			break
		}
		s.ready.Wait()
	}
	return nil, 0
}

// choose prefers a split that no other worker is in, and then the one that is furthest behind.
func (s *source) choose() *split {
	var best *split
	limit := s.alignmentLimit()
	for _, sp := range s.active {
		if sp.claimed || sp.drained || sp.emptyAt > s.wakes || sp.watermark() > limit && len(s.queued) == 0 {
			continue
		}
		if best == nil || cmp.Or(
			cmp.Compare(sp.inFlight(), best.inFlight()),
			cmp.Compare(sp.watermark(), best.watermark()),
			cmp.Compare(sp.lastServed, best.lastServed)) < 0 {
			best = sp
		}
	}
	// The watermark cannot move until every split has begun.
	wantsMore := best == nil || best.inFlight() > 0 || best.watermark() > operator.StartOfTime || best.Endless
	if wantsMore && len(s.queued) > 0 && len(s.active) < s.mostActive() {
		best, s.queued = s.queued[0], s.queued[1:]
		s.activate(best)
	}
	return best
}

// mostActive has the files of a changelog read one after another, since each takes back rows of those before it.
func (s *source) mostActive() int {
	if s.node.Changes == connector.Retract && !slices.ContainsFunc(s.active, func(sp *split) bool { return sp.Endless }) {
		return 1
	}
	return maxActiveSplits
}

// complete notes that every row of a chunk has been delivered.
func (sp *split) complete(number int64) {
	if number != sp.turn.Load() {
		if sp.early == nil {
			sp.early = map[int64]bool{}
		}
		sp.early[number] = true
		return
	}
	for number++; sp.early[number]; number++ {
		delete(sp.early, number)
	}
	sp.turn.Store(number)
}

// retire closes a split whose last chunk is complete.
func (s *source) retire(sp *split) error {
	if !sp.drained || sp.done || sp.inFlight() > 0 {
		return nil
	}
	s.active = slices.DeleteFunc(s.active, func(other *split) bool { return other == sp })
	for i, t := range s.eventTimes {
		t.retired = max(t.retired, sp.watermarks[i])
	}
	reader := sp.reader
	sp.position = sp.currentPosition(s.e.Resumable)
	sp.done, sp.reader = true, nil
	return reader.Close()
}

func (sp *split) currentPosition(resumable bool) []byte {
	if sp.reader != nil && resumable {
		return sp.reader.Position()
	}
	return sp.position
}
