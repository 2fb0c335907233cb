// Package display writes values as text, as Flink's CAST to STRING does.
package display

import (
	"strconv"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Append writes row i of v. NULL is "NULL", bytes are copied as they are, and a TIMESTAMP_LTZ is
// shown on the wall clock of zone, or of UTC if that is nil.
func Append(dst []byte, v *vector.Vector, i int, zone *calendar.Zone) []byte {
	if v.IsNull(i) {
		return append(dst, "NULL"...)
	}
	switch t := &v.Type; t.Kind {
	case types.Null, types.Boolean:
		if v.Bools[i] {
			return append(dst, "TRUE"...)
		}
		return append(dst, "FALSE"...)
	case types.TinyInt, types.SmallInt, types.Int, types.BigInt:
		return strconv.AppendInt(dst, v.Ints[i], 10)
	case types.Float:
		return AppendFloat(dst, v.Floats[i], 32)
	case types.Double:
		return AppendFloat(dst, v.Floats[i], 64)
	case types.Decimal:
		return decimal.Append(dst, decimal.At(v, i), t.Scale)
	case types.Date:
		return calendar.AppendDate(dst, v.Ints[i])
	case types.Time:
		return calendar.AppendTime(dst, v.Ints[i], 0, 0) // Flink shows no fraction, whatever the precision
	case types.Timestamp, types.TimestampLTZ:
		micros, nanos := calendar.At(v, i)
		if t.Kind == types.TimestampLTZ && zone != nil {
			micros = zone.ToWall(micros)
		}
		return calendar.AppendTimestamp(dst, micros, nanos, ' ', t.Precision)
	case types.IntervalYearMonth, types.IntervalDayTime:
		return appendInterval(dst, t.Kind, v.Ints[i])
	case types.Array:
		return append(appendElements(append(dst, '['), v, i, zone), ']')
	case types.Map, types.Multiset:
		return append(appendElements(append(dst, '{'), v, i, zone), '}')
	case types.Row:
		return append(appendChildren(append(dst, '('), v, i, ", ", zone), ')')
	}
	return append(dst, v.Bytes(i)...)
}

func appendElements(dst []byte, list *vector.Vector, i int, zone *calendar.Zone) []byte {
	span := list.Spans[i]
	for element := span.Start; element < span.End; element++ {
		if element > span.Start {
			dst = append(dst, ", "...)
		}
		dst = appendChildren(dst, list, int(element), "=", zone)
	}
	return dst
}

func appendChildren(dst []byte, v *vector.Vector, i int, separator string, zone *calendar.Zone) []byte {
	for c, child := range v.Children {
		if c > 0 {
			dst = append(dst, separator...)
		}
		dst = Append(dst, child, i, zone)
	}
	return dst
}

func appendInterval(dst []byte, kind types.Kind, length int64) []byte {
	unit, sign := calendar.Day, byte('+')
	if kind == types.IntervalYearMonth {
		unit = 12
	}
	whole, rest := length/unit, length%unit
	if length < 0 {
		whole, rest, sign = -whole, -rest, '-'
	}
	dst = strconv.AppendInt(append(dst, sign), whole, 10)
	if kind == types.IntervalYearMonth {
		return calendar.AppendPadded(append(dst, '-'), rest, 2)
	}
	return calendar.AppendTime(append(dst, ' '), rest, 0, 3)
}
