package scalar

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Notation is a way to write a DECIMAL.
type Notation uint8

// The notations, shown for 100 as a DECIMAL(5, 2).
const (
	Scientific Notation = iota // 1E+2
	Trimmed                    // 100
	Scaled                     // 100.00
)

// Printer writes values as Flink's text formats do.
type Printer struct {
	Decimals Notation
	// Separator stands between a timestamp's date and its time.
	Separator byte
}

// Append writes row i of v, which is neither NULL nor nested, with no quotes or escapes.
func (p Printer) Append(dst []byte, v *vector.Vector, i int) []byte {
	switch kind := v.Type.Kind; {
	case kind.IsInteger(), kind.IsInterval():
		return strconv.AppendInt(dst, v.Ints[i], 10)
	case kind.IsText():
		return append(dst, v.Bytes(i)...)
	case kind.IsBinary():
		return base64.StdEncoding.AppendEncode(dst, v.Bytes(i))
	case kind == types.Boolean:
		return strconv.AppendBool(dst, v.Bools[i])
	case kind == types.Decimal:
		return p.appendDecimal(dst, decimal.At(v, i), v.Type.Scale)
	case kind == types.Time:
		return calendar.AppendTime(dst, v.Ints[i], 0, calendar.Shortest)
	case kind.IsTimestamp():
		micros, nanos := calendar.At(v, i)
		if dst = calendar.AppendTimestamp(dst, micros, nanos, p.Separator, calendar.Shortest); kind == types.TimestampLTZ {
			dst = append(dst, 'Z')
		}
		return dst
	}
	return display.Append(dst, v, i, nil)
}

func (p Printer) appendDecimal(dst []byte, value vector.Wide, scale int) []byte {
	start := len(dst)
	if dst = decimal.Append(dst, value, scale); p.Decimals == Scaled {
		return dst
	}
	if scale > 0 {
		dst = dst[:start+len(decimal.TrimZeros(dst[start:]))]
	}
	if p.Decimals == Trimmed {
		return dst
	}
	if dst[start] == '-' {
		start++
	}
	return withExponent(dst, start)
}

// withExponent rewrites the unsigned number at dst[start:] as Java's BigDecimal.toString does: with
// an exponent if it ends in a zero or is less than a millionth.
func withExponent(dst []byte, start int) []byte {
	number := dst[start:]
	var digits []byte
	var sign byte
	var exponent int
	switch {
	case len(number) > 1 && number[len(number)-1] == '0':
		digits, sign, exponent = bytes.TrimRight(number, "0"), '+', len(number)-1
	case bytes.HasPrefix(number, []byte("0.000000")):
		digits = bytes.TrimLeft(number, "0.")
		sign, exponent = '-', len(number)-len(digits)-1
	default:
		return dst
	}
	if dst = append(dst[:start], digits...); len(digits) > 1 {
		dst = slices.Insert(dst, start+1, '.')
	}
	return strconv.AppendInt(append(dst, 'E', sign), int64(exponent), 10)
}
