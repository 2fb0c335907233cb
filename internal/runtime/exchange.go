package runtime

import (
	goruntime "runtime"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// patience is how often a worker looks again before it sleeps for a lock or its turn. The wait is
// mostly shorter than the time that the system takes to wake a thread.
const patience = 400

// exchange is a lane's way into a stage: it divides batches among the partitions.
type exchange struct {
	stage      *stage
	input      int
	lane       *lane
	keyColumns []int

	columns []*vector.Vector
	keys    state.Keys
	// order lists the rows by partition; those of partition p start at starts[p].
	order   []int32
	starts  []int
	cursors []int
	waiting []int

	sorted, piece         vector.Batch
	sortedKeys, pieceKeys state.Keys
}

func newExchange(s *stage, input int, l *lane) *exchange {
	return &exchange{
		stage: s, input: input, lane: l, keyColumns: s.node.Inputs[input].Keys,
		starts: make([]int, len(s.partitions)+1), cursors: make([]int, len(s.partitions)),
	}
}

func (x *exchange) Process(b *vector.Batch) error {
	s := x.stage
	if s.satisfied.Load() {
		return nil
	}
	if s.node.Sink != nil && len(x.keyColumns) == 0 {
		return x.deliverWhole(b, x.lane.route)
	}
	x.columns = x.columns[:0]
	for _, column := range x.keyColumns {
		x.columns = append(x.columns, b.Columns[column])
	}
	x.keys.Pack(x.columns, b.Len)
	if len(s.partitions) == 1 {
		return x.deliverWhole(b, 0)
	}
	if x.countByPartition(); len(x.waiting) == 1 {
		return x.deliverWhole(b, x.waiting[0])
	}
	x.sortByPartition(b)
	return x.deliverPieces()
}

func (x *exchange) countByPartition() {
	counts, partitionOf := x.cursors, &x.stage.partitionOf
	clear(counts)
	for _, group := range x.keys.Groups() {
		counts[partitionOf[group]]++
	}
	x.waiting = x.waiting[:0]
	for p, count := range counts {
		if x.starts[p+1] = x.starts[p] + count; count > 0 {
			x.waiting = append(x.waiting, p)
		}
	}
}

func (x *exchange) sortByPartition(b *vector.Batch) {
	x.order = vector.Resized(x.order, b.Len)
	order, cursors, partitionOf := x.order, x.cursors, &x.stage.partitionOf
	copy(cursors, x.starts)
	for row, group := range x.keys.Groups() {
		cursor := &cursors[partitionOf[group]]
		order[*cursor] = int32(row)
		*cursor++
	}
	x.sorted.Gather(b, order)
	x.sortedKeys.Gather(&x.keys, order)
}

func (x *exchange) deliverWhole(b *vector.Batch, route int) error {
	if err := x.awaitTurn(); err != nil {
		return err
	}
	x.waiting = x.waiting[:0]
	for p := range x.stage.partitions {
		if route == anyRoute || p == route%len(x.stage.partitions) {
			x.waiting = append(x.waiting, p)
		}
	}
	return x.stage.partitions[x.lockNext()].process(x.input, b, &x.keys)
}

func (x *exchange) deliverPieces() error {
	if err := x.awaitTurn(); err != nil {
		return err
	}
	for len(x.waiting) > 0 {
		p := x.lockNext()
		x.piece.View(&x.sorted, x.starts[p], x.starts[p+1])
		x.pieceKeys.View(&x.sortedKeys, x.starts[p], x.starts[p+1])
		if err := x.stage.partitions[p].process(x.input, &x.piece, &x.pieceKeys); err != nil {
			return err
		}
	}
	return nil
}

func (x *exchange) awaitTurn() error {
	if x.lane.worker != nil && x.stage.ordered[x.input] {
		return x.lane.worker.awaitTurn()
	}
	return nil
}

// lockNext locks one of the waiting partitions, a free one if it can, and takes it off the list.
func (x *exchange) lockNext() int {
	at := x.tryLocks()
	if at < 0 {
		at = 0
		x.stage.partitions[x.waiting[0]].mu.Lock()
	}
	p, last := x.waiting[at], len(x.waiting)-1
	x.waiting[at], x.waiting = x.waiting[last], x.waiting[:last]
	return p
}

func (x *exchange) tryLocks() int {
	for range patience {
		for at, p := range x.waiting {
			if x.stage.partitions[p].mu.TryLock() {
				return at
			}
		}
		goruntime.Gosched()
	}
	return -1
}
