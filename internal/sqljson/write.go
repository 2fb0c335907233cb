package sqljson

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/jsontext"
)

// Append writes a value compactly. It sorts the members of objects in place, and of those with
// one key writes the last.
func Append(dst []byte, v *Value) []byte {
	switch v.Kind {
	case String:
		return jsontext.AppendString(dst, v.Text)
	case Array:
		dst = append(dst, '[')
		for i := range v.Items {
			dst = append(Append(dst, &v.Items[i]), ',')
		}
		return jsontext.Close(dst, ']')
	case Object:
		slices.SortStableFunc(v.Items, func(a, b Value) int { return bytes.Compare(a.Key, b.Key) })
		dst = append(dst, '{')
		for i := range v.Items {
			if member := &v.Items[i]; i+1 == len(v.Items) || !bytes.Equal(member.Key, v.Items[i+1].Key) {
				dst = append(Append(append(jsontext.AppendString(dst, member.Key), ':'), member), ',')
			}
		}
		return jsontext.Close(dst, '}')
	case Null:
		return append(dst, "null"...)
	case Number:
		return appendNumber(dst, v.Text)
	default:
		return append(dst, v.Text...)
	}
}

// AppendBare is Append, but writes a string as it is.
func AppendBare(dst []byte, v *Value) []byte {
	if v.Kind == String {
		return append(dst, v.Text...)
	}
	return Append(dst, v)
}

// appendNumber writes a number as Java's BigDecimal does: with all its digits, and an exponent if
// it is tiny or its last digit stands for tens or more.
func appendNumber(dst, number []byte) []byte {
	const leastPlainPower = -6
	magnitude, negative := bytes.CutPrefix(number, []byte("-"))
	scale := 0
	if at := bytes.IndexAny(magnitude, "eE"); at >= 0 {
		exponent, _ := strconv.Atoi(string(magnitude[at+1:]))
		magnitude, scale = magnitude[:at], -exponent
	}
	var buffer [48]byte
	whole, fraction, _ := bytes.Cut(magnitude, []byte("."))
	digits := bytes.TrimLeft(append(append(buffer[:0], whole...), fraction...), "0")
	if scale += len(fraction); len(digits) == 0 {
		digits = append(digits, '0')
	} else if negative {
		dst = append(dst, '-')
	}
	point := len(digits) - scale
	switch {
	case scale < 0 || point-1 < leastPlainPower:
		if dst = append(appendPointed(dst, digits, 1), 'E'); point > 0 {
			dst = append(dst, '+')
		}
		return strconv.AppendInt(dst, int64(point-1), 10)
	case point <= 0:
		return append(append(dst, "0.000000"[:2-point]...), digits...)
	}
	return appendPointed(dst, digits, point)
}

func appendPointed(dst, digits []byte, point int) []byte {
	if dst = append(dst, digits[:point]...); point < len(digits) {
		dst = append(append(dst, '.'), digits[point:]...)
	}
	return dst
}
