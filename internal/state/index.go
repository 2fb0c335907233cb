package state

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/memory"
	"github.com/runnel-sql/runnel/vector"
)

// cachedBuckets is about the size past which an index and its entries miss the core's own cache.
const cachedBuckets = 1 << 13

// index finds entries by owner and key, with linear probing. A bucket is hash<<32 | slot, or zero.
type index struct {
	buckets []uint64
	// unsure is the result of guess.
	unsure []int32
}

func ownedHash(hash uint32, owner Slot) uint32 { return hash + uint32(owner)*0x9e3779b1 }

// ownerAt treats no owners as the keys of a table, which have none.
func ownerAt(owners []Slot, i int) Slot {
	if i < len(owners) {
		return owners[i]
	}
	return None
}

// probe returns the slot of key i under owner, or None and the bucket where it belongs.
func (x *index) probe(r *Records, owner Slot, keys *Keys, i int) (slot Slot, bucket int) {
	buckets, c := x.buckets, keys.cells[i]
	hash, mask := ownedHash(keys.hashes[i], owner), len(buckets)-1
	for bucket = int(hash) & mask; buckets[bucket] != 0; bucket = (bucket + 1) & mask {
		if uint32(buckets[bucket]>>32) != hash {
			continue
		}
		slot = Slot(buckets[bucket])
		entry := r.entries[int(slot)*r.stride:][:valueWord]
		if Slot(entry[headerWord]>>32) == owner && entry[keyWord+1] == c.high &&
			(entry[keyWord] == c.low && !c.isLong() || r.hasKey(slot, c, keys, i)) {
			return slot, bucket
		}
	}
	return None, bucket
}

// guess finds most keys that are present, in loops with no branches, so that nothing is mispredicted
// and the cache misses of a batch overlap. It tries only a key's first bucket, and lists in unsure
// the keys that were not there.
func (x *index) guess(r *Records, owners []Slot, keys *Keys, slots []Slot) []Slot {
	slots, x.unsure = vector.Resized(slots, keys.Len()), vector.Resized(x.unsure, keys.Len())
	if r.count == 0 {
		for i := range x.unsure {
			x.unsure[i] = int32(i)
		}
		return slots
	}
	buckets, mask := x.buckets, len(x.buckets)-1
	for i, hash := range keys.hashes[:len(slots)] {
		hash = ownedHash(hash, ownerAt(owners, i))
		held := buckets[int(hash)&mask]
		if uint32(held>>32) != hash {
			held = 0
		}
		slots[i] = Slot(held)
	}
	entries, stride, unsure, count := r.entries, r.stride, x.unsure, 0
	for i, c := range keys.cells[:len(slots)] {
		entry := (*[valueWord]uint64)(entries[int(slots[i])*stride:])
		difference := (entry[keyWord] ^ c.low) | (entry[keyWord+1] ^ c.high) | c.high>>63 |
			(entry[headerWord]>>32 ^ uint64(ownerAt(owners, i))) | ^entry[headerWord]&live
		unsure[count] = int32(i)
		count += int((difference | -difference) >> 63)
	}
	if x.unsure = unsure[:count]; len(r.arena.pages) > 0 {
		x.confirmLong(r, owners, keys, slots)
	}
	return slots
}

// confirmLong takes the long keys that were guessed right off the unsure list. It loads all their
// bytes before it compares any.
func (x *index) confirmLong(r *Records, owners []Slot, keys *Keys, slots []Slot) {
	for _, i := range x.unsure {
		if held := r.cell(slots[i]); held.isLong() {
			r.warmth += uint64(r.arena.bytes(held.low)[0])
		}
	}
	x.unsure = slices.DeleteFunc(x.unsure, func(i int32) bool {
		slot, c := slots[i], keys.cells[i]
		return c.isLong() && r.ownerOf(slot) == ownerAt(owners, int(i)) && r.hasKey(slot, c, keys, int(i))
	})
}

func (x *index) findAll(r *Records, owners []Slot, keys *Keys, slots []Slot) []Slot {
	if r.count == 0 {
		slots = vector.Resized(slots, keys.Len())
		clear(slots)
		return slots
	}
	slots = x.guess(r, owners, keys, slots)
	for _, i := range x.unsure {
		slots[i], _ = x.probe(r, ownerAt(owners, int(i)), keys, int(i))
	}
	return slots
}

func (x *index) find(r *Records, owner Slot, keys *Keys, i int) Slot {
	if r.count == 0 {
		return None
	}
	slot, _ := x.probe(r, owner, keys, i)
	return slot
}

// insert adds key i, which probe has not found, at the bucket that it gave.
func (x *index) insert(r *Records, owner Slot, keys *Keys, i, bucket int) Slot {
	slot := r.add(owner, keys.groups[i], keys.cells[i], keys.Key(i))
	x.buckets[bucket] = uint64(ownedHash(keys.hashes[i], owner))<<32 | uint64(slot)
	x.reserve(r)
	return slot
}

// reserve keeps the index at most half full.
func (x *index) reserve(r *Records) {
	if 2*r.count >= len(x.buckets) {
		x.grow(r.store.pool)
	}
}

func (x *index) grow(pool *memory.Pool) {
	old := x.buckets
	x.buckets = memory.Allocate[uint64](pool, max(2*len(old), 16))
	mask := len(x.buckets) - 1
	// Closing the gaps first, without a branch, is faster than skipping them.
	count := 0
	for _, held := range old {
		old[count] = held
		count += int((held | -held) >> 63)
	}
	for _, held := range old[:count] {
		bucket := int(held>>32) & mask
		for x.buckets[bucket] != 0 {
			bucket = (bucket + 1) & mask
		}
		x.buckets[bucket] = held
	}
	memory.Free(pool, old)
}

// delete moves later buckets back into the gap, so that the index needs no tombstones.
func (x *index) delete(r *Records, slot Slot) {
	buckets, mask := x.buckets, len(x.buckets)-1
	gap := int(ownedHash(uint32(r.cell(slot).hash()), r.ownerOf(slot))) & mask
	for Slot(buckets[gap]) != slot {
		gap = (gap + 1) & mask
	}
	for next := (gap + 1) & mask; buckets[next] != 0; next = (next + 1) & mask {
		if home := int(buckets[next]>>32) & mask; (next-home)&mask >= (next-gap)&mask {
			buckets[gap], gap = buckets[next], next
		}
	}
	buckets[gap] = 0
}

func (x *index) release(pool *memory.Pool) {
	memory.Free(pool, x.buckets)
	x.buckets = nil
}
