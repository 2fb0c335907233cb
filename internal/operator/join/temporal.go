package join

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// kindWord has the kind of a stored row. A version whose kind is Delete says that there is none.
const kindWord = 0

// temporalJoin holds each left row until the watermark shows which version of the right row held
// at its time. Of the versions before the watermark it keeps the last.
type temporalJoin struct {
	spec              *Spec
	ctx               *operator.Context
	table             *state.Table
	waiting, versions *side
	candidates        candidates
	out               output
	watermark         int64
	// complete is true once all versions have come, so that left rows need not wait.
	complete bool

	owners, due, ready []state.Slot
	// joining are the rows of the probing batch that the next emit gives a result for.
	joining, late []int32
}

// NewTemporal returns an instance of an event-time temporal join, whose keys identify a right row.
// It reads only Inputs, NullSafe, Condition and Keep of the spec.
func NewTemporal(spec *Spec, ctx *operator.Context) (operator.Keyed, error) {
	j := &temporalJoin{spec: spec, ctx: ctx, watermark: ctx.Watermark}
	j.table = ctx.State.Table("keys", state.Layout{Timer: true})
	j.waiting, j.versions = newSide(spec, left, j.table), newSide(spec, right, j.table)
	j.waiting.declare(left, timed, state.Layout{Words: 1})
	j.versions.declare(right, timed, state.Layout{Words: 1})
	j.out = newOutput(spec, ctx, left, j.versions)
	var err error
	j.candidates, err = newCandidates(spec, ctx, left, j.versions)
	return j, err
}

// Process implements operator.Keyed.
func (j *temporalJoin) Process(input int, b *vector.Batch, keys *state.Keys) error {
	if input == right {
		j.addVersions(b, keys)
		return nil
	}
	j.owners = j.table.Find(keys, j.owners)
	j.waiting.disownNulls(j.spec, b, j.owners)
	if !j.complete {
		j.waiting.pack(b)
	}
	j.out.probing, j.late = b, j.late[:0]
	for i, time := range j.waiting.times(b)[:b.Len] {
		if j.complete || time < j.watermark || j.waiting.hasNullKey(j.spec, b, i) {
			j.joinNow(i, time)
			continue
		}
		j.store(j.waiting, b, keys, i)
	}
	if err := j.emit(); err != nil || len(j.late) == 0 {
		return err
	}
	return j.ctx.Late(b, j.late)
}

func (s *side) hasNullKey(spec *Spec, b *vector.Batch, i int) bool {
	for key, c := range s.Keys {
		if !spec.NullSafe[key] && b.Columns[c].IsNull(i) {
			return true
		}
	}
	return false
}

// joinNow joins a row that has nothing to wait for. If it is behind the watermark, its version may
// be gone.
func (j *temporalJoin) joinNow(i int, time int64) {
	if !j.addCandidate(int32(i), j.owners[i], time) && time < j.watermark && !j.waiting.Outer {
		j.late = append(j.late, int32(i))
	}
}

func (j *temporalJoin) addVersions(b *vector.Batch, keys *state.Keys) {
	j.versions.pack(b)
	for i := range b.Len {
		if b.Kind(i) != vector.UpdateBefore {
			j.store(j.versions, b, keys, i)
		}
	}
}

func (j *temporalJoin) store(s *side, b *vector.Batch, keys *state.Keys, i int) {
	owner, _ := j.table.UpsertOne(keys, i)
	s.rows.Words(s.add(owner, b, i))[kindWord] = uint64(b.Kind(i))
	j.table.SetTimerBy(owner, s.times(b)[i])
}

// versionAt returns the last version that began at or before the time, or None.
func (j *temporalJoin) versionAt(owner state.Slot, time int64) state.Slot {
	if owner == state.None {
		return state.None
	}
	var key [8]byte
	return j.versions.tree.LastWith(owner, state.AppendOrderedInt(key[:0], time))
}

func (j *temporalJoin) isDeleted(version state.Slot) bool {
	return j.versions.rows.Words(version)[kindWord] == uint64(vector.Delete)
}

// addCandidate pairs a row with its version, and reports whether there is one, even if deleted.
func (j *temporalJoin) addCandidate(row int32, owner state.Slot, time int64) bool {
	j.joining = append(j.joining, row)
	version := j.versionAt(owner, time)
	if version != state.None && !j.isDeleted(version) {
		j.candidates.add(row, version)
	}
	return version != state.None
}

// emit gives the result for the rows that addCandidate has had.
func (j *temporalJoin) emit() error {
	if err := j.candidates.filter(j.out.probing); err != nil {
		return err
	}
	rows, slots := j.candidates.rows, j.candidates.slots
	for _, row := range j.joining {
		if len(rows) > 0 && rows[0] == row {
			j.out.addPair(row, slots[0], j.out.probing.Kind(int(row)))
			rows, slots = rows[1:], slots[1:]
		} else if j.waiting.Outer {
			j.out.addProbing(row, j.out.probing.Kind(int(row)))
		}
	}
	j.joining = j.joining[:0]
	j.candidates.reset()
	j.out.flush()
	return j.out.err
}

// Advance implements operator.Timed.
func (j *temporalJoin) Advance(watermark int64) (int64, error) {
	for j.watermark = watermark; ; {
		if j.due = j.table.PopDue(watermark, j.ctx.BatchRows, j.due); len(j.due) == 0 {
			return watermark, nil
		}
		for _, owner := range j.due {
			if err := j.release(owner); err != nil {
				return 0, err
			}
		}
		if err := j.joinReady(); err != nil {
			return 0, err
		}
		for _, owner := range j.due {
			j.tidy(owner)
		}
	}
}

// release makes ready the rows of a key that the watermark has reached.
func (j *temporalJoin) release(owner state.Slot) error {
	for slot := j.waiting.rows.First(owner); slot != state.None && j.waiting.timeOf(slot) <= j.watermark; {
		j.ready, slot = append(j.ready, slot), j.waiting.rows.Next(slot)
		if len(j.ready) >= j.ctx.BatchRows {
			if err := j.joinReady(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *temporalJoin) joinReady() error {
	b := j.waiting.load(j.ready)
	j.out.probing, b.Kinds = b, b.Kinds[:0]
	for i, slot := range j.ready {
		b.Kinds = append(b.Kinds, vector.RowKind(j.waiting.rows.Words(slot)[kindWord]))
		j.addCandidate(int32(i), j.waiting.rows.Owner(slot), j.waiting.timeOf(slot))
		j.waiting.delete(slot)
	}
	j.ready = j.ready[:0]
	return j.emit()
}

// tidy drops the versions that no row on time can need, and sets the key's next timer.
func (j *temporalJoin) tidy(owner state.Slot) {
	versions := j.versions.rows
	next := versions.First(owner)
	if current := j.versionAt(owner, j.watermark); current != state.None {
		for ; next != current; next = versions.First(owner) {
			j.versions.delete(next)
		}
		if next = versions.Next(current); j.isDeleted(current) {
			j.versions.delete(current)
		}
	}
	if next != state.None {
		j.table.SetTimerBy(owner, j.versions.timeOf(next))
	}
	if first := j.waiting.rows.First(owner); first != state.None {
		j.table.SetTimerBy(owner, j.waiting.timeOf(first))
	} else if versions.Count(owner) == 0 {
		j.table.Delete(owner)
	}
}

// Finish implements operator.Finisher.
func (j *temporalJoin) Finish(input int, _ bool) error {
	j.complete = j.complete || input == right
	return nil
}
