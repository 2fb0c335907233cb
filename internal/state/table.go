package state

import "iter"

// Table maps keys to entries. Lists, sets and trees can hold more entries under each key.
type Table struct {
	Records
	index    index
	children []child
	timers   *timers
}

// Upsert returns, in the memory of slots, the slot of each key, adding those that are missing.
// It counts them all as changed.
func (t *Table) Upsert(keys *Keys, slots []Slot) []Slot {
	t.index.reserve(&t.Records)
	slots = t.index.guess(&t.Records, nil, keys, slots)
	for _, i := range t.index.unsure {
		slot, bucket := t.index.probe(&t.Records, None, keys, int(i))
		if slot == None {
			slot = t.index.insert(&t.Records, None, keys, int(i), bucket)
		}
		slots[i] = slot
	}
	t.touchAll(slots)
	return slots
}

// UpsertOne is Upsert for key i alone. It reports whether it added the entry.
func (t *Table) UpsertOne(keys *Keys, i int) (slot Slot, added bool) {
	t.index.reserve(&t.Records)
	slot, bucket := t.index.probe(&t.Records, None, keys, i)
	if added = slot == None; added {
		slot = t.index.insert(&t.Records, None, keys, i, bucket)
	}
	t.Touch(slot)
	return slot, added
}

// Find returns, in the memory of slots, the slot of each key, or None.
func (t *Table) Find(keys *Keys, slots []Slot) []Slot {
	return t.index.findAll(&t.Records, nil, keys, slots)
}

// FindOne is Find for key i alone.
func (t *Table) FindOne(keys *Keys, i int) Slot { return t.index.find(&t.Records, None, keys, i) }

// Group returns the key group of an entry.
func (t *Table) Group(slot Slot) uint8 { return uint8(*t.word(slot, headerWord) >> 8) }

// Expires reports whether entries are removed when they have not changed for a time.
func (t *Table) Expires() bool { return t.touchedWord != 0 }

// Delete removes an entry, its timer and everything under its key.
func (t *Table) Delete(slot Slot) {
	for _, c := range t.children {
		c.DeleteAll(slot)
	}
	if t.timers != nil {
		t.ClearTimer(slot)
	}
	t.index.delete(&t.Records, slot)
	t.remove(slot)
}

// Reset makes an entry as it was when it was added, but for its timer and what keep has under its key.
func (t *Table) Reset(slot Slot, keep *Chain) {
	for _, c := range t.children {
		if c.chained() != keep {
			c.DeleteAll(slot)
		}
	}
	clear(t.Words(slot))
	for i := range t.layout.Blobs {
		t.SetBlob(slot, i, nil)
	}
	t.Touch(slot)
}

// All visits every entry. Entries may be deleted meanwhile.
func (t *Table) All() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for slot := None + 1; slot < t.end; slot++ {
			if t.isLive(slot) && !yield(slot) {
				return
			}
		}
	}
}

// Scan returns, in the memory of slots, up to limit entries that come after the given slot. Start
// after None, and go on after the last slot returned. Entries may be deleted meanwhile.
func (t *Table) Scan(after Slot, limit int, slots []Slot) []Slot {
	slots = slots[:0]
	for slot := after + 1; slot < t.end && len(slots) < limit; slot++ {
		if t.isLive(slot) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Clear removes every entry. A small table keeps its memory, as does a scratch table that was well filled.
func (t *Table) Clear() {
	if t.scratch && t.timers == nil && len(t.children) == 0 && 16*t.count >= len(t.index.buckets) {
		clear(t.entries[:min(int(t.end)*t.stride, len(t.entries))])
		clear(t.index.buckets)
		t.arena.release()
		t.end, t.firstFree, t.count = 1, None, 0
		return
	}
	if t.store.tracking && !t.scratch || t.end < cachedBuckets {
		for slot := t.end - 1; slot != None && t.count > 0; slot-- {
			if t.isLive(slot) {
				t.Delete(slot)
			}
		}
		t.end, t.firstFree, t.sweptTo = 1, None, None
		return
	}
	t.releaseAll()
}

func (t *Table) releaseAll() {
	for _, c := range t.children {
		c.releaseAll()
	}
	if t.timers != nil {
		t.timers.release()
	}
	t.index.release(t.store.pool)
	t.release()
}
