package state

import (
	"bytes"
	"errors"
	"math"
	"unsafe"

	"github.com/runnel-sql/runnel/internal/memory"
	"github.com/runnel-sql/runnel/vector"
)

// Slot is the address of an entry. It holds until the entry is deleted or the operator's call
// returns, so it must not be stored.
type Slot uint32

// None is the slot of no entry.
const None Slot = 0

// Layout is the shape of an entry's value, which starts out as zero words and empty blobs.
type Layout struct {
	Words, Blobs int
	// Timer gives each entry of a Table a timer.
	Timer bool
	// Expires subjects entries to the job's state TTL, counted from their last change. A change to an
	// entry under a key is a change to the key's entry, and what is under a key goes with it.
	Expires bool
}

// An entry is a row of words: a header, a key cell, the layout's words and blob refs, and then
// what its structure adds. The header is:
//
//	| owner, or the next free slot: 32 bits | unused: 16 | key group: 8 | flags: 8 |
const (
	headerWord = 0
	keyWord    = 1
	valueWord  = 3

	live      = 1 << 0
	changed   = 1 << 1 // is in the list of changed slots, which outlasts the entry
	persisted = 1 << 2 // is in a checkpoint, so deleting it takes a tombstone
)

var errTooMany = memory.Failure{Err: errors.New("one partition's state has more than 2 billion entries; raise 'parallelism.default'")}

// Records is the entries of one structure. Slices that its methods return must not be appended to,
// and hold only until the structure next gains an entry or that entry changes.
type Records struct {
	store  *Store
	name   string
	layout Layout
	// owner is the table whose keys these entries are under, or nil.
	owner   *Table
	scratch bool

	entries []uint64
	stride  int
	// end is one past the highest slot ever used.
	end, firstFree Slot
	count          int
	arena          arena
	// dueWord has an entry's due time, and the next word its timer's links, which are zero without one.
	dueWord int

	// watched is true when changes have to be noted: for the next checkpoint, or for the TTL.
	watched      bool
	touchedWord  int
	changedSlots []Slot
	sweptTo      Slot
	// warmth keeps the early loads of Blobs and Warm from being optimised away.
	warmth uint64
}

func (r *Records) init(store *Store, name string, layout Layout, owner *Table, scratch bool) {
	*r = Records{
		store: store, name: name, layout: layout, owner: owner, scratch: scratch,
		stride: valueWord + layout.Words + layout.Blobs, end: 1, arena: arena{pool: store.pool},
	}
	if layout.Expires && store.ttl > 0 {
		r.touchedWord = r.addWords(1)
	}
	r.watched = r.touchedWord != 0 || owner != nil && owner.watched
}

// addWords widens the entries, and returns the position of the first new word.
func (r *Records) addWords(n int) int {
	if r.entries != nil {
		panic("state: declare every structure before the first entry")
	}
	r.stride += n
	return r.stride - n
}

// Len returns the number of entries.
func (r *Records) Len() int { return r.count }

// Expires reports whether a TTL applies to the entries.
func (r *Records) Expires() bool { return r.touchedWord != 0 }

// Words returns the words of an entry. After changing them call Touch, unless Upsert or Append
// gave the slot.
func (r *Records) Words(slot Slot) []uint64 {
	at := int(slot)*r.stride + valueWord
	return r.entries[at : at+r.layout.Words]
}

// Flat returns all words for a tight loop: word w of an entry is words[int(slot)*stride+w].
func (r *Records) Flat() (words []uint64, stride int) {
	return r.entries[min(valueWord, len(r.entries)):], r.stride
}

// Blob returns blob i of an entry.
func (r *Records) Blob(slot Slot, i int) []byte {
	return r.arena.bytes(*r.word(slot, valueWord+r.layout.Words+i))
}

// Blobs returns, in the memory of blobs, blob i of each entry, which is empty for None. It loads the
// start of each in loops with no branches, so that the cache misses of a batch overlap.
func (r *Records) Blobs(slots []Slot, i int, blobs [][]byte) [][]byte {
	blobs = vector.Resized(blobs, len(slots))
	if r.count == 0 {
		clear(blobs)
		return blobs
	}
	entries, stride, warmth := r.entries[valueWord+r.layout.Words+i:], r.stride, uint64(0)
	for _, slot := range slots {
		warmth += entries[int(slot)*stride]
	}
	for at, slot := range slots {
		blobs[at] = r.arena.bytes(entries[int(slot)*stride])
	}
	for _, blob := range blobs {
		if len(blob) > 0 {
			warmth += uint64(blob[0])
		}
	}
	r.warmth = warmth
	return blobs
}

// SetBlob stores a copy of value as blob i of an entry.
func (r *Records) SetBlob(slot Slot, i int, value []byte) {
	blob := r.word(slot, valueWord+r.layout.Words+i)
	if *blob == 0 {
		*blob = r.arena.add(value)
	} else {
		*blob = r.arena.replace(*blob, value)
	}
	r.Touch(slot)
}

// Key returns the key of an entry: for one under a table's key, its subkey.
func (r *Records) Key(slot Slot) []byte {
	c := r.cell(slot)
	if c.isLong() {
		return r.arena.bytes(c.low)
	}
	return c.inline()
}

// Touch notes that an entry has changed.
func (r *Records) Touch(slot Slot) {
	if r.watched {
		r.noteChange(slot)
	}
}

func (r *Records) touchAll(slots []Slot) {
	if r.watched {
		for _, slot := range slots {
			r.noteChange(slot)
		}
	}
}

func (r *Records) noteChange(slot Slot) {
	if header := r.word(slot, headerWord); r.store.tracking && !r.scratch && *header&changed == 0 {
		*header |= changed
		r.changedSlots = append(r.changedSlots, slot)
	}
	if r.touchedWord != 0 {
		*r.word(slot, r.touchedWord) = uint64(r.store.now)
	}
	if r.owner != nil && r.owner.touchedWord != 0 {
		r.owner.noteChange(r.ownerOf(slot))
	}
}

func (r *Records) word(slot Slot, i int) *uint64 { return &r.entries[int(slot)*r.stride+i] }

func (r *Records) cell(slot Slot) *cell {
	return (*cell)(unsafe.Pointer((*[2]uint64)(r.entries[int(slot)*r.stride+keyWord:])))
}

func (r *Records) isLive(slot Slot) bool { return *r.word(slot, headerWord)&live != 0 }

func (r *Records) ownerOf(slot Slot) Slot { return Slot(*r.word(slot, headerWord) >> 32) }

func (r *Records) hasKey(slot Slot, c cell, keys *Keys, i int) bool {
	held := r.cell(slot)
	if held.high != c.high {
		return false
	}
	if c.isLong() {
		return bytes.Equal(r.arena.bytes(held.low), keys.Key(i))
	}
	return held.low == c.low
}

// add makes an entry. key is read only if the cell is long.
func (r *Records) add(owner Slot, group uint8, c cell, key []byte) Slot {
	slot := r.firstFree
	if slot != None {
		r.firstFree = r.ownerOf(slot)
	} else {
		slot = r.end
		if r.end++; int(r.end)*r.stride > len(r.entries) {
			r.grow()
		}
	}
	if c.isLong() {
		c.low = r.arena.add(key)
	}
	entry := r.entries[int(slot)*r.stride:][:valueWord]
	entry[headerWord] = entry[headerWord]&changed | uint64(owner)<<32 | uint64(group)<<8 | live
	entry[keyWord], entry[keyWord+1] = c.low, c.high
	r.count++
	return slot
}

func (r *Records) grow() {
	if r.end > math.MaxInt32 {
		panic(errTooMany)
	}
	r.entries = memory.Grow(r.store.pool, r.entries, max(2*len(r.entries), 8*r.stride))
}

// remove frees an entry that its structure has unlinked.
func (r *Records) remove(slot Slot) {
	entry := r.entries[int(slot)*r.stride:][:r.stride]
	if entry[headerWord]&persisted != 0 {
		r.store.bury(r, slot)
	}
	if r.cell(slot).isLong() {
		r.arena.free(entry[keyWord])
	}
	for _, blob := range entry[valueWord+r.layout.Words:][:r.layout.Blobs] {
		r.arena.free(blob)
	}
	clear(entry[keyWord:])
	entry[headerWord] = entry[headerWord]&changed | uint64(r.firstFree)<<32
	r.firstFree = slot
	r.count--
}

// release frees all memory, without tombstones.
func (r *Records) release() {
	memory.Free(r.store.pool, r.entries)
	r.arena.release()
	r.entries, r.changedSlots = nil, nil
	r.end, r.firstFree, r.count, r.sweptTo = 1, None, 0, None
}

// links packs two slots in a word: the previous and next of a chain, or the children in a tree.
type links uint64

func linksOf(left, right Slot) uint64 { return uint64(left) | uint64(right)<<32 }

func (r *Records) links(slot Slot, i int) *links { return (*links)(r.word(slot, i)) }

func (l *links) halves() *[2]Slot { return (*[2]Slot)(unsafe.Pointer(l)) }

func (l *links) left() Slot  { return l.halves()[0] }
func (l *links) right() Slot { return l.halves()[1] }

// The setters write half a word without reading it, so they need not wait for a cache miss.
func (l *links) setLeft(slot Slot)  { l.halves()[0] = slot }
func (l *links) setRight(slot Slot) { l.halves()[1] = slot }

// linkAfter puts slot in the circular chain that starts at first and runs through word i, after
// previous, or at its start if that is None. It returns the chain's new start.
func (r *Records) linkAfter(i int, first, previous, slot Slot) Slot {
	if first == None {
		*r.word(slot, i) = linksOf(slot, slot)
		return slot
	}
	if previous == None {
		previous, first = r.links(first, i).left(), slot
	}
	next := r.links(previous, i).right()
	*r.word(slot, i) = linksOf(previous, next)
	r.links(previous, i).setRight(slot)
	r.links(next, i).setLeft(slot)
	return first
}

// linkLast puts slot at the end of a chain, and returns the chain's start.
func (r *Records) linkLast(i int, first, slot Slot) Slot {
	if first == None {
		return r.linkAfter(i, None, None, slot)
	}
	last := r.links(first, i).left()
	*r.word(slot, i) = linksOf(last, first)
	r.links(last, i).setRight(slot)
	r.links(first, i).setLeft(slot)
	return first
}

// unlink takes slot out of a chain, and returns the chain's new start.
func (r *Records) unlink(i int, first, slot Slot) Slot {
	previous, next := r.links(slot, i).left(), r.links(slot, i).right()
	if next == slot {
		return None
	}
	r.links(previous, i).setRight(next)
	r.links(next, i).setLeft(previous)
	if first == slot {
		return next
	}
	return first
}
