package protobuf

import (
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// denseNumbers is the field numbers that are looked up in an array.
const denseNumbers = 64

// message pairs the fields of a message with columns. It has room for one message's values, so it
// belongs to one goroutine.
type message struct {
	// fields has an entry for each column.
	fields []*field
	dense  [denseNumbers]*field
	sparse map[protowire.Number]*field
}

type field struct {
	descriptor protoreflect.FieldDescriptor
	name       string
	number     protowire.Number
	kind       protoreflect.Kind
	wire       protowire.Type
	// column is -1 for a member of a oneof that matters only because it unsets its rivals.
	column                    int
	rivals                    []*field
	repeated, isMap, required bool
	// hasDefault is true if the field reads as fallback when it is not set.
	hasDefault bool
	fallback   value
	// closedEnum has the values of a proto2 enum. Another value counts as an unknown field.
	closedEnum protoreflect.EnumValueDescriptors

	// One of these is set, unless the schema lacks the field.
	putBits  func(v *vector.Vector, bits uint64) error
	putBytes func(v *vector.Vector, value []byte) error
	inner    *message

	// These describe the field in the message at hand.
	set          bool
	held         value
	firstElement int
	entries      [][]byte
}

// value is a field's value as it is on the wire.
type value struct {
	bits  uint64
	bytes []byte
}

type compileOptions struct {
	readDefaults bool
	// lenient reads a column that the message lacks as NULL, as an older version of a schema needs.
	lenient bool
}

func (m *message) fieldOf(number protowire.Number) *field {
	if uint(number) < denseNumbers {
		return m.dense[number]
	}
	return m.sparse[number]
}

func (m *message) index(f *field) {
	if f.number < denseNumbers {
		m.dense[f.number] = f
	} else {
		m.sparse[f.number] = f
	}
}

func compileMessage(descriptor protoreflect.MessageDescriptor, columns []types.Field, options compileOptions) (*message, error) {
	m := &message{sparse: map[protowire.Number]*field{}}
	for i, column := range columns {
		f := &field{name: column.Name, column: i}
		m.fields = append(m.fields, f)
		found := descriptor.Fields().ByName(protoreflect.Name(column.Name))
		if found == nil && options.lenient {
			continue
		} else if found == nil {
			return nil, fmt.Errorf("the message %s has no field %s%s", descriptor.FullName(), column.Name, suggest.Hint(column.Name, fieldNames(descriptor)))
		}
		if err := f.compile(found, column.Type, options); err != nil {
			return nil, err
		}
		m.index(f)
	}
	for _, f := range m.fields {
		m.noteRivals(f)
	}
	return m, nil
}

func fieldNames(descriptor protoreflect.MessageDescriptor) (names []string) {
	for i := range descriptor.Fields().Len() {
		names = append(names, string(descriptor.Fields().Get(i).Name()))
	}
	return names
}

func (m *message) noteRivals(f *field) {
	if f.descriptor == nil || f.descriptor.ContainingOneof() == nil {
		return
	}
	members := f.descriptor.ContainingOneof().Fields()
	for i := range members.Len() {
		member := members.Get(i)
		if m.fieldOf(member.Number()) == nil {
			m.index(&field{number: member.Number(), wire: wireTypeOf(member.Kind()), column: -1})
		}
		if rival := m.fieldOf(member.Number()); rival != f {
			rival.rivals = append(rival.rivals, f)
		}
	}
}

func wireTypeOf(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind, protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.GroupKind:
		return protowire.StartGroupType
	default:
		return protowire.VarintType
	}
}

func (f *field) compile(d protoreflect.FieldDescriptor, declared types.Type, options compileOptions) (err error) {
	f.descriptor, f.number, f.kind, f.wire = d, d.Number(), d.Kind(), wireTypeOf(d.Kind())
	f.repeated, f.isMap, f.required = d.Cardinality() == protoreflect.Repeated, d.IsMap(), d.Cardinality() == protoreflect.Required
	scalar := !f.repeated && d.Message() == nil
	// Flink gives every proto3 scalar its default, even one that is `optional`.
	f.hasDefault = options.readDefaults || scalar && (d.Syntax() == protoreflect.Proto3 || !d.HasPresence())
	if scalar {
		f.fallback = defaultOf(d)
	}
	t := declared
	if d.IsList() && t.Kind == types.Array {
		t = t.Element()
	}
	switch {
	case f.kind == protoreflect.GroupKind:
		return fmt.Errorf("the field %s is a group, which is not supported", d.FullName())
	case d.IsList() && declared.Kind != types.Array:
	case f.isMap && t.Kind == types.Map:
		if f.inner, err = compileMessage(d.Message(), t.Fields, options); err == nil {
			f.inner.fields[0].hasDefault, f.inner.fields[1].hasDefault = true, true
		}
	case f.kind == protoreflect.MessageKind && !f.isMap && t.Kind == types.Row:
		f.inner, err = compileMessage(d.Message(), t.Fields, options)
	case f.kind == protoreflect.StringKind || f.kind == protoreflect.BytesKind:
		f.putBytes = physical.Bytes(physical.Meaning{}, t)
	case f.kind != protoreflect.MessageKind:
		f.putBits = f.bitsReader(t)
	}
	if err == nil && f.inner == nil && f.putBits == nil && f.putBytes == nil {
		return fmt.Errorf("the field %s is %s %s, which does not suit %s", d.FullName(), d.Cardinality(), d.Kind(), declared)
	}
	return err
}

func defaultOf(d protoreflect.FieldDescriptor) value {
	switch v := d.Default().Interface().(type) {
	case bool:
		return value{bits: protowire.EncodeBool(v)}
	case int32, int64:
		return value{bits: bitsOfInteger(d.Kind(), d.Default().Int())}
	case uint32, uint64:
		return value{bits: d.Default().Uint()}
	case protoreflect.EnumNumber:
		return value{bits: uint64(v)}
	case float32:
		return value{bits: uint64(math.Float32bits(v))}
	case float64:
		return value{bits: math.Float64bits(v)}
	case string:
		return value{bytes: []byte(v)}
	default:
		return value{bytes: d.Default().Bytes()}
	}
}

func bitsOfInteger(kind protoreflect.Kind, n int64) uint64 {
	if kind == protoreflect.Sint32Kind || kind == protoreflect.Sint64Kind {
		return protowire.EncodeZigZag(n)
	}
	return uint64(n)
}

// bitsReader returns nil if a column of type t cannot hold the field.
func (f *field) bitsReader(t types.Type) func(v *vector.Vector, bits uint64) error {
	if f.kind == protoreflect.EnumKind && f.descriptor.Enum().IsClosed() {
		f.closedEnum = f.descriptor.Enum().Values()
	}
	switch isFloat := f.kind == protoreflect.FloatKind || f.kind == protoreflect.DoubleKind; {
	case f.kind == protoreflect.BoolKind && t.Kind == types.Boolean:
		return func(v *vector.Vector, bits uint64) error { v.Bools = append(v.Bools, bits != 0); return nil }
	case f.kind == protoreflect.FloatKind && t.Kind.IsApproximate():
		return func(v *vector.Vector, bits uint64) error {
			v.Floats = append(v.Floats, float64(math.Float32frombits(uint32(bits))))
			return nil
		}
	case f.kind == protoreflect.DoubleKind && t.Kind == types.Double:
		return func(v *vector.Vector, bits uint64) error {
			v.Floats = append(v.Floats, math.Float64frombits(bits))
			return nil
		}
	case f.kind == protoreflect.EnumKind && t.Kind.IsText():
		return f.enumReader()
	case f.kind == protoreflect.BoolKind || isFloat || !t.Kind.IsInteger() && (t.Kind != types.Decimal || t.Scale > 0):
		return nil
	}
	return integerReader(f.kind, t)
}

func (f *field) enumReader() func(v *vector.Vector, bits uint64) error {
	values := f.descriptor.Enum().Values()
	return func(v *vector.Vector, bits uint64) error {
		if known := values.ByNumber(protoreflect.EnumNumber(bits)); known != nil {
			v.AppendString(string(known.Name()))
		} else {
			v.AppendString("UNRECOGNIZED")
		}
		return nil
	}
}

// integerReader reads an unsigned field as signed, like Flink, only into a column of its own width.
func integerReader(kind protoreflect.Kind, t types.Type) func(v *vector.Vector, bits uint64) error {
	unsigned64 := kind == protoreflect.Uint64Kind || kind == protoreflect.Fixed64Kind
	put := physical.Integers(physical.Meaning{Unsigned: unsigned64 && t.Kind != types.BigInt}, t)
	switch unsigned32 := kind == protoreflect.Uint32Kind || kind == protoreflect.Fixed32Kind; {
	case kind == protoreflect.Sint32Kind:
		return func(v *vector.Vector, bits uint64) error { return put(v, protowire.DecodeZigZag(bits&math.MaxUint32)) }
	case kind == protoreflect.Sint64Kind:
		return func(v *vector.Vector, bits uint64) error { return put(v, protowire.DecodeZigZag(bits)) }
	case unsigned32 && t.Kind != types.Int:
		return func(v *vector.Vector, bits uint64) error { return put(v, int64(uint32(bits))) }
	case unsigned64, kind == protoreflect.Int64Kind, kind == protoreflect.Sfixed64Kind:
		return func(v *vector.Vector, bits uint64) error { return put(v, int64(bits)) }
	}
	return func(v *vector.Vector, bits uint64) error { return put(v, int64(int32(bits))) }
}
