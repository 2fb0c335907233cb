// Package physical converts between columns and the typed values of binary formats.
package physical

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Meaning is what a schema says that an integer or a byte string stands for.
type Meaning struct {
	// Kind is Date, Time, Timestamp, Decimal, or Null for a plain value.
	Kind types.Kind
	// Scale is the digits of a second that a time counts, or a decimal's scale.
	Scale    int
	Unsigned bool
}

// The timestamps of the years 0 to 9999.
const (
	firstMicros = -62_167_219_200 * calendar.Second
	lastMicros  = 253_402_300_800*calendar.Second - 1
)

func misfit(value []byte, t types.Type) error {
	return &connector.BadRecord{Value: string(value), Cause: fmt.Errorf("does not fit %s", t.Nullable())}
}

// Within adds a field's name to an error from inside it, which it makes a *connector.BadRecord.
func Within(field string, err error) *connector.BadRecord {
	bad, ok := errors.AsType[*connector.BadRecord](err)
	if !ok {
		return &connector.BadRecord{Field: field, Cause: err}
	}
	return &connector.BadRecord{Field: strings.Trim(field+"."+bad.Field, "."), Value: bad.Value, Cause: bad.Cause}
}

// Integers returns a function that appends an integer to a column of type t, or nil if that cannot
// hold such values. After an error nothing has been appended.
func Integers(m Meaning, t types.Type) func(v *vector.Vector, n int64) error {
	switch plain := m.Kind == types.Null; {
	case t.Kind.IsInteger() && m.Scale == 0, t.Kind == types.BigInt && m.Kind == types.Timestamp:
		least, greatest := t.Kind.Range()
		if m.Unsigned {
			least = 0
		}
		return ranged(m, t, least, greatest, 1)
	case t.Kind == types.Date && (plain || m.Kind == types.Date):
		return ranged(m, t, firstMicros/calendar.Day, lastMicros/calendar.Day, 1)
	case t.Kind == types.Time && plain:
		return times(Meaning{Scale: 3}, t, 0, calendar.Day-1)
	case t.Kind == types.Time && m.Kind == types.Time:
		return times(m, t, 0, calendar.Day-1)
	case t.Kind.IsTimestamp() && plain:
		return times(Meaning{Scale: 3}, t, firstMicros, lastMicros)
	case t.Kind.IsTimestamp() && m.Kind == types.Timestamp:
		return times(m, t, firstMicros, lastMicros)
	case t.Kind.IsNumeric() && (plain || m.Kind == types.Decimal):
		return func(v *vector.Vector, n int64) error {
			if m.Unsigned {
				return putDecimal(v, vector.Wide{Lo: uint64(n)}, m.Scale)
			}
			return putDecimal(v, decimal.FromInt64(n), m.Scale)
		}
	}
	return nil
}

func ranged(m Meaning, t types.Type, least, greatest, factor int64) func(*vector.Vector, int64) error {
	return func(v *vector.Vector, n int64) error {
		if n >= least && n <= greatest {
			v.Ints = append(v.Ints, n*factor)
			return nil
		}
		if m.Unsigned {
			return misfit(fmt.Append(nil, uint64(n)), t)
		}
		return misfit(fmt.Append(nil, n), t)
	}
}

func times(m Meaning, t types.Type, first, last int64) func(*vector.Vector, int64) error {
	if m.Scale > vector.NarrowTimestampDigits {
		return func(v *vector.Vector, n int64) error {
			micros := calendar.FloorDiv(n, 1000)
			if micros < first || micros > last {
				return misfit(fmt.Append(nil, n), t)
			}
			calendar.Put(v, micros, int(calendar.FloorMod(n, 1000)))
			return nil
		}
	}
	factor := decimal.Pow10(vector.NarrowTimestampDigits - m.Scale)
	if m.Scale <= t.Precision && vector.LayoutOf(t) == vector.Ints {
		return ranged(m, t, first/factor, last/factor, factor)
	}
	return func(v *vector.Vector, n int64) error {
		if n < first/factor || n > last/factor {
			return misfit(fmt.Append(nil, n), t)
		}
		calendar.Put(v, n*factor, 0)
		return nil
	}
}

// putDecimal rounds to a DECIMAL's scale, but drops no fraction for an integer.
func putDecimal(v *vector.Vector, w vector.Wide, scale int) error {
	t := v.Type
	if t.Kind.IsApproximate() {
		AppendFloat(v, decimal.ToFloat(w, scale))
		return nil
	}
	scaled, ok := decimal.Rescale(w, scale, t.Scale)
	if t.Kind == types.Decimal {
		ok = ok && decimal.Fits(scaled, t.Precision)
	} else {
		least, greatest := t.Kind.Range()
		n, fits := decimal.ToInt64(scaled)
		ok = ok && fits && n >= least && n <= greatest && decimal.CompareScaled(w, scale, scaled, 0) == 0
	}
	if !ok {
		return misfit(decimal.Append(nil, w, scale), t)
	}
	decimal.Put(v, scaled)
	return nil
}

// AppendFloat appends to a FLOAT or DOUBLE column.
func AppendFloat(v *vector.Vector, f float64) {
	if v.Type.Kind == types.Float {
		f = float64(float32(f))
	}
	v.Floats = append(v.Floats, f)
}

// Bytes is Integers for a byte string. A decimal is big-endian, in two's complement.
func Bytes(m Meaning, t types.Type) func(v *vector.Vector, value []byte) error {
	switch {
	case m.Kind == types.Decimal && t.Kind.IsNumeric():
		return func(v *vector.Vector, value []byte) error {
			w, ok := wideOf(value)
			if !ok {
				return misfit(fmt.Appendf(nil, "0x%x", value), t)
			}
			return putDecimal(v, w, m.Scale)
		}
	case t.Kind.IsText() && m.Kind == types.Null:
		return func(v *vector.Vector, value []byte) error {
			if !utf8.Valid(value) {
				return &connector.BadRecord{Value: string(value), Cause: errors.New("is not UTF-8; declare the column as BYTES")}
			}
			v.AppendBytes(value)
			return nil
		}
	case t.Kind.IsBinary():
		return func(v *vector.Vector, value []byte) error { v.AppendBytes(value); return nil }
	}
	return nil
}

func wideOf(value []byte) (w vector.Wide, ok bool) {
	if len(value) > 0 && value[0] >= 0x80 {
		w = decimal.FromInt64(-1)
	}
	for _, b := range value {
		if w.Hi<<8>>8 != w.Hi {
			return w, false
		}
		w = vector.Wide{Lo: w.Lo<<8 | uint64(b), Hi: w.Hi<<8 | int64(w.Lo>>56)}
	}
	return w, true
}

// DecimalSize returns the fewest bytes that hold every decimal of a precision.
func DecimalSize(precision int) int {
	return int(math.Ceil((float64(precision)*math.Log2(10) + 1) / 8))
}

// AppendDecimal appends row i of a DECIMAL column in DecimalSize big-endian bytes.
func AppendDecimal(dst []byte, v *vector.Vector, i int, size int) []byte {
	var whole [16]byte
	w := decimal.At(v, i)
	binary.BigEndian.PutUint64(whole[:], uint64(w.Hi))
	binary.BigEndian.PutUint64(whole[8:], w.Lo)
	return append(dst, whole[len(whole)-size:]...)
}

// TimeScale returns the coarsest of 3, 6 and 9 digits of a second that a type fits.
func TimeScale(t types.Type) int { return max(1, (t.Precision+2)/3) * 3 }

// Ticks returns row i of a time or timestamp column as a count of 10^-scale seconds.
func Ticks(v *vector.Vector, i, scale int) (int64, error) {
	micros, nanos := calendar.At(v, i)
	if scale <= vector.NarrowTimestampDigits {
		return calendar.FloorDiv(micros, decimal.Pow10(vector.NarrowTimestampDigits-scale)), nil
	}
	if n, ok := decimal.ToInt64(calendar.JoinNanos(micros, nanos)); ok {
		return n, nil
	}
	return 0, &connector.BadRecord{
		Value: string(calendar.AppendTimestamp(nil, micros, nanos, ' ', 9)),
		Cause: errors.New("nanoseconds reach only from 1677 to 2262; declare the column with 6 fraction digits"),
	}
}

// ErrNull is the cause of a bad record whose NOT NULL field has no value.
var ErrNull = errors.New("is NOT NULL, but has no value")

// AppendNull appends a NULL if the column may hold one.
func AppendNull(v *vector.Vector) error {
	if v.Type.NotNull {
		return ErrNull
	}
	v.AppendNull()
	return nil
}

// Discard drops the values of a row that failed half way, also those in lists that it had not ended.
func Discard(b *vector.Batch) {
	b.Truncate(b.Len)
	for _, column := range b.Columns {
		trimLists(column)
	}
}

func trimLists(v *vector.Vector) {
	if v.Layout == vector.Lists {
		used := 0
		for i := len(v.Spans) - 1; i >= 0 && used == 0; i-- {
			used = int(v.Spans[i].End)
		}
		for _, child := range v.Children {
			child.Resize(used)
		}
	}
	for _, child := range v.Children {
		trimLists(child)
	}
}
