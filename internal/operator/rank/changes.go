package rank

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// changes is how the emitted rows of one key differ from its ranking.
type changes struct {
	retractions, additions []change
	// removed has copies of the emitted rows that have left the tree.
	removed []byte
}

type change struct {
	row    []byte
	number int64
}

func (c *changes) addRemoved(row []byte, number int64) {
	c.removed = append(c.removed, row...)
	c.retractions = append(c.retractions, change{c.removed[len(c.removed)-len(row):], number})
}

// publishChanges emits all retractions first, so that no number or row is there twice meanwhile.
func (o *topN) publishChanges(owner state.Slot) {
	c, key := &o.changes, o.table.Key(owner)
	shown := &o.table.Words(owner)[shownWord]
	before := int64(*shown)
	o.renumber(owner, before-int64(len(c.retractions)))
	after := before - int64(len(c.retractions)) + int64(len(c.additions))
	*shown = uint64(after)

	// A change is an update where the result has a key, the number, whose row is replaced.
	keyed := o.spec.Function == RowNumber && (o.spec.Numbered || o.spec.First == o.spec.Last)
	emit := func(rows []change, kind, update vector.RowKind) {
		for _, r := range rows {
			if keyed && r.number-o.spec.First < min(before, after) {
				o.out.add(key, r.row, r.number, update)
			} else {
				o.out.add(key, r.row, r.number, kind)
			}
		}
	}
	emit(c.retractions, vector.Delete, vector.UpdateBefore)
	emit(c.additions, vector.Insert, vector.UpdateAfter)
	c.retractions, c.additions, c.removed = c.retractions[:0], c.additions[:0], c.removed[:0]
}

// renumber walks a key's rows until it has passed the range and all the emitted rows, of which the
// tree has the given count.
func (o *topN) renumber(owner state.Slot, emitted int64) {
	c, spec := &o.changes, o.spec
	var number, position int64
	for slot, previous := o.tree.First(owner), state.None; slot != state.None; slot, previous = o.tree.Next(slot), slot {
		position++
		switch {
		case spec.Function != RowNumber && previous != state.None && bytes.Equal(o.sortKeyAt(previous), o.sortKeyAt(slot)):
		case spec.Function == Dense:
			number++
		default:
			number = position
		}
		if number > spec.Last && emitted == 0 {
			return
		}
		word := &o.tree.Words(slot)[numberWord]
		had, has := int64(*word), number
		if had != 0 {
			emitted--
		}
		if number < spec.First || number > spec.Last {
			has = 0
		}
		if had == has || !spec.Numbered && had != 0 && has != 0 {
			continue
		}
		if had != 0 {
			c.retractions = append(c.retractions, change{o.tree.Blob(slot, 0), had})
		}
		if has != 0 {
			c.additions = append(c.additions, change{o.tree.Blob(slot, 0), has})
		}
		*word = uint64(has)
		o.tree.Touch(slot)
	}
}
