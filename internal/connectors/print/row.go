package print

import (
	"bytes"
	"strconv"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func appendRow(dst []byte, kind vector.RowKind, fields []*vector.Vector, row int) []byte {
	dst = append(append(dst, kind.String()...), '[')
	return append(appendEach(dst, fields, row, ", "), ']')
}

func appendEach(dst []byte, vectors []*vector.Vector, row int, separator string) []byte {
	for i, v := range vectors {
		if i > 0 {
			dst = append(dst, separator...)
		}
		dst = appendValue(dst, v, row)
	}
	return dst
}

// appendValue writes what Java's toString does, which is not always what CAST gives.
func appendValue(dst []byte, v *vector.Vector, row int) []byte {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case kind == types.Boolean:
		return strconv.AppendBool(dst, v.Bools[row])
	case kind.IsBinary():
		return appendBytes(dst, v.Bytes(row))
	case kind == types.Time:
		return appendTime(dst, v.Ints[row], 0, false)
	case kind.IsTimestamp():
		micros, nanos := calendar.At(v, row)
		days, timeOfDay := calendar.Split(micros)
		return appendTime(append(calendar.AppendDate(dst, days), 'T'), timeOfDay, nanos, kind == types.TimestampLTZ)
	case kind == types.Row:
		return appendRow(dst, vector.Insert, v.Children, row)
	case kind == types.Array:
		return append(appendElements(append(dst, '['), v, row), ']')
	case kind.IsNested():
		return append(appendElements(append(dst, '{'), v, row), '}')
	}
	return display.Append(dst, v, row, nil)
}

func appendElements(dst []byte, list *vector.Vector, row int) []byte {
	span := list.Spans[row]
	for element := span.Start; element < span.End; element++ {
		if element > span.Start {
			dst = append(dst, ", "...)
		}
		dst = appendEach(dst, list.Children, int(element), "=")
	}
	return dst
}

func appendBytes(dst, value []byte) []byte {
	dst = append(dst, '[')
	for i, b := range value {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = strconv.AppendInt(dst, int64(int8(b)), 10)
	}
	return append(dst, ']')
}

// appendTime writes the fraction in groups of three digits. A local time leaves out zero seconds.
func appendTime(dst []byte, timeOfDay int64, nanos int, instant bool) []byte {
	dst = calendar.AppendTime(dst, timeOfDay, nanos, types.MaxTimePrecision)
	for range 3 {
		dst = bytes.TrimSuffix(dst, []byte("000"))
	}
	if dst = bytes.TrimSuffix(dst, []byte(".")); instant {
		return append(dst, 'Z')
	}
	return bytes.TrimSuffix(dst, []byte(":00"))
}
