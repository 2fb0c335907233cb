package over

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// evaluator queues what a walker asks for, so that rows are unpacked a batch at a time.
type evaluator struct {
	spec         *Spec
	stored       sequence
	accumulators *aggregate.Accumulators
	batchRows    int
	// deliver takes rows with their results, and their slots, which only Updating may use.
	deliver func(b *vector.Batch, slots []state.Slot) error
	// err is the first failure. It spares the walker a check at each step.
	err error

	// The changes to frames.
	updates      *rows.Reader
	updateOwners []state.Slot
	updateKinds  []vector.RowKind
	// The rows that get results.
	rows          *rows.Reader
	owners, slots []state.Slot
	// rounds end where a frame changes that a row of the round has read.
	rounds []round
	// aggregated counts the rows that have had their aggregates.
	aggregated int

	// results has a column for each call, and aggregates those of that function.
	results, aggregates []*vector.Vector
	neighbours          []neighbours
	view, out           vector.Batch
}

// round says that the updates before one position come before the rows before another.
type round struct{ updates, rows int }

// neighbours has what LAG or LEAD found for the queued rows.
type neighbours struct {
	rows  *rows.Reader
	found []bool
}

func newEvaluator(spec *Spec, codec *rows.Codec, accumulators *aggregate.Accumulators, batchRows int) *evaluator {
	e := &evaluator{
		spec: spec, batchRows: batchRows, accumulators: accumulators, updates: codec.NewReader(), rows: codec.NewReader(),
		results: vector.NewBatch(spec.results()).Columns, neighbours: make([]neighbours, len(spec.Calls)),
	}
	for c, call := range spec.Calls {
		switch call.Function {
		case Aggregate:
			e.aggregates = append(e.aggregates, e.results[c])
		case Neighbour:
			e.neighbours[c].rows = codec.NewReader()
		}
	}
	return e
}

func (e *evaluator) read(into *rows.Reader, owner, slot state.Slot) {
	into.Add(e.accumulators.Table.Key(owner), e.stored.row(slot))
}

// update adds a row to the frame of its partition, or takes it out.
func (e *evaluator) update(owner, slot state.Slot, kind vector.RowKind) {
	if last := len(e.owners) - 1; last >= e.lastRound().rows && e.owners[last] == owner {
		e.endRound()
	}
	e.read(e.updates, owner, slot)
	e.updateOwners, e.updateKinds = append(e.updateOwners, owner), append(e.updateKinds, kind)
	if e.updates.Len() >= e.batchRows {
		e.aggregate()
	}
}

func (e *evaluator) lastRound() round {
	if len(e.rounds) == 0 {
		return round{rows: e.aggregated}
	}
	return e.rounds[len(e.rounds)-1]
}

func (e *evaluator) endRound() { e.rounds = append(e.rounds, round{e.updates.Len(), len(e.owners)}) }

func (e *evaluator) addNeighbour(c int, owner, slot state.Slot) {
	n := &e.neighbours[c]
	if n.found = append(n.found, slot != state.None); slot != state.None {
		e.read(n.rows, owner, slot)
	}
}

// addRow asks for a row with the aggregates of the frame as it now stands.
func (e *evaluator) addRow(owner, slot state.Slot) {
	e.read(e.rows, owner, slot)
	if e.owners, e.slots = append(e.owners, owner), append(e.slots, slot); len(e.slots) >= e.batchRows {
		e.emit()
	}
}

// aggregate carries out the queued updates, and gives the queued rows their aggregates.
func (e *evaluator) aggregate() {
	e.endRound()
	updates, applied := e.updates.Batch(), 0
	updates.Kinds = e.updateKinds
	for _, r := range e.rounds {
		if r.updates > applied {
			e.view.View(updates, applied, r.updates)
			e.accumulators.Apply(&e.view, e.updateOwners[applied:r.updates])
		}
		if e.err == nil && r.rows > e.aggregated {
			e.err = e.accumulators.Emit(e.owners[e.aggregated:r.rows], e.aggregates)
		}
		applied, e.aggregated = r.updates, r.rows
	}
	e.rounds, e.updateOwners, e.updateKinds = e.rounds[:0], e.updateOwners[:0], e.updateKinds[:0]
}

func (e *evaluator) flush() error {
	if len(e.slots) > 0 {
		e.emit()
	}
	return e.err
}

func (e *evaluator) emit() {
	e.aggregate()
	b := e.rows.Batch()
	for c := range e.neighbours {
		if n := &e.neighbours[c]; n.rows != nil {
			n.resolve(&e.spec.Calls[c], b, e.results[c])
		}
	}
	e.out.Columns, e.out.Len = append(append(e.out.Columns[:0], b.Columns...), e.results...), b.Len
	if e.err == nil {
		e.err = e.deliver(&e.out, e.slots)
	}
	for _, v := range e.results {
		v.Reset()
	}
	e.owners, e.slots, e.aggregated = e.owners[:0], e.slots[:0], 0
}

func (n *neighbours) resolve(call *Call, current *vector.Batch, out *vector.Vector) {
	values, at := n.rows.Batch().Columns[call.Value], 0
	for i, found := range n.found {
		if found {
			out.AppendRow(values, at)
			at++
		} else {
			out.AppendRow(current.Columns[call.Default], i)
		}
	}
	n.found = n.found[:0]
}
