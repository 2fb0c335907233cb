package aggregate

import (
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// values is the arguments of a feed's rows, packed in the one blob of each entry of a chain.
type values struct{ *state.Chain }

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

// bag keeps the different values of one argument in ascending order, each with the number of its rows.
type bag struct {
	values
	tree        *state.Tree
	key, packed []byte
}

func (f *feed) bag() *bag {
	return shared(f, "bag", func() *bag {
		b := new(bag)
		f.owner.children = append(f.owner.children, func(name string) {
			b.tree = f.owner.Table.Tree(name, state.Layout{Words: 1, Blobs: 1})
			b.Chain = &b.tree.Chain
		})
		return b
	})
}

func (b *bag) add(in *rows) {
	for i, slot := range in.slots {
		b.key = state.AppendSortKey(b.key[:0], []state.Order{{}}, in.columns, i)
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
