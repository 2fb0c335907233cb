package decimal

import (
	"math/bits"

	"github.com/runnel-sql/runnel/vector"
)

// long is a sign and a 256-bit magnitude, least word first: room for any intermediate result,
// without the allocations of math/big.
type long struct {
	words    [4]uint64
	negative bool
}

func widen(w vector.Wide) long {
	magnitude := Abs(w)
	return long{[4]uint64{magnitude.Lo, uint64(magnitude.Hi)}, w.Hi < 0}
}

func (x long) narrow() (vector.Wide, bool) {
	w := vector.Wide{Lo: x.words[0], Hi: int64(x.words[1])}
	fits := x.words[2]|x.words[3] == 0 && w.Hi >= 0
	if x.negative {
		w = Neg(w)
	}
	return w, fits
}

// mulAdd sets the magnitude to magnitude*factor + addend, and reports whether that fits.
func (x *long) mulAdd(factor, addend uint64) bool {
	for i, word := range x.words {
		hi, lo := bits.Mul64(word, factor)
		var carry uint64
		x.words[i], carry = bits.Add64(lo, addend, 0)
		addend = hi + carry
	}
	return addend == 0
}

// divWord divides the magnitude, and returns the remainder.
func (x *long) divWord(divisor uint64) (remainder uint64) {
	for i := len(x.words) - 1; i >= 0; i-- {
		if remainder != 0 || x.words[i] != 0 {
			x.words[i], remainder = bits.Div64(remainder, x.words[i], divisor)
		}
	}
	return remainder
}

func (x *long) scaleUp(digits int) bool {
	for ; digits > 0 && x.words != [4]uint64{}; digits -= wordDigits {
		if !x.mulAdd(powers[min(digits, wordDigits)], 0) {
			return false
		}
	}
	return true
}

// rescaled multiplies by 10 to the power of shift.
func (x long) rescaled(shift int, mode Rounding) (vector.Wide, bool) {
	if !x.scaleUp(shift) {
		return vector.Wide{}, false
	}
	var half, inexact bool
	// Past 80 digits nothing is left, and the result no longer changes.
	for drop := min(-shift, 80); drop > 0; drop -= wordDigits {
		divisor := powers[min(drop, wordDigits)]
		remainder := x.divWord(divisor)
		half, inexact = remainder >= divisor/2, inexact || remainder != 0
	}
	if mode == HalfUp && half || inexact && (mode == Floor && x.negative || mode == Ceiling && !x.negative) {
		x.mulAdd(1, 1)
	}
	return x.narrow()
}

// minus subtracts magnitudes, and reports whether y's was the greater.
func (x long) minus(y long) (long, bool) {
	var borrow uint64
	for i := range x.words {
		x.words[i], borrow = bits.Sub64(x.words[i], y.words[i], borrow)
	}
	return x, borrow != 0
}

func (x long) plus(y long) long {
	if x.negative != y.negative {
		difference, less := x.minus(y)
		if less {
			difference, _ = y.minus(x)
		}
		return difference
	}
	var carry uint64
	for i := range x.words {
		x.words[i], carry = bits.Add64(x.words[i], y.words[i], carry)
	}
	return x
}

// times multiplies two values of up to 128 bits.
func (x long) times(y long) long {
	x.negative = x.negative != y.negative
	upper := long{[4]uint64{0, x.words[0], x.words[1]}, x.negative}
	x.mulAdd(y.words[0], 0)
	upper.mulAdd(y.words[1], 0)
	return x.plus(upper)
}

func (x long) bitLen() int {
	for i := len(x.words) - 1; i > 0; i-- {
		if x.words[i] != 0 {
			return 64*i + bits.Len64(x.words[i])
		}
	}
	return bits.Len64(x.words[0])
}

// divide truncates toward zero. y is below 2^255.
func (x long) divide(y long) (quotient, remainder long) {
	quotient.negative, remainder.negative = x.negative != y.negative, x.negative
	if y.bitLen() <= 64 {
		remainder.words[0] = x.divWord(y.words[0])
		quotient.words = x.words
		return quotient, remainder
	}
	for bit := x.bitLen() - 1; bit >= 0; bit-- {
		remainder.mulAdd(2, x.words[bit/64]>>(bit%64)&1)
		if rest, less := remainder.minus(y); !less {
			remainder = rest
			quotient.words[bit/64] |= 1 << (bit % 64)
		}
	}
	return quotient, remainder
}
