package protobuf

import (
	"encoding/binary"
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/vector"
)

var errRequired = errors.New("is required, but is not set")

type decoder struct {
	root     *message
	tolerant bool
}

func (d *decoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	return d.finish(d.root.decode(message, out.Columns), message, out, reject)
}

func (d *decoder) finish(err error, message []byte, out *vector.Batch, reject connector.Reject) error {
	if err == nil {
		out.EndRow(vector.Insert)
		return nil
	}
	physical.Discard(out)
	bad := physical.Within("", err)
	bad.Raw, bad.Tolerated = message, d.tolerant
	return reject(bad)
}

// decode appends a value to each column. Fields come in any order and the last value holds, so it
// first finds them all.
func (m *message) decode(data []byte, columns []*vector.Vector) error {
	if err := m.scan(data, columns); err != nil {
		return err
	}
	for i, f := range m.fields {
		var err error
		switch v := columns[i]; {
		case f.set && !f.repeated:
			err = f.put(v, f.held)
		case f.set:
			err = f.endList(v)
		case f.required && data != nil:
			err = errRequired
		case !f.hasDefault:
			err = physical.AppendNull(v)
		case f.repeated:
			v.EndList(v.Children[0].Len())
		default:
			err = f.put(v, f.fallback)
		}
		if err != nil {
			return physical.Within(f.name, err)
		}
	}
	return nil
}

func (m *message) scan(data []byte, columns []*vector.Vector) error {
	for _, f := range m.fields {
		f.set = false
	}
	for len(data) > 0 {
		tag, n := uint64(data[0]), 1
		if tag >= 0x80 {
			tag, n = protowire.ConsumeVarint(data)
		}
		number, wire := protowire.DecodeTag(tag)
		if n < 0 || number < protowire.MinValidNumber {
			return errMalformed
		}
		data = data[n:]
		var found value
		switch {
		case wire == protowire.Fixed64Type && len(data) >= 8:
			found.bits, n = binary.LittleEndian.Uint64(data), 8
		case wire == protowire.BytesType:
			found.bytes, n = cutSized(data)
		case wire == protowire.StartGroupType:
			n = protowire.ConsumeFieldValue(number, wire, data)
		default:
			found.bits, n = cutBits(wire, data)
		}
		if n < 0 {
			return errMalformed
		}
		data = data[n:]
		switch f := m.fieldOf(number); {
		case f == nil:
		case f.repeated:
			if err := f.addElements(columns[f.column], wire, found); err != nil {
				return physical.Within(f.name, err)
			}
		case wire == f.wire:
			f.hold(found)
		}
	}
	return nil
}

func cutBits(wire protowire.Type, data []byte) (bits uint64, n int) {
	switch wire {
	case protowire.VarintType:
		return protowire.ConsumeVarint(data)
	case protowire.Fixed32Type:
		narrow, n := protowire.ConsumeFixed32(data)
		return uint64(narrow), n
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(data)
	default:
		return 0, -1
	}
}

func (f *field) isUnknown(found value) bool {
	return f.closedEnum != nil && f.closedEnum.ByNumber(protoreflect.EnumNumber(found.bits)) == nil
}

func (f *field) hold(found value) {
	if f.isUnknown(found) {
		return
	}
	// A message that comes in parts is the parts one after the other.
	if f.set && f.inner != nil {
		if len(f.entries) == 0 {
			f.entries, f.held.bytes = append(f.entries, nil), slices.Clone(f.held.bytes)
		}
		found.bytes = append(f.held.bytes, found.bytes...)
	} else {
		f.entries = f.entries[:0]
	}
	f.set, f.held = true, found
	for _, rival := range f.rivals {
		rival.set = false
	}
}

func (f *field) put(v *vector.Vector, found value) error {
	switch {
	case f.putBits != nil:
		return f.putBits(v, found.bits)
	case f.putBytes != nil:
		return f.putBytes(v, found.bytes)
	}
	v.RowCount++
	return f.inner.decode(found.bytes, v.Children)
}

func (f *field) addElements(v *vector.Vector, wire protowire.Type, found value) error {
	if wire == f.wire {
		return f.addElement(v, found)
	}
	for packed := found.bytes; len(packed) > 0; {
		bits, n := cutBits(f.wire, packed)
		if n < 0 {
			return errMalformed
		}
		if err := f.addElement(v, value{bits: bits}); err != nil {
			return err
		}
		packed = packed[n:]
	}
	return nil
}

func (f *field) addElement(v *vector.Vector, found value) error {
	if f.isUnknown(found) {
		return nil
	}
	if !f.set {
		f.set, f.firstElement, f.entries = true, v.Children[0].Len(), f.entries[:0]
	}
	if f.isMap {
		f.entries = append(f.entries, found.bytes)
		return nil
	}
	return f.put(v.Children[0], found)
}

func (f *field) endList(v *vector.Vector) error {
	if len(f.entries) > 1 {
		f.dropRepeatedKeys()
	}
	for _, entry := range f.entries {
		if err := f.inner.decode(entry, v.Children); err != nil {
			return err
		}
	}
	v.EndList(f.firstElement)
	return nil
}

// dropRepeatedKeys keeps the last entry for each key of a map.
func (f *field) dropRepeatedKeys() {
	type mapKey struct {
		bits uint64
		text string
	}
	places, kept, key := make(map[mapKey]int, 8), f.entries[:0], f.inner.fields[0]
	for _, entry := range f.entries {
		// The key and value are not repeated, so no column is touched; decode reports any fault.
		if key.held = (value{}); f.inner.scan(entry, nil) != nil {
			kept = append(kept, entry)
			continue
		}
		id := mapKey{key.held.bits, string(key.held.bytes)}
		if at, seen := places[id]; seen {
			kept[at] = entry
		} else {
			places[id], kept = len(kept), append(kept, entry)
		}
	}
	f.entries = kept
}
