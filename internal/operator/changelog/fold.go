// Package changelog has the operators that turn one sort of changelog into another.
package changelog

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// rowWriter collects packed rows and emits them in batches.
type rowWriter struct {
	ctx   *operator.Context
	batch *vector.Batch
}

func newRowWriter(ctx *operator.Context, columns []types.Type) rowWriter {
	return rowWriter{ctx, vector.NewBatch(columns)}
}

func (w rowWriter) add(kind vector.RowKind, row []byte) {
	state.UnpackRow(row, w.batch.Columns)
	w.batch.EndRow(kind)
}

func (w rowWriter) flushIfFull() error {
	if w.batch.Len < w.ctx.BatchRows {
		return nil
	}
	return w.flush()
}

func (w rowWriter) flush() error {
	defer w.batch.Reset()
	return w.ctx.Out.Emit(w.batch)
}

// fold counts how often each row is in the table.
type fold struct {
	out  rowWriter
	rows *state.Table
}

// NewFold returns an operator, keyed by all columns, that emits the table that its changelog leaves.
func NewFold(ctx *operator.Context, columns []types.Type) operator.Keyed {
	return &fold{newRowWriter(ctx, columns), ctx.State.Table("rows", state.Layout{Words: 1})}
}

func (f *fold) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	for i := range b.Len {
		slot, _ := f.rows.UpsertOne(keys, i)
		// A changelog that starts in the middle takes back rows that it never gave.
		switch count := &f.rows.Words(slot)[0]; {
		case !b.Kind(i).Retracts():
			*count++
		case *count > 1:
			*count--
		default:
			f.rows.Delete(slot)
		}
	}
	return nil
}

func (f *fold) Finish(int, bool) error {
	limit := f.out.ctx.BatchRows
	for slots := f.rows.Scan(state.None, limit, nil); len(slots) > 0; slots = f.rows.Scan(slots[len(slots)-1], limit, slots) {
		for _, slot := range slots {
			for range f.rows.Words(slot)[0] {
				f.out.add(vector.Insert, f.rows.Key(slot))
				if err := f.out.flushIfFull(); err != nil {
					return err
				}
			}
		}
	}
	return f.out.flush()
}
