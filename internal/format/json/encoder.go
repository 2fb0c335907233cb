package json

import (
	"fmt"
	"math"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/jsontext"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// encoder writes rows as objects. It takes map keys of any type, and writes their text.
type encoder struct {
	root                 shape
	printer              scalar.Printer
	nullKeyMode, nullKey string
	ignoreNulls          bool
	failure              error
}

// shape mirrors a type, with the text of each field's key.
type shape struct {
	key, path string
	fields    []shape
}

func newEncoder(config connector.FormatConfig) (connector.Encoder, error) {
	e := &encoder{
		root:        shapeOf(types.RowOf(config.Columns...), ""),
		printer:     scalar.Printer{Separator: ' '},
		nullKeyMode: nullKeyMode.Get(config.Options),
		nullKey:     string(jsontext.AppendString(nil, []byte(nullKeyLiteral.Get(config.Options)))),
		ignoreNulls: ignoreNullFields.Get(config.Options),
	}
	if timestampStandard.Get(config.Options) == "ISO-8601" {
		e.printer.Separator = 'T'
	}
	if plainDecimals.Get(config.Options) {
		e.printer.Decimals = scalar.Scaled
	}
	return e, nil
}

func shapeOf(t types.Type, path string) shape {
	s := shape{path: path}
	for _, field := range t.Fields {
		inner := shapeOf(field.Type, fieldPath(t, path, field.Name))
		inner.key = string(jsontext.AppendString(nil, []byte(field.Name))) + ":"
		s.fields = append(s.fields, inner)
	}
	return s
}

// fieldPath names a part of a value of type t for the user, who has named only the fields of rows.
func fieldPath(t types.Type, path, name string) string {
	switch {
	case t.Kind != types.Row:
		return path
	case path == "":
		return name
	}
	return path + "." + name
}

func (e *encoder) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	e.failure = nil
	if extended := e.object(dst, &e.root, b.Columns, row); e.failure == nil {
		return extended, nil
	}
	return dst, e.failure
}

func (e *encoder) object(dst []byte, s *shape, columns []*vector.Vector, row int) []byte {
	dst = append(dst, '{')
	for i := range s.fields {
		if !e.ignoreNulls || !columns[i].IsNull(row) {
			dst = append(e.value(append(dst, s.fields[i].key...), &s.fields[i], columns[i], row), ',')
		}
	}
	return jsontext.Close(dst, '}')
}

func (e *encoder) value(dst []byte, s *shape, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row), kind == types.Null:
		return append(dst, "null"...)
	case kind.IsText():
		return jsontext.AppendString(dst, v.Bytes(row))
	case kind == types.Row:
		return e.object(dst, s, v.Children, row)
	case kind == types.Array:
		dst = append(dst, '[')
		for i := v.Spans[row].Start; i < v.Spans[row].End; i++ {
			dst = append(e.value(dst, &s.fields[0], v.Children[0], int(i)), ',')
		}
		return jsontext.Close(dst, ']')
	case kind.IsNested():
		return e.entries(dst, s, v, row)
	case kind.IsApproximate() && (math.IsNaN(v.Floats[row]) || math.IsInf(v.Floats[row], 0)):
	case kind.IsNumeric(), kind.IsInterval(), kind == types.Boolean:
		return e.printer.Append(dst, v, row)
	}
	return append(e.printer.Append(append(dst, '"'), v, row), '"')
}

func (e *encoder) entries(dst []byte, s *shape, v *vector.Vector, row int) []byte {
	dst = append(dst, '{')
	for i := int(v.Spans[row].Start); i < int(v.Spans[row].End); i++ {
		switch start := len(dst); {
		case !v.Children[0].IsNull(i):
			if dst = e.value(dst, &s.fields[0], v.Children[0], i); dst[start] != '"' {
				dst = append(dst[:start], jsontext.AppendString(nil, dst[start:])...)
			}
		case e.nullKeyMode == "LITERAL":
			dst = append(dst, e.nullKey...)
		case e.nullKeyMode == "DROP":
			continue
		default:
			e.failure = &connector.BadRecord{Field: s.path, Cause: fmt.Errorf(
				"JSON cannot hold a map's NULL key; set the format's '%s' to DROP or LITERAL", nullKeyMode.Key())}
		}
		dst = append(e.value(append(dst, ':'), &s.fields[1], v.Children[1], i), ',')
	}
	return jsontext.Close(dst, '}')
}
