package display

import (
	"bytes"
	"math"
	"strconv"
)

// AppendFloat writes a number of 32 or 64 bits as Java does: the fewest digits that read back the
// same, at least one after the point, and an exponent outside the range from 0.001 to 10,000,000.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	switch size := math.Abs(f); {
	case size >= 1e-3 && size < 1e7, size == 0:
		if dst = strconv.AppendFloat(dst, f, 'f', -1, bits); f == math.Trunc(f) {
			dst = append(dst, ".0"...)
		}
		return dst
	case math.IsNaN(f):
		return append(dst, "NaN"...)
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	}
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], f, 'e', -1, bits)
	if bytes.IndexByte(text, '.') < 0 {
		text = strconv.AppendFloat(buffer[:0], f, 'e', 1, bits)
	}
	e := bytes.IndexByte(text, 'e')
	if dst = append(append(dst, text[:e]...), 'E'); text[e+1] == '-' {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(text[e+2:], "0")...)
}
