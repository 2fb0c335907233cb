package join

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// sharedRowBytes is the size from which unpacking a stored row once per batch, not once per pair,
// repays the search for repeats.
const sharedRowBytes = 48

// projection builds some columns of pairs of a probing row and a stored row.
type projection struct {
	stored  *side
	sources []source
	// unpacked has the stored columns up to the last that is wanted.
	unpacked []*vector.Vector
	batch    vector.Batch

	distinct  []state.Slot
	positions []int32
	// seen has, by the low bits of a slot, where it may be in distinct.
	seen [1 << 10]int32
}

// source says where a column of a projection comes from.
type source struct {
	// ofStored is true for a column of the stored side.
	ofStored bool
	// probing is the column of the probing batch that has the values, as it has for a key. If it is
	// negative, they are in the stored column at position packed.
	probing, packed int
	gathered        *vector.Vector
}

func newProjection(spec *Spec, columns []int, input int, stored *side) *projection {
	p := &projection{stored: stored}
	p.batch.Columns = make([]*vector.Vector, len(columns))
	for _, column := range columns {
		from, c := spec.locate(column)
		s := source{ofStored: from != input, probing: c, gathered: vector.New(spec.Inputs[from].Columns[c])}
		if key := slices.Index(stored.Keys, c); s.ofStored && key >= 0 {
			s.probing = spec.Inputs[input].Keys[key]
		} else if s.ofStored {
			s.probing, s.packed = -1, slices.Index(stored.stored, c)
			for len(p.unpacked) <= s.packed {
				p.unpacked = append(p.unpacked, vector.New(stored.Columns[stored.stored[len(p.unpacked)]]))
			}
		}
		p.sources = append(p.sources, s)
	}
	return p
}

// build returns the pairs of the given rows of b and the stored rows at slots.
func (p *projection) build(b *vector.Batch, rows []int32, slots []state.Slot) *vector.Batch {
	shared := p.unpack(slots)
	for c, s := range p.sources {
		p.batch.Columns[c] = s.gathered
		switch {
		case s.probing >= 0:
			s.gathered.Gather(b.Columns[s.probing], rows)
		case shared:
			s.gathered.Gather(p.unpacked[s.packed], p.positions)
		default:
			p.batch.Columns[c] = p.unpacked[s.packed]
		}
	}
	p.batch.Len = len(rows)
	return &p.batch
}

// unpack reports whether it has left out repeats, so that a pair's row is at its entry of positions.
func (p *projection) unpack(slots []state.Slot) (shared bool) {
	if len(p.unpacked) == 0 {
		return false
	}
	if shared = len(p.stored.fetch(slots[:1])[0]) >= sharedRowBytes; shared {
		slots = p.withoutRepeats(slots)
	}
	for _, v := range p.unpacked {
		v.Reset()
	}
	state.Unpack(p.stored.fetch(slots), p.unpacked)
	return shared
}

func (p *projection) withoutRepeats(slots []state.Slot) []state.Slot {
	p.distinct, p.positions = p.distinct[:0], vector.Resized(p.positions, len(slots))
	for i, slot := range slots {
		seen := &p.seen[int(slot)%len(p.seen)]
		if int(*seen) >= len(p.distinct) || p.distinct[*seen] != slot {
			*seen = int32(len(p.distinct))
			p.distinct = append(p.distinct, slot)
		}
		p.positions[i] = *seen
	}
	return p.distinct
}

// pad makes one half of some pairs NULL. The packed columns of slot None are so already.
func (p *projection) pad(stored bool, pairs []int32) {
	for _, s := range p.sources {
		if s.ofStored == stored && s.probing >= 0 {
			for _, pair := range pairs {
				s.gathered.SetNull(int(pair))
			}
		}
	}
}
