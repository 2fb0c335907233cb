package state

import (
	"container/heap"
	"encoding/binary"
	"slices"
)

// timers chains the entries of a table that are due at one time. Windows share a few times among
// many keys, so only the distinct times are ordered.
type timers struct {
	// chains has, for each time in the heap, the first entry that is due then.
	chains *Table
	times  timeHeap
	key    Keys

	lastTime  int64
	lastChain Slot
}

func (m *timers) first(chain Slot) Slot { return Slot(m.chains.Words(chain)[0]) }

func (m *timers) setFirst(chain, slot Slot) { m.chains.Words(chain)[0] = uint64(slot) }

func (m *timers) chainAt(time int64, create bool) Slot {
	if m.lastChain != None && m.lastTime == time {
		return m.lastChain
	}
	var key [16]byte
	m.key.Reset()
	m.key.Add(binary.LittleEndian.AppendUint64(key[:0], uint64(time)), 0)
	chain := m.chains.FindOne(&m.key, 0)
	if chain == None && create {
		chain, _ = m.chains.UpsertOne(&m.key, 0)
		m.pushTime(time)
	}
	m.lastTime, m.lastChain = time, chain
	return chain
}

func (m *timers) release() {
	m.chains.releaseAll()
	m.times, m.lastChain = nil, None
}

// Timer returns the time at which an entry is due, if it has one.
func (t *Table) Timer(slot Slot) (time int64, set bool) {
	return int64(*t.word(slot, t.dueWord)), *t.word(slot, t.dueWord+1) != 0
}

// SetTimer sets or moves an entry's timer.
func (t *Table) SetTimer(slot Slot, time int64) {
	if due, set := t.Timer(slot); set && due == time {
		return
	}
	t.ClearTimer(slot)
	m := t.timers
	chain := m.chainAt(time, true)
	*t.word(slot, t.dueWord) = uint64(time)
	m.setFirst(chain, t.linkLast(t.dueWord+1, m.first(chain), slot))
	t.Touch(slot)
}

// SetTimerBy sets an entry's timer, unless it is set for earlier already.
func (t *Table) SetTimerBy(slot Slot, time int64) {
	if due, set := t.Timer(slot); !set || time < due {
		t.SetTimer(slot, time)
	}
}

// ClearTimer removes an entry's timer, if it has one.
func (t *Table) ClearTimer(slot Slot) {
	time, set := t.Timer(slot)
	if !set {
		return
	}
	m := t.timers
	chain := m.chainAt(time, false)
	m.setFirst(chain, t.unlink(t.dueWord+1, m.first(chain), slot))
	*t.word(slot, t.dueWord+1) = 0
	t.Touch(slot)
}

// NextTimer returns the earliest time at which an entry is due.
func (t *Table) NextTimer() (time int64, found bool) {
	m := t.timers
	for len(m.times) > 0 {
		chain := m.chainAt(m.times[0], false)
		if m.first(chain) != None {
			return m.times[0], true
		}
		m.popTime()
	}
	return 0, false
}

// PopDue returns, in the memory of slots and in order of time, up to limit entries that are due at
// or before upTo, and clears their timers.
func (t *Table) PopDue(upTo int64, limit int, slots []Slot) []Slot {
	for slots = slots[:0]; len(slots) < limit; {
		time, found := t.NextTimer()
		if !found || time > upTo {
			break
		}
		slot := t.FirstDueAt(time)
		t.ClearTimer(slot)
		slots = append(slots, slot)
	}
	return slots
}

// FirstDueAt returns the first entry that is due at exactly that time, or None.
func (t *Table) FirstDueAt(time int64) Slot {
	if chain := t.timers.chainAt(time, false); chain != None {
		return t.timers.first(chain)
	}
	return None
}

// NextDueWith returns the next entry that is due at the same time as slot, or None.
func (t *Table) NextDueWith(slot Slot) Slot {
	time, _ := t.Timer(slot)
	if next := t.links(slot, t.dueWord+1).right(); next != t.FirstDueAt(time) {
		return next
	}
	return None
}

// DueAt returns, in the memory of slots, up to limit entries that are due at exactly that time and
// come after the given one. Start after None.
func (t *Table) DueAt(time int64, after Slot, limit int, slots []Slot) []Slot {
	first := t.FirstDueAt(time)
	slot := first
	if after != None {
		slot = t.NextDueWith(after)
	}
	for slots = slots[:0]; slot != None && len(slots) < limit; {
		slots = append(slots, slot)
		if slot = t.links(slot, t.dueWord+1).right(); slot == first {
			break
		}
	}
	return slots
}

// DueTimes returns, in the memory of times and in order, the times up to upTo at which entries are due.
func (t *Table) DueTimes(upTo int64, times []int64) []int64 {
	times = t.timers.times.appendUpTo(times[:0], 0, upTo)
	slices.Sort(times)
	listed := len(times)
	if times = slices.DeleteFunc(times, func(time int64) bool { return t.FirstDueAt(time) == None }); len(times) < listed {
		t.timers.keepOnly(times, listed)
	}
	return times
}

// keepOnly forgets the n earliest times except for those that are kept, so that no later call passes them again.
func (m *timers) keepOnly(kept []int64, n int) {
	for range n {
		m.popTime()
	}
	for _, time := range kept {
		m.pushTime(time)
	}
}

func (m *timers) pushTime(time int64) {
	m.times = append(m.times, time)
	heap.Fix(&m.times, len(m.times)-1)
}

// popTime takes the earliest time off the heap, and deletes its chain if that is empty.
func (m *timers) popTime() {
	if chain := m.chainAt(m.times[0], false); m.first(chain) == None {
		m.chains.Delete(chain)
		m.lastChain = None
	}
	heap.Pop(&m.times)
}

func (h timeHeap) appendUpTo(times []int64, node int, upTo int64) []int64 {
	if node >= len(h) || h[node] > upTo {
		return times
	}
	return h.appendUpTo(h.appendUpTo(append(times, h[node]), 2*node+1, upTo), 2*node+2, upTo)
}

// timeHeap is pushed to by append and heap.Fix, and its Pop returns nothing, so no time is boxed.
type timeHeap []int64

func (h timeHeap) Len() int           { return len(h) }
func (h timeHeap) Less(i, j int) bool { return h[i] < h[j] }
func (h timeHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *timeHeap) Push(time any)     { *h = append(*h, time.(int64)) }
func (h *timeHeap) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }
