package aggregate

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// Accumulators computes the calls of a Spec for each entry of a table. A new entry stands for no rows.
// Methods that change entries expect them to count as changed already, as after Upsert or Touch.
//
// Calls that see the same rows share a feed, and within it what they keep: SUM(x) and AVG(x) have
// one sum and one count between them.
type Accumulators struct {
	Table *state.Table

	spec      Spec
	layout    state.Layout
	feeds     []*feed
	distincts []*distinct
	results   []result
	// children declare the structures under the table's keys, once it exists.
	children []func(name string)
	// rowsWord counts an entry's rows if they can be retracted.
	rowsWord int

	signs []int8
}

// result appends a call's value for each entry.
type result func(slots []state.Slot, out *vector.Vector) error

// New lays out the calls after the caller's own words and blobs, and has declare make the table.
func New(spec Spec, own state.Layout, declare func(state.Layout) *state.Table) *Accumulators {
	a := &Accumulators{spec: spec, layout: own}
	if spec.Retracts {
		a.rowsWord = a.addWords(1)
	}
	for _, call := range spec.Calls {
		a.results = append(a.results, call.Function.compute(a.feedOf(call), call))
	}
	a.Table = declare(a.layout)
	for i, declareChild := range a.children {
		declareChild(fmt.Sprint("values", i))
	}
	return a
}

// Stored is New for a table of the store that has that name.
func Stored(spec Spec, store *state.Store, name string, own state.Layout) *Accumulators {
	return New(spec, own, func(layout state.Layout) *state.Table { return store.Table(name, layout) })
}

func (a *Accumulators) addWords(n int) int {
	a.layout.Words += n
	return a.layout.Words - n
}

func (a *Accumulators) addBlob() int {
	a.layout.Blobs++
	return a.layout.Blobs - 1
}

// Add adds row i of b to entry slots[i], whatever its kind.
func (a *Accumulators) Add(b *vector.Batch, slots []state.Slot) { a.updateAll(b, slots, 1) }

// Retract takes row i of b back from entry slots[i], whatever its kind. The Spec must allow it.
func (a *Accumulators) Retract(b *vector.Batch, slots []state.Slot) { a.updateAll(b, slots, -1) }

// Apply adds or retracts each row, as its kind says.
func (a *Accumulators) Apply(b *vector.Batch, slots []state.Slot) {
	if len(b.Kinds) == 0 {
		a.Add(b, slots)
		return
	}
	a.signs = vector.Resized(a.signs, b.Len)
	for i, kind := range b.Kinds {
		a.signs[i] = 1
		if kind.Retracts() {
			a.signs[i] = -1
		}
	}
	a.update(b, slots)
}

func (a *Accumulators) updateAll(b *vector.Batch, slots []state.Slot, sign int8) {
	a.signs = repeated(a.signs, sign, b.Len)
	a.update(b, slots)
}

func (a *Accumulators) update(b *vector.Batch, slots []state.Slot) {
	all := rows{slots: slots, signs: a.signs, columns: b.Columns}
	if a.spec.Retracts {
		a.countRows(&all)
	}
	for _, f := range a.feeds {
		if !f.distinct {
			f.add(f.from(&all, f.filter))
		}
	}
	for _, d := range a.distincts {
		d.add(&all)
	}
}

// countRows passes over a retraction from an entry with no rows, whose state must have expired.
func (a *Accumulators) countRows(all *rows) {
	words, stride := a.Table.Flat()
	for i, slot := range all.slots {
		count := &words[int(slot)*stride+a.rowsWord]
		if *count == 0 && all.signs[i] < 0 {
			all.signs[i], all.hasVoid = 0, true
		}
		*count += uint64(all.signs[i])
	}
}

// IsEmpty reports whether an entry has no rows. It is always false if the Spec has no retractions.
func (a *Accumulators) IsEmpty(slot state.Slot) bool {
	return a.spec.Retracts && a.Table.Words(slot)[a.rowsWord] == 0
}

// WithoutEmpty removes from slots the entries for which IsEmpty is true.
func (a *Accumulators) WithoutEmpty(slots []state.Slot) []state.Slot {
	if !a.spec.Retracts {
		return slots
	}
	return slices.DeleteFunc(slots, a.IsEmpty)
}

// Merge adds the rows of entry slots[i] of src, as if they came last, to entry into[i].
// src has the same Spec and own layout. It may be a itself, if no entry is in both lists.
func (a *Accumulators) Merge(into []state.Slot, src *Accumulators, slots []state.Slot) {
	m := merger{to: a, from: src, into: into, slots: slots}
	if a.spec.Retracts {
		m.addWords(a.rowsWord, 1)
	}
	for i, f := range a.feeds {
		if !f.distinct {
			f.merge(m, src.feeds[i])
		}
	}
	for i, d := range a.distincts {
		d.merge(m, src.distincts[i])
	}
}

// Emit appends to column c the value of call c for each entry.
func (a *Accumulators) Emit(slots []state.Slot, columns []*vector.Vector) error {
	for c, emit := range a.results {
		if err := emit(slots, columns[c]); err != nil {
			return fmt.Errorf("%s: %w", a.spec.Calls[c].Function.Name, err)
		}
	}
	return nil
}

// merger is the arguments of Merge.
type merger struct {
	to, from    *Accumulators
	into, slots []state.Slot
}

// addWords adds integers of n words.
func (m merger) addWords(word, n int) {
	to, toStride := m.to.Table.Flat()
	from, fromStride := m.from.Table.Flat()
	for i, slot := range m.slots {
		dst, src := int(m.into[i])*toStride+word, int(slot)*fromStride+word
		if n == 1 {
			to[dst] += from[src]
		} else {
			addLong(to[dst:dst+n], from[src:src+n], 1)
		}
	}
}

func repeated[T any](s []T, value T, n int) []T {
	s = vector.Resized(s, n)
	for filled := copy(s, []T{value}); filled < n; filled *= 2 {
		copy(s[filled:], s[:filled])
	}
	return s
}
