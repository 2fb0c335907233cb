package aggregate

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// sequence keeps every value in the order of arrival. A retraction removes the earliest equal value.
type sequence struct {
	values
	// list has the values if they are never retracted.
	list *state.List
	// Otherwise byArrival has them under rising numbers, and byValue has each value followed by its number.
	byArrival, byValue *state.Tree
	packed             []byte
	columns            []*vector.Vector
}

func (f *feed) sequence() *sequence {
	return shared(f, "sequence", func() *sequence {
		s := &sequence{columns: f.newColumns()}
		f.owner.children = append(f.owner.children, func(name string) { s.declare(f.owner, name) })
		return s
	})
}

func (s *sequence) declare(owner *Accumulators, name string) {
	if !owner.spec.Retracts {
		s.list = owner.Table.List(name, state.Layout{Blobs: 1})
		s.Chain = &s.list.Chain
		return
	}
	s.byArrival, s.byValue = owner.Table.Tree(name, state.Layout{Blobs: 1}), owner.Table.Tree(name+"-index", state.Layout{})
	s.Chain = &s.byArrival.Chain
}

func (s *sequence) add(in *rows) {
	for i, slot := range in.slots {
		if s.packed = state.AppendRow(s.packed[:0], in.columns, i); in.signs[i] < 0 {
			s.removePacked(slot)
		} else {
			s.appendPacked(slot)
		}
	}
}

func (s *sequence) appendPacked(slot state.Slot) {
	if s.list != nil {
		s.SetBlob(s.list.Append(slot), 0, s.packed)
		return
	}
	size, number := len(s.packed), int64(0)
	if last := s.Last(slot); last != state.None {
		number = state.OrderedInt(s.Key(last)) + 1
	}
	s.packed = state.AppendOrderedInt(s.packed, number)
	s.byValue.Upsert(slot, s.packed)
	entry, _ := s.byArrival.Upsert(slot, s.packed[size:])
	s.SetBlob(entry, 0, s.packed[:size])
}

func (s *sequence) removePacked(slot state.Slot) {
	entry := s.byValue.Ceiling(slot, s.packed)
	if entry == state.None {
		return
	}
	if number, found := bytes.CutPrefix(s.byValue.Key(entry), s.packed); found {
		s.byArrival.Delete(s.byArrival.Find(slot, number))
		s.byValue.Delete(entry)
	}
}

func (s *sequence) merge(m merger, from accumulator) {
	other := from.(*sequence)
	for i, slot := range m.slots {
		for entry := other.First(slot); entry != state.None; entry = other.Next(entry) {
			s.packed = append(s.packed[:0], other.Blob(entry, 0)...)
			s.appendPacked(m.into[i])
		}
	}
}

// unpack appends the values under a key to the columns.
func (s *sequence) unpack(slot state.Slot, columns []*vector.Vector) {
	for entry := s.First(slot); entry != state.None; entry = s.Next(entry) {
		state.UnpackRow(s.Blob(entry, 0), columns)
	}
}

// each makes a result that has emit append a value for each entry, given that entry's values.
func (s *sequence) each(emit func(columns []*vector.Vector, out *vector.Vector)) result {
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			resetAll(s.columns)
			s.unpack(slot, s.columns)
			emit(s.columns, out)
		}
		return nil
	}
}
