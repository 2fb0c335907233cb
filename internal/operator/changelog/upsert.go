package changelog

import (
	"bytes"
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

type toUpserts struct {
	ctx *operator.Context
	key []int

	columns []*vector.Vector
	keys    state.Packed
	// lastAdded has, once a batch has needed it, the last row that adds each key.
	lastAdded map[string]int
	rows      []int32
	out       vector.Batch
}

// NewToUpserts returns an operator that turns retractions into upserts. No two rows of its input's
// table may have the same key, and the changes to a key must come in order.
func NewToUpserts(ctx *operator.Context, key []int) operator.Stateless {
	return &toUpserts{ctx: ctx, key: key}
}

func (t *toUpserts) Process(b *vector.Batch) error {
	if !slices.ContainsFunc(b.Kinds, vector.RowKind.Retracts) {
		return t.ctx.Out.Emit(b)
	}
	t.columns, t.rows, t.lastAdded = t.columns[:0], t.rows[:0], nil
	for _, column := range t.key {
		t.columns = append(t.columns, b.Columns[column])
	}
	t.keys.Pack(t.columns, b.Len)
	for row, kind := range b.Kinds {
		if !kind.Retracts() || !t.isReplaced(b, row) {
			t.rows = append(t.rows, int32(row))
		}
	}
	t.out.Gather(b, t.rows)
	for i, kind := range t.out.Kinds {
		if kind == vector.UpdateBefore {
			t.out.Kinds[i] = vector.Delete
		}
	}
	return t.ctx.Out.Emit(&t.out)
}

// isReplaced reports whether a later row adds the key of a retraction, as the next one mostly does.
func (t *toUpserts) isReplaced(b *vector.Batch, row int) bool {
	if next := row + 1; next < b.Len && !b.Kinds[next].Retracts() && bytes.Equal(t.keys.Row(row), t.keys.Row(next)) {
		return true
	}
	if t.lastAdded == nil {
		t.lastAdded = map[string]int{}
		for later := row + 1; later < b.Len; later++ {
			if !b.Kinds[later].Retracts() {
				t.lastAdded[string(t.keys.Row(later))] = later
			}
		}
	}
	return t.lastAdded[string(t.keys.Row(row))] > row
}

// materialize keeps every row that has a key, since one may be taken back after its successor
// has arrived by another way. The latest is the key's row.
type materialize struct {
	out    rowWriter
	keys   *state.Table
	rows   *state.List
	packed state.Packed
	slots  []state.Slot
	// before has, for each key that the batch touches, its row at the batch's start.
	before  []shownRow
	touched map[state.Slot]bool
	bytes   []byte
}

type shownRow struct {
	key        state.Slot
	start, end int
}

// NewMaterialize returns an operator, keyed by a sink's primary key, that turns any retracting
// changelog into upserts.
func NewMaterialize(ctx *operator.Context, columns []types.Type) operator.Keyed {
	keys := ctx.State.Table("keys", state.Layout{Expires: true})
	return &materialize{
		out: newRowWriter(ctx, columns), keys: keys, rows: keys.List("rows", state.Layout{Blobs: 1}),
		touched: map[state.Slot]bool{},
	}
}

func (m *materialize) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	m.packed.Pack(b.Columns, b.Len)
	m.slots = m.keys.Upsert(keys, m.slots)
	m.before, m.bytes = m.before[:0], m.bytes[:0]
	clear(m.touched)
	for i, key := range m.slots {
		if !m.touched[key] {
			m.touched[key] = true
			start := len(m.bytes)
			m.bytes = append(m.bytes, m.shown(key)...)
			m.before = append(m.before, shownRow{key, start, len(m.bytes)})
		}
		if b.Kind(i).Retracts() {
			m.retract(key, m.packed.Row(i))
		} else {
			m.rows.SetBlob(m.rows.Append(key), 0, m.packed.Row(i))
		}
	}
	for _, before := range m.before {
		m.emitChange(before.key, m.bytes[before.start:before.end])
	}
	return m.out.flush()
}

func (m *materialize) shown(key state.Slot) []byte {
	if last := m.rows.Last(key); last != state.None {
		return m.rows.Blob(last, 0)
	}
	return nil
}

func (m *materialize) retract(key state.Slot, row []byte) {
	for slot := m.rows.First(key); slot != state.None; slot = m.rows.Next(slot) {
		if bytes.Equal(m.rows.Blob(slot, 0), row) {
			m.rows.Delete(slot)
			return
		}
	}
}

func (m *materialize) emitChange(key state.Slot, before []byte) {
	switch after := m.shown(key); {
	case len(after) == 0:
		if len(before) > 0 {
			m.out.add(vector.Delete, before)
		}
		m.keys.Delete(key)
	case len(before) == 0:
		m.out.add(vector.Insert, after)
	case !bytes.Equal(before, after):
		m.out.add(vector.UpdateAfter, after)
	}
}
