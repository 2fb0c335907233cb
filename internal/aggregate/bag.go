package aggregate

import (
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// values is the arguments of a feed's rows, packed in the one blob of each entry of a chain.
type values struct {
	*state.Chain
	columns []*vector.Vector
}

// end makes the result that is the first or the last value, or NULL.
func (v *values) end(last bool) result {
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			switch {
			case v.Count(slot) == 0:
				out.AppendNull()
			case last:
				state.UnpackValue(v.Blob(v.Last(slot), 0), out)
			default:
				state.UnpackValue(v.Blob(v.First(slot), 0), out)
			}
		}
		return nil
	}
}

// unpack appends the values under a key to the columns.
func (v *values) unpack(slot state.Slot, columns []*vector.Vector) {
	for entry := v.First(slot); entry != state.None; entry = v.Next(entry) {
		state.UnpackRow(v.Blob(entry, 0), columns)
	}
}

// each makes a result that has emit append a value for each entry, given that entry's values.
func (v *values) each(emit func(slot state.Slot, columns []*vector.Vector, out *vector.Vector) error) result {
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			resetAll(v.columns)
			v.unpack(slot, v.columns)
			if err := emit(slot, v.columns, out); err != nil {
				return err
			}
		}
		return nil
	}
}

// bag keeps the different values in ascending order, each with the number of its rows.
type bag struct {
	values
	tree        *state.Tree
	orders      []state.Order
	key, packed []byte
	counts      []int64
}

func (f *feed) bag() *bag {
	return shared(f, "bag", func() *bag {
		b := &bag{values: values{columns: f.newColumns()}}
		for c := range f.types {
			b.orders = append(b.orders, state.Order{Column: c})
		}
		f.owner.children = append(f.owner.children, func(name string) {
			b.tree = f.owner.Table.Tree(name, state.Layout{Words: 1, Blobs: 1})
			b.Chain = &b.tree.Chain
		})
		return b
	})
}

func (b *bag) add(in *rows) {
	for i, slot := range in.slots {
		b.key = state.AppendSortKey(b.key[:0], b.orders, in.columns, i)
		if in.signs[i] < 0 {
			b.retract(b.tree.Find(slot, b.key))
			continue
		}
		entry, added := b.tree.Upsert(slot, b.key)
		if b.Words(entry)[0]++; added {
			b.packed = state.AppendRow(b.packed[:0], in.columns, i)
			b.SetBlob(entry, 0, b.packed)
		}
	}
}

func (b *bag) retract(entry state.Slot) {
	if entry == state.None {
		return
	}
	b.Touch(entry)
	if b.Words(entry)[0]--; b.Words(entry)[0] == 0 {
		b.tree.Delete(entry)
	}
}

func (b *bag) merge(m merger, from accumulator) {
	other := from.(*bag)
	for i, slot := range m.slots {
		for source := other.First(slot); source != state.None; source = other.Next(source) {
			b.key, b.packed = append(b.key[:0], other.Key(source)...), append(b.packed[:0], other.Blob(source, 0)...)
			entry, added := b.tree.Upsert(m.into[i], b.key)
			if b.Words(entry)[0] += other.Words(source)[0]; added {
				b.SetBlob(entry, 0, b.packed)
			}
		}
	}
}

// countsOf returns the number of rows that have each value under a key. It is valid until the next call.
func (b *bag) countsOf(slot state.Slot) []int64 {
	b.counts = b.counts[:0]
	for entry := b.First(slot); entry != state.None; entry = b.Next(entry) {
		b.counts = append(b.counts, int64(b.Words(entry)[0]))
	}
	return b.counts
}
