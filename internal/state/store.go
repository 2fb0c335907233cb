// Package state holds what operators remember between batches.
//
// A Table maps keys to entries, and a List, Set or Tree holds further entries under each key of a
// table. An entry is a few words and byte strings. All of it lies in flat arrays without pointers,
// so the garbage collector never scans it, and package memory can move it to disk. A Store reads
// any entry as a Record, so operators need no code for checkpoints, rescaling, expiry or spilling.
package state

import (
	"math"
	"time"

	"github.com/runnel-sql/runnel/internal/memory"
)

// sparseSlots is the size from which a structure that has mostly emptied is rebuilt.
const sparseSlots = 1 << 12

// Store is the state of one partition of an operator. It is used by one goroutine at a time.
// When memory cannot be had, its structures panic with a memory.Failure.
type Store struct {
	pool   *memory.Pool
	tables []*Table

	// ttl and now are in milliseconds; a ttl of zero keeps state for ever.
	ttl, now int64
	sweptAt  int64

	// tracking starts with the first checkpoint: until then, every entry is new.
	tracking   bool
	tombstones tombstones
	key        Keys
	value      []byte
}

// NewStore returns an empty store. A nil budget is unlimited.
func NewStore(budget *memory.Budget, ttl time.Duration) *Store {
	now := time.Now().UnixMilli()
	return &Store{pool: memory.NewPool(budget), ttl: ttl.Milliseconds(), now: now, sweptAt: now}
}

// Table declares a table. Its name, and those of the structures under it, identify them in checkpoints.
func (s *Store) Table(name string, layout Layout) *Table {
	t := s.newTable(name, layout, false)
	s.tables = append(s.tables, t)
	return t
}

// Scratch declares a table that checkpoints leave out, for work within one call of an operator.
func (s *Store) Scratch(layout Layout) *Table {
	layout.Expires = false
	return s.newTable("scratch", layout, true)
}

func (s *Store) newTable(name string, layout Layout, scratch bool) *Table {
	t := new(Table)
	t.init(s, name, layout, nil, scratch)
	if layout.Timer {
		t.dueWord, t.timers = t.addWords(2), &timers{chains: s.Scratch(Layout{Words: 1})}
	}
	return t
}

// Pool returns the store's memory, for working arrays that grow with the state.
func (s *Store) Pool() *memory.Pool { return s.pool }

// Size returns the bytes that the store holds, in memory or on disk.
func (s *Store) Size() int64 { return s.pool.Size() }

// NextTimer returns the earliest timer of any table.
func (s *Store) NextTimer() (time int64, found bool) {
	time = math.MaxInt64
	for _, t := range s.tables {
		if t.timers == nil {
			continue
		}
		if next, ok := t.NextTimer(); ok {
			time, found = min(time, next), true
		}
	}
	return time, found
}

// Begin is called before each call of the operator. Slices that the store gave out earlier end here.
func (s *Store) Begin() {
	s.pool.Collect()
	if s.ttl > 0 {
		s.now = time.Now().UnixMilli()
	}
}

// Tidy removes expired entries, and gives back the memory of tables that have mostly emptied.
// It is called now and then, between calls of the operator.
func (s *Store) Tidy(now time.Time) {
	s.now = now.UnixMilli()
	// Sweeping everything four times per TTL bounds both the cost and the delay.
	share := min(1, 4*float64(s.now-s.sweptAt)/float64(max(s.ttl, 1)))
	s.sweptAt = s.now
	for _, t := range s.tables {
		t.sweep(share, t.Delete)
		entries, slots := t.count, int(t.end)
		for _, c := range t.children {
			c.chained().sweep(share, c.Delete)
			entries, slots = entries+c.chained().count, slots+int(c.chained().end)
		}
		if slots >= sparseSlots && entries < slots/8 {
			s.rebuild(t)
		}
	}
	s.pool.Collect()
}

func (r *Records) sweep(share float64, expire func(Slot)) {
	if r.touchedWord == 0 || r.count == 0 {
		return
	}
	for range int(math.Ceil(share * float64(r.end))) {
		r.sweptTo = (r.sweptTo + 1) % r.end
		if r.isLive(r.sweptTo) && r.store.now-int64(*r.word(r.sweptTo, r.touchedWord)) > r.store.ttl {
			expire(r.sweptTo)
		}
	}
}

// Close frees the store's memory.
func (s *Store) Close() { s.pool.Close() }

// single returns a batch of one key, valid until the next call.
func (s *Store) single(key []byte, group uint8) *Keys {
	s.key.Reset()
	s.key.Add(key, group)
	return &s.key
}
