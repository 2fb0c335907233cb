// Package decimal does exact arithmetic on unscaled 128-bit values, as Flink's DECIMAL does.
// A boolean result is false when the value does not fit in 128 bits; Fits checks a precision.
package decimal

import (
	"math/bits"

	"github.com/runnel-sql/runnel/vector"
)

// Rounding is what becomes of digits that are dropped.
type Rounding uint8

// The roundings. HalfUp sends ties away from zero, and Down cuts toward zero.
const (
	HalfUp Rounding = iota
	Down
	Floor
	Ceiling
)

// FromInt64 widens an integer.
func FromInt64(n int64) vector.Wide { return vector.Wide{Lo: uint64(n), Hi: n >> 63} }

// ToInt64 narrows a value, and reports whether it fits.
func ToInt64(w vector.Wide) (int64, bool) { return int64(w.Lo), w.Hi == int64(w.Lo)>>63 }

// At returns row i of an integer or DECIMAL vector, whichever its layout.
func At(v *vector.Vector, i int) vector.Wide {
	if v.Layout == vector.Ints {
		return FromInt64(v.Ints[i])
	}
	return v.Wides[i]
}

// Put appends a value that fits its precision to a DECIMAL vector, whichever its layout.
func Put(v *vector.Vector, w vector.Wide) {
	if v.Layout == vector.Ints {
		v.Ints = append(v.Ints, int64(w.Lo))
	} else {
		v.Wides = append(v.Wides, w)
	}
}

// Sign returns -1, 0 or 1.
func Sign(w vector.Wide) int { return w.Compare(vector.Wide{}) }

// Neg returns -w.
func Neg(w vector.Wide) vector.Wide {
	lo, borrow := bits.Sub64(0, w.Lo, 0)
	return vector.Wide{Lo: lo, Hi: -w.Hi - int64(borrow)}
}

// Abs returns the magnitude of w.
func Abs(w vector.Wide) vector.Wide {
	if w.Hi < 0 {
		return Neg(w)
	}
	return w
}

// Fits reports whether w has at most precision digits, which is from 0 to 38.
func Fits(w vector.Wide, precision int) bool {
	w = Abs(w)
	hi, lo := bits.Mul64(powers[precision/2], powers[precision-precision/2])
	return uint64(w.Hi) < hi || uint64(w.Hi) == hi && w.Lo < lo
}

// Add returns a + b, which have one scale.
func Add(a, b vector.Wide) (vector.Wide, bool) {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi := a.Hi + b.Hi + int64(carry)
	return vector.Wide{Lo: lo, Hi: hi}, (a.Hi^hi)&(b.Hi^hi) >= 0
}

// MulInt64 returns the exact product of two integers.
func MulInt64(a, b int64) vector.Wide {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return vector.Wide{Lo: lo, Hi: int64(hi) - a>>63&b - b>>63&a}
}

// Rescale changes the scale of w, rounding half up.
func Rescale(w vector.Wide, from, to int) (vector.Wide, bool) { return Round(w, from, to, HalfUp) }

// Round changes the scale of w. Either scale may be negative.
func Round(w vector.Wide, from, to int, mode Rounding) (vector.Wide, bool) {
	if from == to {
		return w, true
	}
	if n, narrow := ToInt64(w); narrow && to > from && to-from <= vector.NarrowDecimalDigits {
		return MulInt64(n, Pow10(to-from)), true
	}
	return widen(w).rescaled(to-from, mode)
}

// AddScaled returns a + b at the given scale, rounding the exact sum half up.
func AddScaled(a vector.Wide, aScale int, b vector.Wide, bScale, scale int) (vector.Wide, bool) {
	if aScale == scale && bScale == scale {
		return Add(a, b)
	}
	x, y := aligned(a, aScale, b, bScale)
	return x.plus(y).rescaled(scale-max(aScale, bScale), HalfUp)
}

// CompareScaled orders two values of any scales.
func CompareScaled(a vector.Wide, aScale int, b vector.Wide, bScale int) int {
	x, y := aligned(a, aScale, b, bScale)
	y.negative = !y.negative
	switch difference := x.plus(y); {
	case difference.words == [4]uint64{}:
		return 0
	case difference.negative:
		return -1
	}
	return 1
}

// Mul returns a * b at the given scale, rounding half up.
func Mul(a vector.Wide, aScale int, b vector.Wide, bScale, scale int) (vector.Wide, bool) {
	x, xNarrow := ToInt64(a)
	y, yNarrow := ToInt64(b)
	if xNarrow && yNarrow {
		return Rescale(MulInt64(x, y), aScale+bScale, scale)
	}
	return widen(a).times(widen(b)).rescaled(scale-aScale-bScale, HalfUp)
}

// Div returns a / b at the given scale, rounding half up. b must not be zero.
func Div(a vector.Wide, aScale int, b vector.Wide, bScale, scale int) (vector.Wide, bool) {
	// One digit more than is wanted decides the rounding.
	shift := scale - aScale + bScale + 1
	dividend := widen(a)
	if !dividend.scaleUp(max(shift, 0)) {
		return vector.Wide{}, false
	}
	quotient, _ := dividend.divide(widen(b))
	return quotient.rescaled(min(shift, 0)-1, HalfUp)
}

// Mod returns the remainder of a / b, with the sign of a, at the given scale. b must not be zero.
func Mod(a vector.Wide, aScale int, b vector.Wide, bScale, scale int) (vector.Wide, bool) {
	x, y := aligned(a, aScale, b, bScale)
	_, remainder := x.divide(y)
	return remainder.rescaled(scale-max(aScale, bScale), HalfUp)
}

// aligned brings two values to the greater of their scales. 38 digits more always fit.
func aligned(a vector.Wide, aScale int, b vector.Wide, bScale int) (x, y long) {
	x, y = widen(a), widen(b)
	x.scaleUp(max(bScale-aScale, 0))
	y.scaleUp(max(aScale-bScale, 0))
	return x, y
}

// wordDigits is the most digits that always fit in 64 bits.
const wordDigits = 19

var powers = [wordDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// Pow10 returns 10 to the power of n, which is from 0 to 18.
func Pow10(n int) int64 { return int64(powers[n]) }
