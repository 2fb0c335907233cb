package decimal

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/runnel-sql/runnel/vector"
)

// The errors of Parse and FromFloat.
var (
	ErrSyntax = errors.New("not a number")
	ErrRange  = errors.New("too many digits before the point")
)

// Parse reads a number with an optional sign, point and exponent, rounding half up to the scale.
func Parse(text []byte, precision, scale int) (vector.Wide, error) {
	// Digits past these can affect neither a value that fits nor its rounding.
	const keptDigits = 40
	var value long
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		value.negative, text = text[0] == '-', text[1:]
	}
	shift, significant := scale, 0
	var point, digits bool
	for ; len(text) > 0 && text[0]|0x20 != 'e'; text = text[1:] {
		digit := uint64(text[0] - '0')
		switch {
		case text[0] == '.' && !point:
			point = true
			continue
		case digit > 9:
			return vector.Wide{}, ErrSyntax
		case significant < wordDigits:
			value.words[0] = value.words[0]*10 + digit
		case significant < keptDigits:
			value.mulAdd(10, digit)
		default:
			shift++
		}
		if digits = true; significant > 0 || digit > 0 {
			significant++
		}
		if point {
			shift--
		}
	}
	exponent, ok := parseExponent(text)
	if !ok || !digits {
		return vector.Wide{}, ErrSyntax
	}
	w, ok := value.rescaled(shift+exponent, HalfUp)
	if !ok || !Fits(w, precision) {
		return vector.Wide{}, ErrRange
	}
	return w, nil
}

func parseExponent(text []byte) (int, bool) {
	if len(text) == 0 {
		return 0, true
	}
	exponent, err := strconv.ParseInt(string(text[1:]), 10, 32)
	return int(exponent), err == nil
}

// Append writes a value in plain notation, with exactly scale digits after the point.
func Append(dst []byte, w vector.Wide, scale int) []byte {
	if w.Hi < 0 {
		dst = append(dst, '-')
	}
	var buffer [2*wordDigits + 2]byte
	first := len(buffer)
	for value, end := widen(w), first; value.words != [4]uint64{}; end -= wordDigits {
		for first > end {
			first--
			buffer[first] = '0'
		}
		for word := value.divWord(powers[wordDigits]); word > 0; word /= 10 {
			first--
			buffer[first] = byte('0' + word%10)
		}
	}
	point := len(buffer) - scale
	for first >= point {
		first--
		buffer[first] = '0'
	}
	if dst = append(dst, buffer[first:point]...); scale > 0 {
		dst = append(append(dst, '.'), buffer[point:]...)
	}
	return dst
}

// ToFloat returns the nearest float64.
func ToFloat(w vector.Wide, scale int) float64 {
	// Both operands are exact, so the division rounds once.
	if n, narrow := ToInt64(w); narrow && -1<<53 < n && n < 1<<53 && scale <= wordDigits {
		return float64(n) / float64(powers[scale])
	}
	var buffer [48]byte
	f, _ := strconv.ParseFloat(string(Append(buffer[:0], w, scale)), 64)
	return f
}

// FromFloat converts the shortest decimal that reads back as f, as Java's BigDecimal.valueOf does.
func FromFloat(f float64, precision, scale int) (vector.Wide, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return vector.Wide{}, ErrSyntax
	}
	var buffer [32]byte
	return Parse(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), precision, scale)
}

// TrimZeros drops the zeros that end the fraction of a number that Append wrote with a point,
// and then a bare point.
func TrimZeros(text []byte) []byte {
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}
