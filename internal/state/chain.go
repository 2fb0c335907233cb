package state

// child is a structure whose entries are under the keys of a table.
type child interface {
	Delete(slot Slot)
	DeleteAll(owner Slot)
	chained() *Chain
	// restore adds an entry. The entries of one owner come in the order of their subkeys.
	restore(owner Slot, subkey []byte) Slot
	releaseAll()
}

// Chain is what List, Set and Tree share: under each key of a table, a sequence of entries.
// An owner is the slot of such a key.
type Chain struct {
	Records
	// headWord, in the owner's entry, has the first slot and the number of entries.
	headWord int
	linkWord int
}

func (c *Chain) attach(t *Table, self child, name string, layout Layout) {
	c.init(t.store, t.name+"."+name, layout, t, t.scratch)
	c.headWord, c.linkWord = t.addWords(1), c.addWords(1)
	t.children = append(t.children, self)
}

func (c *Chain) chained() *Chain { return c }

// Owner returns the table's slot that an entry is under.
func (c *Chain) Owner(slot Slot) Slot { return c.ownerOf(slot) }

// Count returns the number of entries under a key.
func (c *Chain) Count(owner Slot) int { return int(c.head(owner).right()) }

// First returns the first entry under a key, or None.
func (c *Chain) First(owner Slot) Slot { return c.head(owner).left() }

// Last returns the last entry under a key, or None.
func (c *Chain) Last(owner Slot) Slot {
	if first := c.First(owner); first != None {
		return c.links(first, c.linkWord).left()
	}
	return None
}

// Next returns the entry that follows slot under its key, or None.
func (c *Chain) Next(slot Slot) Slot {
	if next := c.links(slot, c.linkWord).right(); next != c.First(c.ownerOf(slot)) {
		return next
	}
	return None
}

// Previous returns the entry that precedes slot under its key, or None.
func (c *Chain) Previous(slot Slot) Slot {
	if slot == c.First(c.ownerOf(slot)) {
		return None
	}
	return c.links(slot, c.linkWord).left()
}

func (c *Chain) head(owner Slot) *links { return c.owner.links(owner, c.headWord) }

func (c *Chain) insertAfter(owner, previous, slot Slot) {
	head := c.head(owner)
	*head = links(linksOf(c.linkAfter(c.linkWord, head.left(), previous, slot), head.right()+1))
	c.Touch(slot)
}

func (c *Chain) insertLast(owner, slot Slot) {
	head := c.head(owner)
	*head = links(linksOf(c.linkLast(c.linkWord, head.left(), slot), head.right()+1))
	c.Touch(slot)
}

func (c *Chain) unchain(slot Slot) {
	head := c.head(c.ownerOf(slot))
	*head = links(linksOf(c.unlink(c.linkWord, head.left(), slot), head.right()-1))
	c.remove(slot)
}

func (c *Chain) deleteAll(owner Slot, deleteOne func(Slot)) {
	for slot := c.First(owner); slot != None; slot = c.First(owner) {
		deleteOne(slot)
	}
}

func (c *Chain) releaseAll() { c.release() }
