package aggregate

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// extreme computes MAX, or MIN if direction is -1.
func extreme(direction int) func(*feed, Call) result {
	return func(f *feed, call Call) result {
		switch layout := vector.LayoutOf(call.Type); {
		case f.owner.spec.Retracts:
			return f.bag().end(direction > 0)
		case layout == vector.Ints, layout == vector.Floats:
			return f.peak(call.Function.Name, direction).emit
		}
		other := vector.New(call.Type)
		return f.holder(call.Function.Name, func(held []byte, v *vector.Vector, i int) bool {
			if v.Layout == vector.Strings {
				_, prefix := binary.Uvarint(held)
				return bytes.Compare(v.Bytes(i), held[prefix:]) == direction
			}
			other.Reset()
			state.UnpackValue(held, other)
			return vector.Compare(v, i, other, 0) == direction
		}).emit
	}
}

// firstOrLast computes FIRST_VALUE or LAST_VALUE.
func firstOrLast(last bool) func(*feed, Call) result {
	return func(f *feed, call Call) result {
		if f.owner.spec.Retracts {
			return f.sequence().end(last)
		}
		return f.holder(call.Function.Name, func([]byte, *vector.Vector, int) bool { return last }).emit
	}
}

// peak keeps the greatest or least number in a word, which is the number's bits xor flip. Then a
// greater word is always better, and a new entry's zero loses to everything.
type peak struct {
	field
	count counter
	flip  uint64
}

func (f *feed) peak(name string, direction int) peak {
	count, flip := f.counter(), uint64(1<<63)
	if direction < 0 {
		flip = ^flip
	}
	return shared(f, name, func() peak { return peak{f.newField(1), count, flip} })
}

// reorder maps the bits of a float to those of an integer with the same order, and back.
func reorder(bits uint64) uint64 { return bits ^ uint64(int64(bits)>>63)>>1 }

func (p peak) add(in *rows) {
	words, stride := p.flat()
	if v := in.columns[0]; v.Layout == vector.Floats {
		for i, value := range v.Floats[:len(in.slots)] {
			if math.IsNaN(value) {
				value = math.NaN()
			}
			word := &words[int(in.slots[i])*stride]
			*word = max(*word, reorder(math.Float64bits(value))^p.flip)
		}
		return
	}
	values := in.columns[0].Ints[:len(in.slots)]
	for i, slot := range in.slots {
		word := &words[int(slot)*stride]
		*word = max(*word, uint64(values[i])^p.flip)
	}
}

func (p peak) merge(m merger, from accumulator) {
	to, toStride := p.flat()
	words, stride := from.(peak).flat()
	for i, slot := range m.slots {
		word := &to[int(m.into[i])*toStride]
		*word = max(*word, words[int(slot)*stride])
	}
}

func (p peak) emit(slots []state.Slot, out *vector.Vector) error {
	words, stride := p.flat()
	for _, slot := range slots {
		switch bits := words[int(slot)*stride] ^ p.flip; {
		case p.count.at(slot) == 0:
			out.AppendNull()
		case out.Layout == vector.Floats:
			out.Floats = append(out.Floats, math.Float64frombits(reorder(bits)))
		default:
			out.Ints = append(out.Ints, int64(bits))
		}
	}
	return nil
}

// holder keeps one value, packed, in a blob.
type holder struct {
	owner *Accumulators
	blob  int
	// replaces reports whether row i of v should take the place of the value that is held.
	replaces func(held []byte, v *vector.Vector, i int) bool
	packed   []byte
	held     [][]byte
	value    *vector.Vector
}

func (f *feed) holder(name string, replaces func(held []byte, v *vector.Vector, i int) bool) *holder {
	return shared(f, name, func() *holder {
		return &holder{owner: f.owner, blob: f.owner.addBlob(), replaces: replaces, value: vector.New(f.types[0])}
	})
}

func (h *holder) add(in *rows) {
	for i, slot := range in.slots {
		h.offer(slot, in.columns[0], i)
	}
}

func (h *holder) offer(slot state.Slot, v *vector.Vector, i int) {
	if held := h.owner.Table.Blob(slot, h.blob); len(held) == 0 || h.replaces(held, v, i) {
		h.packed = state.AppendValue(h.packed[:0], v, i)
		h.owner.Table.SetBlob(slot, h.blob, h.packed)
	}
}

func (h *holder) merge(m merger, _ accumulator) {
	for i, slot := range m.slots {
		if held := m.from.Table.Blob(slot, h.blob); len(held) > 0 {
			h.value.Reset()
			state.UnpackValue(held, h.value)
			h.offer(m.into[i], h.value, 0)
		}
	}
}

func (h *holder) emit(slots []state.Slot, out *vector.Vector) error {
	h.held = h.owner.Table.Blobs(slots, h.blob, h.held)
	state.Unpack(h.held, []*vector.Vector{out})
	return nil
}
