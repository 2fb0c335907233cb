package rank

import (
	"bytes"
	"encoding/binary"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The words of a key in topN.
const (
	// firstRowWord is zero between batches. In one, it is one more than the key's first row.
	firstRowWord = iota
	// shownWord counts the rows that have been emitted and not taken back.
	shownWord
	// tallyWord counts the different sort keys of an insert-only input, or the arrivals of another.
	tallyWord
	keyWords
)

// The words of a ranked row.
const (
	// numberWord has the number that the row was emitted with, or zero.
	numberWord = iota
	// sourceWord is zero between batches. In one, it is one more than the row that is yet to be packed.
	sourceWord
	rowWords
)

// The words of a distinct row of a retracting input.
const (
	copiesWord = iota
	arrivalWord
	distinctWords
)

const arrivalBytes = 8

// topN keeps each key's rows in a tree by their sort keys: of an insert-only input only those that
// are still in the running. It applies all of a batch's rows for a key and emits the net change.
type topN struct {
	ranker
	tree *state.Tree
	// distinct, for a retracting input, finds a row among the many that it may tie with. In the tree,
	// its arrival follows its sort key.
	distinct *state.Set
	// tail is the bytes of a subkey that follow the sort key.
	tail int

	// nextRow links the rows of a batch that have one key; -1 ends them.
	nextRow []int32
	subkeys state.Keys
	added   []state.Slot
	packed  []byte
	changes changes
}

func newTopN(spec *Spec, ctx *operator.Context) *topN {
	o := &topN{tail: state.SequenceBytes}
	o.init(spec, ctx, state.Layout{Words: keyWords}, o.publishChanges)
	o.tree = o.table.Tree("rows", state.Layout{Words: rowWords, Blobs: 1})
	if spec.Retracts {
		o.distinct = o.table.Set("distinct", state.Layout{Words: distinctWords})
		o.tail += arrivalBytes
	}
	return o
}

// Process implements operator.Keyed.
func (o *topN) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, err := o.admit(b, keys)
	if err != nil {
		return err
	}
	if o.spec.Retracts {
		o.subkeys.Pack(o.codec.Stored(b), b.Len)
	}
	o.linkRows()
	for i, owner := range o.owners {
		first := &o.table.Words(owner)[firstRowWord]
		if *first == 0 {
			continue
		}
		*first = 0
		if o.spec.Retracts {
			o.update(owner, b, i)
		} else {
			o.insert(owner, b, i)
		}
	}
	return o.out.flush()
}

func (o *topN) linkRows() {
	o.nextRow = vector.Resized(o.nextRow, len(o.owners))
	for i := len(o.owners) - 1; i >= 0; i-- {
		first := &o.table.Words(o.owners[i])[firstRowWord]
		o.nextRow[i], *first = int32(*first)-1, uint64(i)+1
	}
}

// insert ranks a key's rows of an insert-only batch, and packs those that are left at the end.
func (o *topN) insert(owner state.Slot, b *vector.Batch, first int) {
	o.added = o.added[:0]
	cutoff := o.cutoff(owner)
	for i := first; i >= 0; i = int(o.nextRow[i]) {
		sortKey := o.sortKeyOf(b, i)
		if cutoff != state.None {
			if order := bytes.Compare(sortKey, o.sortKeyAt(cutoff)); order > 0 || order == 0 && o.spec.Function == RowNumber {
				continue
			}
		}
		slot := o.tree.Append(owner, sortKey)
		o.tree.Words(slot)[sourceWord], o.added = uint64(i)+1, append(o.added, slot)
		if o.spec.Function == Dense && o.tree.Sequence(slot) == 0 {
			o.table.Words(owner)[tallyWord]++
		}
		o.trim(owner)
		cutoff = o.cutoff(owner)
	}
	if len(o.added) == 0 {
		return
	}
	columns := o.codec.Stored(b)
	for _, slot := range o.added {
		// A row that was trimmed has left zeros, or its slot to a later one.
		if source := &o.tree.Words(slot)[sourceWord]; *source != 0 {
			o.packed, *source = state.AppendRow(o.packed[:0], columns, int(*source)-1), 0
			o.tree.SetBlob(slot, 0, o.packed)
		}
	}
	o.changed(owner, b, first)
}

func (o *topN) sortKeyAt(slot state.Slot) []byte {
	key := o.tree.Key(slot)
	return key[:len(key)-o.tail]
}

// cutoff returns the row past which no other can be ranked, or None while there is room.
func (o *topN) cutoff(owner state.Slot) state.Slot {
	taken := int64(o.tree.Count(owner))
	if o.spec.Function == Dense {
		taken = int64(o.table.Words(owner)[tallyWord])
	}
	if taken < o.spec.Last {
		return state.None
	}
	return o.tree.Last(owner)
}

// trim removes the last row, and those that share its number, if that is out of range.
func (o *topN) trim(owner state.Slot) {
	number, ties := int64(o.tree.Count(owner)), int64(1)
	if number <= o.spec.Last {
		return
	}
	tally := &o.table.Words(owner)[tallyWord]
	if o.spec.Function != RowNumber {
		ties += int64(o.tree.Sequence(o.tree.Last(owner)))
		if number -= ties - 1; o.spec.Function == Dense {
			number = int64(*tally)
		}
	}
	if number <= o.spec.Last {
		return
	}
	*tally -= min(*tally, 1)
	for range ties {
		o.remove(o.tree.Last(owner))
	}
}

// update applies a key's rows of a retracting batch.
func (o *topN) update(owner state.Slot, b *vector.Batch, first int) {
	for i := first; i >= 0; i = int(o.nextRow[i]) {
		if b.Kind(i).Retracts() {
			o.retract(owner, b, i)
			continue
		}
		entry, added := o.distinct.UpsertOne(owner, &o.subkeys, i)
		words := o.distinct.Words(entry)
		if words[copiesWord]++; added {
			tally := &o.table.Words(owner)[tallyWord]
			words[arrivalWord], *tally = *tally, *tally+1
		}
		o.tree.SetBlob(o.tree.Append(owner, o.prefixOf(entry, b, i)), 0, o.subkeys.Key(i))
	}
	if o.changed(owner, b, first); o.tree.Count(owner) == 0 {
		o.table.Delete(owner)
	}
}

func (o *topN) retract(owner state.Slot, b *vector.Batch, i int) {
	entry := o.distinct.FindOne(owner, &o.subkeys, i)
	if entry == state.None {
		return // it has outlived the TTL
	}
	o.remove(o.tree.LastWith(owner, o.prefixOf(entry, b, i)))
	copies := &o.distinct.Words(entry)[copiesWord]
	if *copies--; *copies == 0 {
		o.distinct.Delete(entry)
	} else {
		o.distinct.Touch(entry)
	}
}

// prefixOf returns what the subkeys of all copies of a distinct row start with.
func (o *topN) prefixOf(entry state.Slot, b *vector.Batch, i int) []byte {
	o.sortKey = binary.BigEndian.AppendUint64(o.sortKeyOf(b, i), o.distinct.Words(entry)[arrivalWord])
	return o.sortKey
}

func (o *topN) remove(slot state.Slot) {
	if number := int64(o.tree.Words(slot)[numberWord]); number != 0 {
		o.changes.addRemoved(o.tree.Blob(slot, 0), number)
	}
	o.tree.Delete(slot)
}
