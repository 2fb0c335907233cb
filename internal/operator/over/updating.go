package over

import (
	"bytes"
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// updating keeps each row with the results that it was emitted with. Once a batch has changed a
// partition it computes them again, and emits those that differ. Rows that only extend a partition
// cost no more than in the other modes.
type updating struct {
	*partitions
	looksAhead bool
	results    state.Packed
	changes    *rows.Reader
	kinds      []vector.RowKind
	err        error
}

func newUpdating(p *partitions) *updating {
	o := &updating{partitions: p, looksAhead: p.spec.LooksAhead()}
	o.changes = rows.NewCodec(slices.Concat(p.spec.Columns, p.spec.results()), p.spec.Keys).NewReader()
	p.eval.deliver = o.revise
	return o
}

// Process implements operator.Keyed.
func (o *updating) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	o.owners = o.table.Upsert(keys, o.owners)
	packed := o.codec.Pack(b)
	for i, owner := range o.owners {
		sortKey := o.sortKeyOf(b, i)
		if last := o.lastDone(owner); last != nil && (o.looksAhead || bytes.Compare(sortKey, last) <= 0) {
			o.table.Reset(owner, &o.tree.Chain)
		}
		if b.Kind(i).Retracts() {
			o.retract(owner, sortKey, packed.Row(i))
		} else {
			o.add(owner, sortKey, packed.Row(i))
		}
	}
	slices.Sort(o.owners)
	for _, owner := range slices.Compact(o.owners) {
		if o.tree.Count(owner) == 0 {
			o.table.Delete(owner)
			continue
		}
		o.open(owner)
		for slot := o.next(o.current); slot != state.None; slot = o.next(o.current) {
			o.step(slot)
		}
		o.save()
	}
	if err := o.eval.flush(); err != nil {
		return err
	}
	o.emit()
	return o.err
}

// retract finds nothing if the row has outlived the TTL.
func (o *updating) retract(owner state.Slot, sortKey, row []byte) {
	for slot := o.tree.LastWith(owner, sortKey); slot != state.None && bytes.Equal(o.rows.sortKey(slot), sortKey); slot = o.tree.Previous(slot) {
		if bytes.Equal(o.tree.Blob(slot, rowBlob), row) {
			if o.tree.Blob(slot, resultsBlob) != nil {
				o.addChange(slot, vector.Delete)
			}
			o.tree.Delete(slot)
			return
		}
	}
}

// revise emits the rows whose results are new or have changed.
func (o *updating) revise(b *vector.Batch, slots []state.Slot) error {
	o.results.Pack(b.Columns[len(o.spec.Columns):], b.Len)
	for i, slot := range slots {
		kind := vector.Insert
		if emitted := o.tree.Blob(slot, resultsBlob); bytes.Equal(emitted, o.results.Row(i)) {
			continue
		} else if emitted != nil {
			o.addChange(slot, vector.UpdateBefore)
			kind = vector.UpdateAfter
		}
		o.tree.SetBlob(slot, resultsBlob, o.results.Row(i))
		o.addChange(slot, kind)
	}
	return o.err
}

func (o *updating) addChange(slot state.Slot, kind vector.RowKind) {
	o.changes.Add(o.table.Key(o.tree.Owner(slot)), o.tree.Blob(slot, rowBlob), o.tree.Blob(slot, resultsBlob))
	if o.kinds = append(o.kinds, kind); len(o.kinds) >= o.ctx.BatchRows && operator.MayEndBatch(kind) {
		o.emit()
	}
}

func (o *updating) emit() {
	b := o.changes.Batch()
	if b.Kinds, o.kinds = o.kinds, o.kinds[:0]; o.err == nil {
		o.err = o.ctx.Out.Emit(b)
	}
}
