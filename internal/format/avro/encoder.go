package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// writer appends row i of a column.
type writer func(dst []byte, v *vector.Vector, i int) ([]byte, error)

type encoder struct {
	schema *schema
	write  writer
	// header starts each message.
	header []byte
	row    vector.Vector
}

func newEncoder(config connector.FormatConfig) (*encoder, error) {
	own, err := tableSchema(config)
	if err != nil {
		return nil, err
	}
	write, err := own.writer(own.root, types.RowOf(config.Columns...))
	return &encoder{schema: own, write: write}, err
}

func (e *encoder) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	e.row.Children = b.Columns
	return e.write(append(dst, e.header...), &e.row, row)
}

// writer takes the first branch of a union that suits the column.
func (s *schema) writer(n *node, t types.Type) (writer, error) {
	branches, null := []node{*n}, -1
	if n.Type == "union" {
		branches, null = n.Branches, slices.IndexFunc(n.Branches, func(branch node) bool { return branch.Type == "null" })
	}
	err := errors.New("the Avro type holds no value")
	for index := range branches {
		var write writer
		if branches[index].Type == "null" {
			continue
		} else if write, err = s.valueWriter(s.resolve(&branches[index]), t); err != nil {
			continue
		}
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			switch {
			case v.IsNull(i) && null < 0:
				return nil, errors.New("is NULL, which its Avro type does not allow")
			case v.IsNull(i):
				return binary.AppendVarint(dst, int64(null)), nil
			case len(n.Branches) > 0:
				dst = binary.AppendVarint(dst, int64(index))
			}
			return write(dst, v, i)
		}, nil
	}
	return nil, err
}

func (s *schema) valueWriter(n *node, t types.Type) (writer, error) {
	switch {
	case n.Items != nil && t.Kind == types.Array:
		element, err := s.writer(n.Items, t.Element())
		return listWriter(element), err
	case n.Values != nil && (t.Kind == types.Map || t.Kind == types.Multiset):
		key, keyErr := s.writer(&node{Type: "string"}, t.Element())
		value, err := s.writer(n.Values, t.Fields[1].Type)
		return listWriter(key, value), errors.Join(keyErr, err)
	case s.record(n) != nil && t.Kind == types.Row:
		return s.recordWriter(n, t)
	}
	if write := scalarWriter(n, t); write != nil {
		return write, nil
	}
	return nil, fmt.Errorf("%s cannot be written as the Avro type %s", t.Nullable(), describe(n))
}

func listWriter(parts ...writer) writer {
	return func(dst []byte, v *vector.Vector, i int) (_ []byte, err error) {
		span := v.Spans[i]
		if span.Len() > 0 {
			dst = binary.AppendVarint(dst, int64(span.Len()))
		}
		for element := span.Start; element < span.End; element++ {
			for c, part := range parts {
				if dst, err = part(dst, v.Children[c], int(element)); err != nil {
					return nil, err
				}
			}
		}
		return append(dst, 0), nil
	}
}

func (s *schema) recordWriter(n *node, t types.Type) (_ writer, err error) {
	if len(n.Fields) != len(t.Fields) {
		return nil, fmt.Errorf("the Avro record %s has %d fields, and there are %d columns for it", n.Name, len(n.Fields), len(t.Fields))
	}
	writers, columns := make([]writer, len(n.Fields)), make([]int, len(n.Fields))
	for i, field := range n.Fields {
		if columns[i] = t.FieldIndex(field.Name); columns[i] < 0 {
			return nil, fmt.Errorf("there is no column for the Avro field %s", field.Name)
		}
		if writers[i], err = s.writer(&n.Fields[i].Type, t.Fields[columns[i]].Type); err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
	}
	return func(dst []byte, v *vector.Vector, row int) (_ []byte, err error) {
		for i, write := range writers {
			if dst, err = write(dst, v.Children[columns[i]], row); err != nil {
				return nil, physical.Within(n.Fields[i].Name, err)
			}
		}
		return dst, nil
	}, nil
}

func unwritable(n *node, v *vector.Vector, i int) error {
	return &connector.BadRecord{Value: string(display.Append(nil, v, i, nil)), Cause: fmt.Errorf("does not fit its Avro %s", describe(n))}
}

// scalarWriter returns nil if n cannot hold the values of type t.
func scalarWriter(n *node, t types.Type) writer {
	meaning, isInteger := meaningOf(n), n.Type == "int" || n.Type == "long"
	switch isString := vector.LayoutOf(t) == vector.Strings; {
	case n.Type == "boolean" && t.Kind == types.Boolean:
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			if v.Bools[i] {
				return append(dst, 1), nil
			}
			return append(dst, 0), nil
		}
	case isInteger && (t.Kind.IsInteger() || t.Kind == types.Date):
		narrow := n.Type == "int"
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			if narrow && v.Ints[i] != int64(int32(v.Ints[i])) {
				return nil, unwritable(n, v, i)
			}
			return binary.AppendVarint(dst, v.Ints[i]), nil
		}
	case isInteger && t.Kind == types.Time, n.Type == "long" && t.Kind.IsTimestamp():
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			ticks, err := physical.Ticks(v, i, max(meaning.Scale, 3))
			return binary.AppendVarint(dst, ticks), err
		}
	case n.Type == "float" && t.Kind == types.Float:
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(v.Floats[i]))), nil
		}
	case n.Type == "double" && t.Kind.IsApproximate():
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			return binary.LittleEndian.AppendUint64(dst, math.Float64bits(v.Floats[i])), nil
		}
	case meaning.Kind == types.Decimal && t.Kind == types.Decimal && t.Scale == n.Scale && t.Precision <= n.Precision && n.Size <= 16:
		return decimalWriter(n, physical.DecimalSize(t.Precision))
	case n.Type == "string" && t.Kind.IsText(), n.Type == "bytes" && isString:
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) { return appendBytes(dst, v.Bytes(i)), nil }
	case n.Type == "fixed" && isString:
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			if len(v.Bytes(i)) != n.Size {
				return nil, unwritable(n, v, i)
			}
			return append(dst, v.Bytes(i)...), nil
		}
	case n.Type == "enum" && t.Kind.IsText():
		return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
			if at := slices.Index(n.Symbols, string(v.Bytes(i))); at >= 0 {
				return binary.AppendVarint(dst, int64(at)), nil
			}
			return nil, unwritable(n, v, i)
		}
	}
	return nil
}

func appendBytes(dst, value []byte) []byte {
	return append(binary.AppendVarint(dst, int64(len(value))), value...)
}

func decimalWriter(n *node, size int) writer {
	return func(dst []byte, v *vector.Vector, i int) ([]byte, error) {
		if n.Type == "fixed" {
			return physical.AppendDecimal(dst, v, i, n.Size), nil
		}
		var room [16]byte
		value := physical.AppendDecimal(room[:0], v, i, size)
		// Like Java, leave out the bytes that only repeat the sign.
		for len(value) > 1 && int8(value[0]) == int8(value[1])>>7 {
			value = value[1:]
		}
		return appendBytes(dst, value), nil
	}
}
