package aggregate

import (
	"fmt"
	"math/big"
	"math/bits"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// A long integer is words in two's complement, the least significant first. Sums are kept so, with
// room for 2^64 values, which means that only a result can overflow.

// addLong adds value times sign, which is 1 or -1, to a sum that is at least as long.
func addLong(sum, value []uint64, sign int8) {
	negate := uint64(sign >> 7)
	carry, extension := negate&1, uint64(int64(value[len(value)-1])>>63)
	for i := range sum {
		word := extension
		if i < len(value) {
			word = value[i]
		}
		sum[i], carry = bits.Add64(sum[i], word^negate, carry)
	}
}

// shortOf returns a long integer as an int64, if it fits.
func shortOf(long []uint64) (value int64, fits bool) {
	value = int64(long[0])
	for _, word := range long[1:] {
		if int64(word) != value>>63 {
			return 0, false
		}
	}
	return value, true
}

// setLong sets z to a long integer.
func setLong(z *big.Int, long []uint64) *big.Int {
	negate := uint64(int64(long[len(long)-1]) >> 63)
	magnitude, carry := z.Bits()[:0], negate&1
	for _, word := range long {
		word, carry = bits.Add64(word^negate, 0, carry)
		for shift := 0; shift < 64; shift += bits.UintSize {
			magnitude = append(magnitude, big.Word(word>>shift))
		}
	}
	if z.SetBits(magnitude); negate != 0 {
		z.Neg(z)
	}
	return z
}

// putLong writes z, which must fit, as a long integer.
func putLong(long []uint64, z *big.Int) {
	clear(long)
	for i, word := range z.Bits() {
		long[i*bits.UintSize/64] |= uint64(word) << (i * bits.UintSize % 64)
	}
	if z.Sign() < 0 {
		carry := uint64(1)
		for i, word := range long {
			long[i], carry = bits.Add64(^word, 0, carry)
		}
	}
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// exactWriter appends results of an integer type or of DECIMAL(38, s), and refuses those that do not fit.
type exactWriter struct {
	// what names the result in a message.
	what            string
	t               types.Type
	least, greatest int64
	limit           *big.Int
	remainder       big.Int
}

func newExactWriter(what string, t types.Type) *exactWriter {
	w := &exactWriter{what: what, t: t.Nullable(), limit: powerOfTen(types.MaxDecimalPrecision)}
	w.least, w.greatest = t.Kind.Range()
	return w
}

func (w *exactWriter) appendShort(out *vector.Vector, value int64) error {
	switch {
	case out.Layout == vector.Wides:
		out.Wides = append(out.Wides, vector.Wide{Lo: uint64(value), Hi: value >> 63})
	case value < w.least || value > w.greatest:
		return w.overflow(big.NewInt(value))
	default:
		out.Ints = append(out.Ints, value)
	}
	return nil
}

func (w *exactWriter) append(out *vector.Vector, z *big.Int) error {
	if z.IsInt64() {
		return w.appendShort(out, z.Int64())
	}
	if out.Layout != vector.Wides || z.CmpAbs(w.limit) >= 0 {
		return w.overflow(z)
	}
	var long [2]uint64
	putLong(long[:], z)
	out.Wides = append(out.Wides, vector.Wide{Lo: long[0], Hi: int64(long[1])})
	return nil
}

// divide divides z by a positive number: towards zero for an integer type, and for a DECIMAL to the nearest.
func (w *exactWriter) divide(z, divisor *big.Int) *big.Int {
	if w.t.Kind == types.Decimal {
		return roundedQuotient(z, divisor, &w.remainder)
	}
	return z.Quo(z, divisor)
}

// roundedQuotient divides z by a positive number, with halves going away from zero. It overwrites remainder.
func roundedQuotient(z, divisor, remainder *big.Int) *big.Int {
	sign := z.Sign()
	if z.QuoRem(z, divisor, remainder); remainder.Lsh(remainder, 1).CmpAbs(divisor) >= 0 {
		z.Add(z, remainder.SetInt64(int64(sign)))
	}
	return z
}

func (w *exactWriter) overflow(z *big.Int) error {
	wider := "BIGINT"
	switch w.t.Kind {
	case types.BigInt:
		wider = "DECIMAL(38, 0)"
	case types.Decimal:
		wider = "DOUBLE"
	}
	value := new(big.Rat).SetFrac(z, powerOfTen(w.t.Scale)).FloatString(w.t.Scale)
	return fmt.Errorf("overflow: the %s %s does not fit %s; cast the argument to %s", w.what, value, w.t, wider)
}
