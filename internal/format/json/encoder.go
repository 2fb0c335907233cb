package json

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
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
		nullKey:     string(appendString(nil, []byte(nullKeyLiteral.Get(config.Options)))),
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
		inner.key = string(appendString(nil, []byte(field.Name))) + ":"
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
	return closeWith(dst, '}')
}

// closeWith ends an object or array, in place of the comma after its last member.
func closeWith(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

func (e *encoder) value(dst []byte, s *shape, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row), kind == types.Null:
		return append(dst, "null"...)
	case kind.IsText():
		return appendString(dst, v.Bytes(row))
	case kind == types.Row:
		return e.object(dst, s, v.Children, row)
	case kind == types.Array:
		dst = append(dst, '[')
		for i := v.Spans[row].Start; i < v.Spans[row].End; i++ {
			dst = append(e.value(dst, &s.fields[0], v.Children[0], int(i)), ',')
		}
		return closeWith(dst, ']')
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
				dst = append(dst[:start], appendString(nil, dst[start:])...)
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
	return closeWith(dst, '}')
}

// appendString writes text in quotes. Bytes that are not UTF-8 become U+FFFD, as they do in Java.
func appendString(dst, text []byte) []byte {
	dst = append(dst, '"')
	for {
		n := plainPrefix(text)
		if dst, text = append(dst, text[:n]...), text[n:]; len(text) == 0 {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; {
		case r >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, r)
		case r == '"', r == '\\':
			dst = append(dst, '\\', byte(r))
		case '\b' <= r && r <= '\r' && r != '\v':
			dst = append(dst, '\\', "btn fr"[r-'\b'])
		default:
			dst = fmt.Appendf(dst, `\u%04X`, r)
		}
	}
}

// plainPrefix returns how many bytes at the start of text are ASCII that needs no escape.
func plainPrefix(text []byte) int {
	n := 0
	for ; n+8 <= len(text); n += 8 {
		w := swar.Load(text[n:])
		if marks := swar.Outside(w, ' ', 0x7f) | swar.Equal(w, quotes) | swar.Equal(w, backslashes); marks != 0 {
			return n + swar.First(marks)
		}
	}
	for n < len(text) && text[n]-' ' < utf8.RuneSelf-' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}
