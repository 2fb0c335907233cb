package join

import (
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// probe emits all that follows from the rows of b meeting the other input's, in the order of b.
func (h *half) probe(b *vector.Batch) error {
	h.out.probing, h.settled, h.late = b, 0, h.late[:0]
	if !h.plain() {
		h.matches = vector.Resized(h.matches, b.Len)
		clear(h.matches)
	}
	if h.join.spec.Interval != nil {
		h.walkIntervals(b)
	} else {
		h.walkKeys()
	}
	h.match()
	if !h.plain() {
		h.settle(int32(b.Len))
	}
	if h.out.flush(); h.out.err != nil || len(h.late) == 0 {
		return h.out.err
	}
	return h.join.ctx.Late(b, h.late)
}

// plain reports whether the result is just the matching pairs, once each.
func (h *half) plain() bool {
	return !h.tracks && !h.other.tracks && h.other.list != nil
}

func (h *half) walkKeys() {
	stored, limit := h.other.rows, h.join.ctx.BatchRows
	if stored.Len() == 0 {
		return
	}
	for i, owner := range h.owners {
		if owner == state.None {
			continue
		}
		// The count spares a key with one row a visit to it.
		slot := stored.First(owner)
		for remaining := stored.Count(owner); remaining > 0; remaining-- {
			if h.candidates.add(int32(i), slot); len(h.candidates.rows) >= limit && !h.match() {
				return
			}
			if remaining > 1 {
				slot = stored.Next(slot)
			}
		}
	}
}

func (h *half) walkIntervals(b *vector.Batch) {
	stored, limit := h.other.tree, h.join.ctx.BatchRows
	var key [8]byte
	for i, owner := range h.owners {
		if owner == state.None {
			continue
		}
		earliest, latest := h.reach(h.times(b)[i])
		slot := stored.Ceiling(owner, state.AppendOrderedInt(key[:0], earliest))
		for ; slot != state.None && h.other.timeOf(slot) <= latest; slot = stored.Next(slot) {
			if h.candidates.add(int32(i), slot); len(h.candidates.rows) >= limit && !h.match() {
				return
			}
		}
	}
}

// match uses up the candidates, and reports whether to go on.
func (h *half) match() bool {
	if h.out.err == nil {
		h.out.err = h.candidates.filter(h.out.probing)
	}
	switch {
	case h.out.err != nil:
	case h.plain():
		h.out.addAll(&h.candidates.pairs)
	default:
		for i, row := range h.candidates.rows {
			h.settle(row)
			h.pair(row, h.candidates.slots[i])
		}
	}
	h.candidates.reset()
	return h.out.err == nil
}

// pair deals with one match.
func (h *half) pair(row int32, slot state.Slot) {
	kind, copies := h.kindOf(row), h.other.copies(slot)
	if h.other.distinct {
		copies = 1
	}
	h.matches[row] += copies
	if h.other.tracks && !kind.Retracts() && h.other.count(slot, true) {
		h.revise(row, slot, copies, true)
	}
	if !h.join.spec.exists() {
		for range copies {
			h.out.addPair(row, slot, kind)
		}
	}
	if h.other.tracks && kind.Retracts() && h.other.count(slot, false) {
		h.revise(row, slot, copies, false)
	}
}

// kindOf returns the kind of what a probing row gives. With padding, an update of an input is no
// longer one of the result.
func (h *half) kindOf(row int32) vector.RowKind {
	kind := h.out.probing.Kind(int(row))
	if h.Outer || h.other.Outer {
		return insertIf(!kind.Retracts())
	}
	return kind
}

func insertIf(adds bool) vector.RowKind {
	if adds {
		return vector.Insert
	}
	return vector.Delete
}

// count notes that a stored row has gained or lost a match, and reports whether it is the only one.
func (h *half) count(slot state.Slot, gained bool) (only bool) {
	h.rows.Touch(slot)
	matches := &h.rows.Words(slot)[matchesWord]
	if gained {
		*matches++
		return *matches == 1
	}
	only = *matches == 1
	*matches -= min(*matches, 1) // zero if the match had expired when this row came
	return only
}

// revise deals with a stored row that has got its first match or lost its last.
func (h *half) revise(row int32, slot state.Slot, copies uint64, matched bool) {
	if spec := h.join.spec; spec.Semi || !spec.final() {
		for range copies {
			h.out.addStored(row, slot, insertIf(matched == spec.Semi))
		}
	}
}

// settle deals with the probing rows before end, which have had all their matches.
func (h *half) settle(end int32) {
	spec, b := h.join.spec, h.out.probing
	for ; h.settled < end; h.settled++ {
		row := h.settled
		switch matched := h.matches[row] > 0; {
		case matched && spec.Semi && h.tracks:
			h.out.addProbing(row, h.kindOf(row))
		case matched:
		case h.tracks && !spec.Semi:
			if !spec.final() || !h.stores() || h.owners[row] == state.None || h.expired(b, int(row)) {
				h.out.addProbing(row, h.kindOf(row))
			}
		case h.tooLate(b, int(row)):
			h.late = append(h.late, row)
		}
	}
}
