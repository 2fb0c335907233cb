package state

import (
	"bytes"
	"encoding/binary"
	"math"
)

// Tree keeps entries under a key in the byte order of their subkeys, such as AppendSortKey makes.
// It is a treap whose priorities are hashes of the slots.
type Tree struct {
	Chain
	rootWord, branchWord int
	subkey               []byte
}

// Tree declares a tree under each key of the table.
func (t *Table) Tree(name string, layout Layout) *Tree {
	tree := new(Tree)
	tree.attach(t, tree, name, layout)
	tree.rootWord, tree.branchWord = t.addWords(1), tree.addWords(1)
	return tree
}

// Floor returns the last entry whose subkey is at most the given one, or None.
func (t *Tree) Floor(owner Slot, subkey []byte) Slot {
	// Subkeys are often times, and so come nearly in order.
	if last := t.Last(owner); last == None || bytes.Compare(t.Key(last), subkey) <= 0 {
		return last
	}
	floor := None
	for node := t.root(owner); node != None; {
		if bytes.Compare(t.Key(node), subkey) <= 0 {
			floor, node = node, t.branches(node).right()
		} else {
			node = t.branches(node).left()
		}
	}
	return floor
}

// Ceiling returns the first entry whose subkey is at least the given one, or None.
func (t *Tree) Ceiling(owner Slot, subkey []byte) Slot {
	floor := t.Floor(owner, subkey)
	switch {
	case floor == None:
		return t.First(owner)
	case bytes.Equal(t.Key(floor), subkey):
		return floor
	}
	return t.Next(floor)
}

// Find returns the entry with the subkey, or None.
func (t *Tree) Find(owner Slot, subkey []byte) Slot {
	if floor := t.Floor(owner, subkey); floor != None && bytes.Equal(t.Key(floor), subkey) {
		return floor
	}
	return None
}

// Upsert returns the entry with the subkey, counted as changed, and whether it had to be added.
func (t *Tree) Upsert(owner Slot, subkey []byte) (slot Slot, added bool) {
	floor := t.Floor(owner, subkey)
	if floor != None && bytes.Equal(t.Key(floor), subkey) {
		t.Touch(floor)
		return floor, false
	}
	return t.addAfter(owner, floor, subkey), true
}

// SequenceBytes is the length of the number that Append puts after a prefix. With it, the sort key
// of an integer still fits in a cell.
const SequenceBytes = 6

// Append adds an entry after all that have the prefix. Its subkey is the prefix and a number that
// counts up from zero. No prefix may be the start of another.
func (t *Tree) Append(owner Slot, prefix []byte) Slot {
	floor, sequence := t.LastWith(owner, prefix), uint64(0)
	if floor != None && bytes.HasPrefix(t.Key(floor), prefix) {
		sequence = t.Sequence(floor) + 1
	}
	t.subkey = binary.BigEndian.AppendUint64(t.subkey[:len(prefix)], sequence<<(64-8*SequenceBytes))
	return t.addAfter(owner, floor, t.subkey[:len(prefix)+SequenceBytes])
}

// LastWith returns the last entry that Append made with this prefix or a lesser one, or None.
func (t *Tree) LastWith(owner Slot, prefix []byte) Slot {
	t.subkey = binary.BigEndian.AppendUint64(append(t.subkey[:0], prefix...), math.MaxUint64)
	return t.Floor(owner, t.subkey)
}

// Sequence returns the number in the subkey of an entry that Append made.
func (t *Tree) Sequence(slot Slot) (sequence uint64) {
	key := t.Key(slot)
	for _, digit := range key[len(key)-SequenceBytes:] {
		sequence = sequence<<8 | uint64(digit)
	}
	return sequence
}

func (t *Tree) addAfter(owner, floor Slot, subkey []byte) Slot {
	slot := t.add(owner, 0, cellOf(subkey), subkey)
	t.insertAfter(owner, floor, slot)
	t.setRoot(owner, t.insert(t.root(owner), slot, t.Key(slot)))
	return slot
}

// Delete removes an entry.
func (t *Tree) Delete(slot Slot) {
	owner := t.ownerOf(slot)
	t.setRoot(owner, t.without(t.root(owner), slot, t.Key(slot)))
	t.unchain(slot)
}

// DeleteAll removes the entries under a key.
func (t *Tree) DeleteAll(owner Slot) {
	t.setRoot(owner, None)
	t.deleteAll(owner, t.unchain)
}

func (t *Tree) restore(owner Slot, subkey []byte) Slot {
	slot, _ := t.Upsert(owner, subkey)
	return slot
}

func (t *Tree) root(owner Slot) Slot { return Slot(*t.owner.word(owner, t.rootWord)) }

func (t *Tree) setRoot(owner, root Slot) { *t.owner.word(owner, t.rootWord) = uint64(root) }

func (t *Tree) branches(node Slot) *links { return t.links(node, t.branchWord) }

func outranks(a, b Slot) bool { return cell{low: uint64(a)}.hash() > cell{low: uint64(b)}.hash() }

// insert puts slot in the subtree of node, and returns the subtree's new root.
func (t *Tree) insert(node, slot Slot, subkey []byte) Slot {
	if node == None {
		return slot
	}
	branches := t.branches(node)
	if bytes.Compare(subkey, t.Key(node)) < 0 {
		below := t.insert(branches.left(), slot, subkey)
		if branches.setLeft(below); below != slot || !outranks(slot, node) {
			return node
		}
		branches.setLeft(t.branches(slot).right())
		t.branches(slot).setRight(node)
		return slot
	}
	below := t.insert(branches.right(), slot, subkey)
	if branches.setRight(below); below != slot || !outranks(slot, node) {
		return node
	}
	branches.setRight(t.branches(slot).left())
	t.branches(slot).setLeft(node)
	return slot
}

// without takes slot out of the subtree of node, and returns the subtree's new root.
func (t *Tree) without(node, slot Slot, subkey []byte) Slot {
	branches := t.branches(node)
	switch {
	case node == slot:
		return t.join(branches.left(), branches.right())
	case bytes.Compare(subkey, t.Key(node)) < 0:
		branches.setLeft(t.without(branches.left(), slot, subkey))
	default:
		branches.setRight(t.without(branches.right(), slot, subkey))
	}
	return node
}

func (t *Tree) join(left, right Slot) Slot {
	switch {
	case left == None || right == None:
		return left | right
	case outranks(left, right):
		t.branches(left).setRight(t.join(t.branches(left).right(), right))
		return left
	}
	t.branches(right).setLeft(t.join(left, t.branches(right).left()))
	return right
}
