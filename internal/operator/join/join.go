package join

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// hashJoin is the symmetric hash join. Both inputs' rows are under the keys of one table, so one
// lookup serves to probe and to store.
type hashJoin struct {
	spec   *Spec
	ctx    *operator.Context
	table  *state.Table
	halves [2]*half
	clock  operator.WindowClock
	// now is how far rows have expired: the watermark, or the end of the windows that have closed.
	now int64

	scanned []state.Slot
	doomed  []state.Slot
	padded  []state.Slot
}

// half is what the join does with the rows of one input.
type half struct {
	*side
	join  *hashJoin
	input int
	other *half
	// tracks is true if the result depends on whether a row of this input has any match.
	tracks bool
	// distinct is true if only the first copy of a row matters.
	distinct bool
	finished bool
	// retired is true once the rows stored before the other input finished have been dealt with.
	retired bool

	candidates candidates
	out        output
	// For each row of the probing batch: the entry of its key, or None if it matches nothing; and
	// the matches so far. The rows before settled have had all their matches.
	owners  []state.Slot
	matches []uint64
	settled int32
	late    []int32
	onTime  operator.LateFilter
}

// New returns an instance of a regular, window or interval join.
func New(spec *Spec, ctx *operator.Context) (operator.Keyed, error) {
	j := &hashJoin{spec: spec, ctx: ctx, now: ctx.Watermark}
	if spec.Window != nil {
		j.clock = operator.NewWindowClock(spec.Window.Zone)
		j.now = j.clock.Closed(j.now)
	}
	j.table = ctx.State.Table("keys", state.Layout{Timer: spec.bounded(), Expires: !spec.final()})
	for input := range j.halves {
		j.halves[input] = j.newHalf(input)
	}
	for input, h := range j.halves {
		h.other = j.halves[1-input]
		h.out = newOutput(spec, ctx, input, h.other.side)
		var err error
		if h.candidates, err = newCandidates(spec, ctx, input, h.other.side); err != nil {
			return nil, err
		}
	}
	if spec.Interval != nil && spec.Interval.Processing {
		j.now = operator.StartOfTime
		return clockedJoin{j}, nil
	}
	return j, nil
}

// bounded reports whether time ends a row's chances to match.
func (s *Spec) bounded() bool { return s.Window != nil || s.Interval != nil }

func (s *Spec) final() bool { return s.Final || s.bounded() }

func (j *hashJoin) newHalf(input int) *half {
	h := &half{side: newSide(j.spec, input, j.table), join: j, input: input}
	h.tracks = h.Outer || j.spec.exists() && input == left
	h.distinct = j.spec.exists() && input == right && j.spec.Interval == nil
	layout := state.Layout{Expires: !j.spec.final()}
	if h.tracks {
		layout.Words = 1
	}
	switch {
	case j.spec.Interval != nil:
		h.declare(input, timed, layout)
	case h.Retracts || h.distinct || len(h.stored) == 0:
		h.declare(input, counted, layout)
	default:
		h.declare(input, listed, layout)
	}
	return h
}

// Process implements operator.Keyed.
func (j *hashJoin) Process(input int, b *vector.Batch, keys *state.Keys) (err error) {
	if err := j.retire(); err != nil {
		return err
	}
	h := j.halves[input]
	if j.spec.Window != nil {
		ends := h.times(b)
		b, keys, err = h.onTime.Filter(j.ctx, b, keys, func(i int) bool { return ends[i] <= j.now })
		if err != nil {
			return err
		}
	}
	h.findOwners(b, keys)
	if h.distinct {
		h.storeDistinct(b)
	}
	if !j.spec.Lookup || input == left {
		if err := h.probe(b); err != nil {
			return err
		}
	}
	if h.stores() && !h.distinct {
		h.store(b)
	}
	h.dropEmptyKeys(keys)
	return nil
}

// stores reports whether rows of this input may meet rows that have yet to come.
func (h *half) stores() bool {
	return !h.other.finished && (!h.join.spec.Lookup || h.input == right)
}

func (h *half) findOwners(b *vector.Batch, keys *state.Keys) {
	if h.stores() {
		h.owners = h.table.Upsert(keys, h.owners)
	} else {
		h.owners = h.table.Find(keys, h.owners)
	}
	h.disownNulls(h.join.spec, b, h.owners)
}

// disownNulls sets the owner to None for rows with a NULL in a key, which match nothing.
func (s *side) disownNulls(spec *Spec, b *vector.Batch, owners []state.Slot) {
	for key, c := range s.Keys {
		if spec.NullSafe[key] {
			continue
		}
		for i, null := range b.Columns[c].Nulls {
			if null {
				owners[i] = state.None
			}
		}
	}
}

// storeDistinct leaves an owner only to the rows that are the first or last of their copies.
func (h *half) storeDistinct(b *vector.Batch) {
	h.pack(b)
	for i, owner := range h.owners {
		var matters bool
		switch {
		case owner == state.None:
		case b.Kind(i).Retracts():
			matters = h.remove(owner, i)
		default:
			matters = h.copies(h.add(owner, b, i)) == 1
			h.schedule(owner, b, i)
		}
		if !matters {
			h.owners[i] = state.None
		}
	}
}

func (h *half) store(b *vector.Batch) {
	if h.pack(b); h.list != nil {
		h.list.Warm(h.owners)
	}
	// A match that cannot be taken back settles whether a row has one.
	doneIfMatched := h.join.spec.exists() && h.tracks && !h.other.Retracts
	bounded := h.join.spec.bounded()
	for i, owner := range h.owners {
		switch {
		case owner == state.None, doneIfMatched && h.matches[i] > 0, bounded && h.expired(b, i):
		case b.Kind(i).Retracts():
			h.remove(owner, i)
		default:
			if slot := h.add(owner, b, i); h.tracks {
				h.rows.Words(slot)[matchesWord] = h.matches[i]
			}
			if bounded {
				h.schedule(owner, b, i)
			}
		}
	}
}

// dropEmptyKeys waits for the end of the batch, in which many rows may share a key's slot.
func (h *half) dropEmptyKeys(keys *state.Keys) {
	if changed := h.stores() || h.distinct && h.Retracts; !changed {
		return
	}
	for i, owner := range h.owners {
		if owner != state.None && !h.join.isEmpty(owner) {
			continue
		}
		if owner = h.table.FindOne(keys, i); owner != state.None && h.join.isEmpty(owner) {
			h.table.Delete(owner)
		}
	}
}

func (j *hashJoin) isEmpty(owner state.Slot) bool {
	return j.halves[left].rows.Count(owner) == 0 && j.halves[right].rows.Count(owner) == 0
}
