package state

// Set finds entries under a key by a subkey, through a hash index. Their order is arbitrary.
type Set struct {
	Chain
	index index
	// unchained is true for a set from GrowingSet.
	unchained bool
}

// Set declares a set under each key of the table.
func (t *Table) Set(name string, layout Layout) *Set {
	s := new(Set)
	s.attach(t, s, name, layout)
	return s
}

// GrowingSet is Set for a table whose entries are never deleted. Adding to it saves a cache miss,
// as its entries are not chained: they can be found, but not listed, counted or deleted.
func (t *Table) GrowingSet(name string, layout Layout) *Set {
	s := &Set{unchained: true}
	s.init(t.store, t.name+"."+name, layout, t, t.scratch)
	t.children = append(t.children, s)
	return s
}

// Upsert returns, in the memory of slots, the slot of each subkey under the owner at the same
// position, adding those that are missing. It counts them all as changed.
func (s *Set) Upsert(owners []Slot, subkeys *Keys, slots []Slot) []Slot {
	slots = s.index.guess(&s.Records, owners, subkeys, slots)
	for _, i := range s.index.unsure {
		slots[i], _ = s.UpsertOne(owners[i], subkeys, int(i))
	}
	s.touchAll(slots)
	return slots
}

// UpsertOne is Upsert for subkey i alone. It reports whether it added the entry.
func (s *Set) UpsertOne(owner Slot, subkeys *Keys, i int) (slot Slot, added bool) {
	s.index.reserve(&s.Records)
	slot, bucket := s.index.probe(&s.Records, owner, subkeys, i)
	if slot != None {
		s.Touch(slot)
		return slot, false
	}
	slot = s.index.insert(&s.Records, owner, subkeys, i, bucket)
	if s.unchained {
		s.Touch(slot)
	} else {
		s.insertLast(owner, slot)
	}
	return slot, true
}

// Find returns, in the memory of slots, the slot of each subkey under its owner, or None.
func (s *Set) Find(owners []Slot, subkeys *Keys, slots []Slot) []Slot {
	return s.index.findAll(&s.Records, owners, subkeys, slots)
}

// FindOne is Find for subkey i alone.
func (s *Set) FindOne(owner Slot, subkeys *Keys, i int) Slot {
	return s.index.find(&s.Records, owner, subkeys, i)
}

// Delete removes an entry.
func (s *Set) Delete(slot Slot) {
	s.index.delete(&s.Records, slot)
	s.unchain(slot)
}

// DeleteAll removes the entries under a key.
func (s *Set) DeleteAll(owner Slot) { s.deleteAll(owner, s.Delete) }

func (s *Set) restore(owner Slot, subkey []byte) Slot {
	slot, _ := s.UpsertOne(owner, s.store.single(subkey, 0), 0)
	return slot
}

func (s *Set) releaseAll() {
	s.index.release(s.store.pool)
	s.release()
}
