// Package operatortest runs a keyed operator as the runtime would, for tests. A Rig takes batches
// and restarts when told to; a Driver takes rows of numbers and restarts at random.
package operatortest

import (
	"slices"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// Rig is the partitions of an operator with one input. Any error fails the test.
type Rig struct {
	// Emitted, Late and Rejected have rows as operator.RowText shows them.
	Emitted, Late, Rejected []string

	t         *testing.T
	create    func(ctx *operator.Context) operator.Keyed
	keys      []int
	batchRows int
	watermark int64
	instances []operator.Keyed
	stores    []*state.Store
	saved     checkpoint
}

// New returns a rig with one partition, whose rows are divided by the key columns.
func New(t *testing.T, batchRows int, keys []int, create func(ctx *operator.Context) operator.Keyed) *Rig {
	r := &Rig{t: t, create: create, keys: keys, batchRows: batchRows, watermark: operator.StartOfTime, saved: checkpoint{}}
	r.Restart(1)
	t.Cleanup(r.closeStores)
	return r
}

func (r *Rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *Rig) closeStores() {
	for _, store := range r.stores {
		store.Close()
	}
}

// Emit notes the operator's output.
func (r *Rig) Emit(b *vector.Batch) error {
	if b.Len > operator.BatchEnd(b.Kinds, r.batchRows) {
		r.t.Errorf("a batch has %d rows, and the limit is %d", b.Len, r.batchRows)
	}
	for row := range b.Len {
		r.Emitted = append(r.Emitted, string(operator.RowText(b, row)))
	}
	return nil
}

// Checkpoint saves the changes to the state, and returns the number of records that it now has.
func (r *Rig) Checkpoint() int {
	r.check(r.saved.update(r.stores...))
	return len(r.saved)
}

// Restart takes a checkpoint, and restores it into that many new partitions.
func (r *Rig) Restart(partitions int) {
	r.Checkpoint()
	r.closeStores()
	if len(r.keys) == 0 {
		partitions = 1
	}
	r.stores, r.instances = nil, nil
	for range partitions {
		ctx := r.newContext()
		r.stores, r.instances = append(r.stores, ctx.State), append(r.instances, r.create(ctx))
	}
	r.check(r.saved.restore(r.stores...))
}

func (r *Rig) newContext() *operator.Context {
	return &operator.Context{
		Out: r, BatchRows: r.batchRows, State: state.NewStore(nil, 0), Watermark: r.watermark,
		Reject: func(record *connector.BadRecord) error {
			r.Rejected = append(r.Rejected, string(record.Raw))
			return nil
		},
		Late: func(b *vector.Batch, rows []int32) error {
			for _, row := range rows {
				r.Late = append(r.Late, string(operator.RowText(b, int(row))))
			}
			return nil
		},
	}
}

// Process hands each partition its rows.
func (r *Rig) Process(b *vector.Batch) {
	columns := make([]*vector.Vector, len(r.keys))
	for i, c := range r.keys {
		columns[i] = b.Columns[c]
	}
	var all state.Keys
	all.Pack(columns, b.Len)
	shares := make([][]int32, len(r.stores))
	for row, group := range all.Groups() {
		p := partitionOf(group, len(shares))
		shares[p] = append(shares[p], int32(row))
	}
	for p, share := range shares {
		for rows := range slices.Chunk(share, r.batchRows) {
			var piece vector.Batch
			var keys state.Keys
			piece.Gather(b, rows)
			keys.Gather(&all, rows)
			r.stores[p].Begin()
			r.check(r.instances[p].Process(0, &piece, &keys))
		}
	}
}

// Advance moves the watermark, and returns that of the output.
func (r *Rig) Advance(watermark int64) int64 {
	r.watermark = watermark
	each(r, func(op operator.Timed) error {
		held, err := op.Advance(r.watermark)
		watermark = min(watermark, held)
		return err
	})
	return watermark
}

// Tick moves processing time.
func (r *Rig) Tick(now int64) { each(r, func(op operator.Clocked) error { return op.Tick(now) }) }

// Finish ends the input.
func (r *Rig) Finish() {
	r.Advance(operator.EndOfTime)
	each(r, func(op operator.Finisher) error { return op.Finish(0, true) })
}

// each calls the instances, if they have the optional interface I.
func each[I any](r *Rig, call func(I) error) {
	for p, instance := range r.instances {
		if op, ok := instance.(I); ok {
			r.stores[p].Begin()
			r.check(call(op))
		}
	}
}
