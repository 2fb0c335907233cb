package changelog

import (
	"bytes"
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// replacements finds the retractions that the next row with their key makes needless.
type replacements struct {
	key     []int
	columns []*vector.Vector
	keys    state.Packed
}

func (r *replacements) load(b *vector.Batch) {
	r.columns = r.columns[:0]
	for _, column := range r.key {
		r.columns = append(r.columns, b.Columns[column])
	}
	r.keys.Pack(r.columns, b.Len)
}

func (r *replacements) replaces(b *vector.Batch, row int) bool {
	next := row + 1
	return next < b.Len && !b.Kind(next).Retracts() && bytes.Equal(r.keys.Row(row), r.keys.Row(next))
}

type toUpserts struct {
	ctx *operator.Context
	replacements
	rows []int32
	out  vector.Batch
}

// NewToUpserts returns an operator that turns retractions into upserts. No two rows of its input's
// table may have the same key, and the changes to a key must come in order.
func NewToUpserts(ctx *operator.Context, key []int) operator.Stateless {
	return &toUpserts{ctx: ctx, replacements: replacements{key: key}}
}

func (t *toUpserts) Process(b *vector.Batch) error {
	if !slices.ContainsFunc(b.Kinds, vector.RowKind.Retracts) {
		return t.ctx.Out.Emit(b)
	}
	t.load(b)
	t.rows = t.rows[:0]
	for row, kind := range b.Kinds {
		if !kind.Retracts() || !t.replaces(b, row) {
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
