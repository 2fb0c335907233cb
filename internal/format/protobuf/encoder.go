package protobuf

import (
	"fmt"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

type encoder struct {
	root       *message
	nullString string
	// header starts each message.
	header []byte
}

func (e *encoder) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	return e.appendMessage(append(dst, e.header...), e.root, b.Columns, row)
}

func (e *encoder) appendMessage(dst []byte, m *message, columns []*vector.Vector, row int) (_ []byte, err error) {
	for i, f := range m.fields {
		switch v := columns[i]; {
		case v.IsNull(row) && f.required:
			err = errRequired
		case v.IsNull(row):
		case f.repeated:
			dst, err = e.appendList(dst, f, v, row)
		default:
			start := len(dst)
			dst, err = e.appendField(dst, f, v, row)
			// A field with no presence is left out when it is zero, as all its bytes after the tag then are.
			isSet := func(b byte) bool { return b != 0 }
			if err == nil && !f.descriptor.HasPresence() && !slices.ContainsFunc(dst[start+protowire.SizeTag(f.number):], isSet) {
				dst = dst[:start]
			}
		}
		if err != nil {
			return nil, physical.Within(f.name, err)
		}
	}
	return dst, nil
}

func (e *encoder) appendList(dst []byte, f *field, v *vector.Vector, row int) (_ []byte, err error) {
	span := v.Spans[row]
	packed, start := f.descriptor.IsPacked() && span.Len() > 0, 0
	if packed {
		dst, start = beginSized(protowire.AppendTag(dst, f.number, protowire.BytesType))
	}
	for i := int(span.Start); i < int(span.End) && err == nil; i++ {
		switch {
		case packed:
			dst, err = e.appendValue(dst, f, v.Children[0], i)
		case f.isMap:
			dst, err = e.appendEntry(dst, f, v.Children, i)
		default:
			dst, err = e.appendField(dst, f, v.Children[0], i)
		}
	}
	if packed && err == nil {
		dst = endSized(dst, start)
	}
	return dst, err
}

func (e *encoder) appendEntry(dst []byte, f *field, pair []*vector.Vector, i int) (_ []byte, err error) {
	dst, start := beginSized(protowire.AppendTag(dst, f.number, protowire.BytesType))
	for c, part := range f.inner.fields {
		if dst, err = e.appendField(dst, part, pair[c], i); err != nil {
			return nil, err
		}
	}
	return endSized(dst, start), nil
}

func (e *encoder) appendField(dst []byte, f *field, v *vector.Vector, i int) ([]byte, error) {
	return e.appendValue(protowire.AppendTag(dst, f.number, f.wire), f, v, i)
}

// appendValue writes a NULL, which only arrays and maps pass to it, as the default, as Flink does.
func (e *encoder) appendValue(dst []byte, f *field, v *vector.Vector, i int) (_ []byte, err error) {
	switch null := v.IsNull(i); {
	case null && f.kind == protoreflect.StringKind:
		return protowire.AppendString(dst, e.nullString), nil
	case null && f.wire == protowire.BytesType:
		return append(dst, 0), nil
	case f.inner != nil:
		dst, start := beginSized(dst)
		if dst, err = e.appendMessage(dst, f.inner, v.Children, i); err != nil {
			return nil, err
		}
		return endSized(dst, start), nil
	case f.wire == protowire.BytesType:
		return protowire.AppendBytes(dst, v.Bytes(i)), nil
	}
	bits, err := f.bitsOf(v, i)
	switch f.wire {
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(dst, uint32(bits)), err
	case protowire.Fixed64Type:
		return protowire.AppendFixed64(dst, bits), err
	default:
		return protowire.AppendVarint(dst, bits), err
	}
}

func (f *field) bitsOf(v *vector.Vector, i int) (uint64, error) {
	switch {
	case v.IsNull(i) && f.kind == protoreflect.EnumKind:
		return uint64(f.descriptor.Enum().Values().Get(0).Number()), nil
	case v.IsNull(i):
		return 0, nil
	case f.kind == protoreflect.BoolKind:
		return protowire.EncodeBool(v.Bools[i]), nil
	case f.kind == protoreflect.FloatKind:
		return uint64(math.Float32bits(float32(v.Floats[i]))), nil
	case f.kind == protoreflect.DoubleKind:
		return math.Float64bits(v.Floats[i]), nil
	case v.Layout == vector.Strings:
		if known := f.descriptor.Enum().Values().ByName(protoreflect.Name(v.Bytes(i))); known != nil {
			return uint64(known.Number()), nil
		}
		return 0, &connector.BadRecord{Value: string(v.Bytes(i)), Cause: fmt.Errorf("is not a value of %s", f.descriptor.Enum().FullName())}
	}
	w := decimal.At(v, i)
	bits, ok := f.bitsOfWide(w, v.Type.Kind)
	if !ok || f.isUnknown(value{bits: bits}) {
		return 0, &connector.BadRecord{Value: string(decimal.Append(nil, w, 0)), Cause: fmt.Errorf("does not fit the field, which is %s", f.kind)}
	}
	return bits, nil
}

// bitsOfWide is the inverse of integerReader.
func (f *field) bitsOfWide(w vector.Wide, column types.Kind) (bits uint64, ok bool) {
	n, fits := decimal.ToInt64(w)
	switch f.kind {
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return w.Lo, w.Hi == 0 || column == types.BigInt
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return uint64(uint32(n)), fits && n == int64(uint32(n)) || column == types.Int
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return bitsOfInteger(f.kind, n), fits
	default:
		return bitsOfInteger(f.kind, n), fits && n == int64(int32(n))
	}
}

// beginSized leaves one byte for a length, which is enough for most.
func beginSized(dst []byte) (_ []byte, start int) { return append(dst, 0), len(dst) + 1 }

func endSized(dst []byte, start int) []byte {
	length := len(dst) - start
	if extra := protowire.SizeVarint(uint64(length)) - 1; extra > 0 {
		dst = append(dst, make([]byte, extra)...)
		copy(dst[start+extra:], dst[start:])
	}
	protowire.AppendVarint(dst[:start-1], uint64(length))
	return dst
}
