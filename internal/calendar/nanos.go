package calendar

import (
	"math/bits"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/vector"
)

// JoinNanos makes the wide form of a timestamp from microseconds and 0 to 999 further nanoseconds.
func JoinNanos(micros int64, nanos int) vector.Wide {
	w, _ := decimal.Add(decimal.MulInt64(micros, 1000), decimal.FromInt64(int64(nanos)))
	return w
}

// SplitNanos is the inverse of JoinNanos.
func SplitNanos(w vector.Wide) (micros int64, nanos int) {
	// Whole multiples of 1000 in the upper word do not change the lower word of the quotient.
	quotient, remainder := bits.Div64(uint64(FloorMod(w.Hi, 1000)), w.Lo, 1000)
	return int64(quotient), int(remainder)
}

// At returns row i of a time or timestamp vector, whichever its layout.
func At(v *vector.Vector, i int) (micros int64, nanos int) {
	if v.Layout == vector.Ints {
		return v.Ints[i], 0
	}
	return SplitNanos(v.Wides[i])
}

// Put appends to a time or timestamp vector, cutting the digits that its precision has no room for.
func Put(v *vector.Vector, micros int64, nanos int) {
	if v.Layout == vector.Ints {
		v.Ints = append(v.Ints, Truncate(micros, v.Type.Precision))
		return
	}
	v.Wides = append(v.Wides, JoinNanos(micros, nanos-nanos%int(decimal.Pow10(9-v.Type.Precision))))
}

// Truncate rounds microseconds down to precision digits of a second.
func Truncate(micros int64, precision int) int64 {
	switch {
	case precision >= 6:
		return micros
	case precision == 3: // the usual case, by a constant divisor
		return micros - FloorMod(micros, Millisecond)
	}
	return micros - FloorMod(micros, decimal.Pow10(6-precision))
}
