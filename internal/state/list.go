package state

import (
	"math/bits"

	"github.com/runnel-sql/runnel/vector"
)

// List keeps entries under a key in the order in which they came. Their subkeys count up.
type List struct {
	Chain
	ends []Slot
}

// List declares a list under each key of the table.
func (t *Table) List(name string, layout Layout) *List {
	l := new(List)
	l.attach(t, l, name, layout)
	return l
}

// Append adds an entry at the end.
func (l *List) Append(owner Slot) Slot {
	slot := l.add(owner, 0, cell{0, 8 << 56}, nil)
	entries, stride, link, head := l.entries, l.stride, l.linkWord, l.head(owner)
	first, last := slot, slot
	if head.left() != None {
		first = head.left()
		firstLinks := (*links)(&entries[int(first)*stride+link])
		last = firstLinks.left()
		firstLinks.setLeft(slot)
		(*links)(&entries[int(last)*stride+link]).setRight(slot)
		// Big-endian, so that subkeys sort in the list's order.
		entries[int(slot)*stride+keyWord] = bits.ReverseBytes64(bits.ReverseBytes64(entries[int(last)*stride+keyWord]) + 1)
	}
	entries[int(slot)*stride+link] = linksOf(last, first)
	*head = links(linksOf(first, head.right()+1))
	l.Touch(slot)
	return slot
}

// Warm loads what Append will need under each key, in loops with no branches, so that the cache
// misses of a batch overlap.
func (l *List) Warm(owners []Slot) {
	if l.count == 0 {
		return
	}
	l.ends = vector.Resized(l.ends, len(owners))
	for i, owner := range owners {
		l.ends[i] = l.links(l.First(owner), l.linkWord).left()
	}
	for _, last := range l.ends {
		l.warmth += *l.word(last, keyWord) + *l.word(last, l.linkWord)
	}
}

// Delete removes an entry.
func (l *List) Delete(slot Slot) { l.unchain(slot) }

// DeleteAll removes the entries under a key.
func (l *List) DeleteAll(owner Slot) { l.deleteAll(owner, l.Delete) }

func (l *List) restore(owner Slot, subkey []byte) Slot {
	slot := l.Append(owner)
	*l.cell(slot) = cellOf(subkey)
	return slot
}
