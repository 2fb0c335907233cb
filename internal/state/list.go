package state

import "math/bits"

// List keeps entries under a key in the order in which they came. Their subkeys count up.
type List struct{ Chain }

// List declares a list under each key of the table.
func (t *Table) List(name string, layout Layout) *List {
	l := new(List)
	l.attach(t, l, name, layout)
	return l
}

// Append adds an entry at the end.
func (l *List) Append(owner Slot) Slot {
	last, sequence := l.Last(owner), uint64(0)
	if last != None {
		sequence = bits.ReverseBytes64(l.cell(last).low) + 1
	}
	// Big-endian, so that subkeys sort in the list's order.
	slot := l.add(owner, 0, cell{bits.ReverseBytes64(sequence), 8 << 56}, nil)
	l.insertAfter(owner, last, slot)
	return slot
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
