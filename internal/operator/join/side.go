package join

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// storage is how a side holds the rows of a key.
type storage uint8

const (
	// listed rows are blobs in a List.
	listed storage = iota
	// counted rows are the subkeys of a Set, with their number of copies in the last word.
	counted
	// timed rows are blobs in a Tree, under their time.
	timed
)

// matchesWord, in the entries of a side that tracks matches, counts the rows that match the entry.
const matchesWord = 0

var sideNames = [2]string{"left", "right"}

// side is the stored rows of one input.
type side struct {
	Input
	table *state.Table
	// rows is the chain of whichever of list, set and tree is in use.
	rows *state.Chain
	list *state.List
	set  *state.Set
	tree *state.Tree
	// stored are the columns that are packed: those of the condition first, and no keys.
	stored []int

	picked   []*vector.Vector
	packed   state.Packed
	subkeys  state.Keys
	bytes    [][]byte
	loaded   vector.Batch
	unpacked []*vector.Vector
}

func newSide(spec *Spec, input int, table *state.Table) *side {
	s := &side{Input: spec.Inputs[input], table: table}
	needed := spec.Keep
	if spec.Condition != nil {
		needed = slices.Concat(spec.Condition.Columns, needed)
	}
	for _, column := range needed {
		if from, c := spec.locate(column); from == input && !slices.Contains(s.Keys, c) && !slices.Contains(s.stored, c) {
			s.stored = append(s.stored, c)
		}
	}
	s.loaded.Columns = make([]*vector.Vector, len(s.Columns))
	for _, c := range slices.Concat(s.Keys, s.stored) {
		s.loaded.Columns[c] = vector.New(s.Columns[c])
		s.unpacked = append(s.unpacked, s.loaded.Columns[c])
	}
	return s
}

// declare gives the side its structure, with the words of layout.
func (s *side) declare(input int, how storage, layout state.Layout) {
	switch how {
	case listed:
		layout.Blobs = 1
		s.list = s.table.List(sideNames[input], layout)
		s.rows = &s.list.Chain
	case counted:
		layout.Words++
		s.set = s.table.Set(sideNames[input], layout)
		s.rows = &s.set.Chain
	case timed:
		layout.Blobs = 1
		s.tree = s.table.Tree(sideNames[input], layout)
		s.rows = &s.tree.Chain
	}
}

// pack prepares the rows of b for add and remove.
func (s *side) pack(b *vector.Batch) {
	s.picked = s.picked[:0]
	for _, c := range s.stored {
		s.picked = append(s.picked, b.Columns[c])
	}
	if s.set != nil {
		s.subkeys.Pack(s.picked, b.Len)
	} else {
		s.packed.Pack(s.picked, b.Len)
	}
}

// add stores row i of the packed batch b.
func (s *side) add(owner state.Slot, b *vector.Batch, i int) (slot state.Slot) {
	switch {
	case s.list != nil:
		slot = s.list.Append(owner)
	case s.set != nil:
		slot, _ = s.set.UpsertOne(owner, &s.subkeys, i)
		*s.copiesOf(slot)++
		return slot
	default:
		var time [16]byte
		slot = s.tree.Append(owner, state.AppendOrderedInt(time[:0], s.times(b)[i]))
	}
	s.rows.SetBlob(slot, 0, s.packed.Row(i))
	return slot
}

// remove takes away a copy of row i of the packed batch, and reports whether it was the last.
// The row is missing if it has outlived the TTL.
func (s *side) remove(owner state.Slot, i int) (last bool) {
	slot := s.set.FindOne(owner, &s.subkeys, i)
	if slot == state.None {
		return false
	}
	copies := s.copiesOf(slot)
	if *copies--; *copies > 0 {
		s.set.Touch(slot)
		return false
	}
	s.set.Delete(slot)
	return true
}

func (s *side) delete(slot state.Slot) {
	switch {
	case s.list != nil:
		s.list.Delete(slot)
	case s.set != nil:
		s.set.Delete(slot)
	default:
		s.tree.Delete(slot)
	}
}

func (s *side) copiesOf(slot state.Slot) *uint64 {
	words := s.set.Words(slot)
	return &words[len(words)-1]
}

func (s *side) copies(slot state.Slot) uint64 {
	if s.set == nil {
		return 1
	}
	return *s.copiesOf(slot)
}

func (s *side) times(b *vector.Batch) []int64 { return b.Columns[s.Time].Ints }

func (s *side) timeOf(slot state.Slot) int64 { return state.OrderedInt(s.tree.Key(slot)) }

// fetch returns the packed rows at the slots, and an empty one for None.
func (s *side) fetch(slots []state.Slot) [][]byte {
	if s.set == nil {
		s.bytes = s.rows.Blobs(slots, 0, s.bytes)
		return s.bytes
	}
	s.bytes = vector.Resized(s.bytes, len(slots))
	for i, slot := range slots {
		s.bytes[i] = nil
		if slot != state.None {
			s.bytes[i] = s.set.Key(slot)
		}
	}
	return s.bytes
}

// load returns stored rows in the shape of the input. Columns that nothing needs are nil.
func (s *side) load(slots []state.Slot) *vector.Batch {
	for _, v := range s.unpacked {
		v.Reset()
	}
	s.bytes = vector.Resized(s.bytes, len(slots))
	for i, slot := range slots {
		s.bytes[i] = s.table.Key(s.rows.Owner(slot))
	}
	state.Unpack(s.bytes, s.unpacked[:len(s.Keys)])
	state.Unpack(s.fetch(slots), s.unpacked[len(s.Keys):])
	s.loaded.Len = len(slots)
	return &s.loaded
}
