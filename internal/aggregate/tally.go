package aggregate

import (
	"bytes"
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// tally keeps the different values, each with the number of its rows, and sorts them only for a result.
type tally struct {
	set     *state.Set
	keys    state.Keys
	entries []state.Slot

	reader           state.KeyReader
	unsorted, sorted []*vector.Vector
	order            []int32
	counts           []int64
}

func (f *feed) tally() *tally {
	return shared(f, "tally", func() *tally {
		t := &tally{unsorted: f.newColumns(), sorted: f.newColumns()}
		f.owner.children = append(f.owner.children, func(name string) { t.set = f.owner.Table.Set(name, state.Layout{Words: 1}) })
		return t
	})
}

func (t *tally) add(in *rows) {
	t.keys.Pack(in.columns, len(in.slots))
	t.entries = t.set.Upsert(in.slots, &t.keys, t.entries)
	for i, entry := range t.entries {
		if count := &t.set.Words(entry)[0]; *count > 0 || in.signs[i] > 0 {
			*count += uint64(in.signs[i])
		}
	}
	deleteUncounted(t.set, t.entries, in.signs)
}

// deleteUncounted deletes the entries whose words retractions have left at zero. It overwrites entries.
func deleteUncounted(set *state.Set, entries []state.Slot, signs []int8) {
	unused := entries[:0]
	for i, entry := range entries {
		if signs[i] < 0 && slices.Max(set.Words(entry)) == 0 {
			unused = append(unused, entry)
		}
	}
	slices.Sort(unused)
	for _, entry := range slices.Compact(unused) {
		set.Delete(entry)
	}
}

func (t *tally) merge(m merger, from accumulator) {
	other := from.(*tally).set
	for i, slot := range m.slots {
		for source := other.First(slot); source != state.None; source = other.Next(source) {
			t.keys.Reset()
			t.keys.Add(other.Key(source), 0)
			entry, _ := t.set.UpsertOne(m.into[i], &t.keys, 0)
			t.set.Words(entry)[0] += other.Words(source)[0]
		}
	}
}

// each makes a result that has emit append a value for each entry, given that entry's values in
// ascending order and their counts, which it may overwrite.
func (t *tally) each(emit func(columns []*vector.Vector, counts []int64, out *vector.Vector) error) result {
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			t.read(slot)
			if err := emit(t.sorted, t.counts, out); err != nil {
				return err
			}
		}
		return nil
	}
}

func (t *tally) read(slot state.Slot) {
	t.entries, t.order, t.counts = t.entries[:0], t.order[:0], t.counts[:0]
	for entry := t.set.First(slot); entry != state.None; entry = t.set.Next(entry) {
		t.entries, t.order = append(t.entries, entry), append(t.order, int32(len(t.order)))
	}
	resetAll(t.unsorted)
	t.reader.Read(&t.set.Records, t.entries, t.unsorted)
	slices.SortFunc(t.order, t.compare)
	for c, column := range t.sorted {
		column.Gather(t.unsorted[c], t.order)
	}
	for _, i := range t.order {
		t.counts = append(t.counts, int64(t.set.Words(t.entries[i])[0]))
	}
}

// compare leaves no ties, so that a result does not depend on the order of the set.
func (t *tally) compare(i, j int32) int {
	first := t.unsorted[0]
	if order := vector.Compare(first, int(i), first, int(j)); order != 0 {
		return order
	}
	return bytes.Compare(t.set.Key(t.entries[i]), t.set.Key(t.entries[j]))
}
