package expr

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// convertToString makes text or bytes, cut or padded to the length of the type.
func convertToString(env Env, from, to types.Type) conversion {
	padded := to.Kind == types.Char || to.Kind == types.Binary
	alike := from.Kind.IsText() && to.Kind.IsText() || from.Kind.IsBinary() && to.Kind.IsBinary()
	if !padded && (alike && from.Precision <= to.Precision || to.Kind.IsBinary() && to.Precision == types.MaxLength) {
		return conversion{}
	}
	zone, checked := calendar.NewZone(env.Zone), to.Kind.IsText() && (from.Kind.IsBinary() || from.Kind.IsNested())
	return conversion{kernel: textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		start := len(dst)
		if dst = display.Append(dst, args[0], i, zone); checked && !utf8.Valid(dst[start:]) {
			dst = append(dst[:start], string(bytes.Runes(dst[start:]))...)
		}
		if padded || len(dst)-start > to.Precision {
			dst = fitLength(dst, start, to)
		}
		return dst, nil
	})}
}

// fitLength cuts or pads the value that starts at start.
func fitLength(dst []byte, start int, t types.Type) []byte {
	end, missing := start, t.Precision
	for ; missing > 0 && end < len(dst); missing-- {
		size := 1
		if t.Kind.IsText() {
			_, size = utf8.DecodeRune(dst[end:])
		}
		end += size
	}
	for dst = dst[:end]; missing > 0 && t.Kind == types.Char; missing-- {
		dst = append(dst, ' ')
	}
	if t.Kind == types.Binary {
		dst = append(dst, make([]byte, missing)...)
	}
	return dst
}

// parseText returns a kernel that reads text as another type, with the given errors, or nil if none can.
func parseText(env Env, to types.Type, invalid, overflow error) Kernel {
	explained := func(err error) error {
		switch {
		case err == nil:
			return nil
		case errors.Is(err, decimal.ErrRange):
			return overflow
		}
		return invalid
	}
	var kernel Kernel
	switch k := to.Kind; {
	case k == types.Boolean:
		kernel = map1(func(text []byte) (bool, error) {
			value, err := parseBoolean(text)
			return value, explained(err)
		})
	case k.IsInteger():
		kernel = map1(func(text []byte) (int64, error) {
			n, err := parseInteger(text, k)
			return n, explained(err)
		})
	case k.IsApproximate():
		kernel = map1(func(text []byte) (float64, error) {
			f, err := parseFloat(text, 32<<count(k == types.Double))
			return f, explained(err)
		})
	case k == types.Decimal:
		kernel = appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
			w, err := decimal.Parse(trimBlanks(args[0].Bytes(i)), to.Precision, to.Scale)
			if err == nil {
				decimal.Put(out, w)
			}
			return explained(err)
		})
	case isTemporal(k):
		kernel = temporalFromText(env, k, invalid)
	}
	return kernel
}

// trimBlanks drops spaces and control characters, as Java's trim does.
func trimBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func parseBoolean(text []byte) (bool, error) {
	for i, word := range [...]string{"true", "false", "t", "f", "1", "0", "yes", "no", "y", "n"} {
		if len(text) == len(word) && bytes.EqualFold(text, []byte(word)) {
			return i%2 == 0, nil
		}
	}
	return false, strconv.ErrSyntax
}

// parseInteger ignores a fraction, as Flink does.
func parseInteger(text []byte, kind types.Kind) (int64, error) {
	text = bytes.Trim(text, " ")
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	if len(text) == 0 || !allDigits(whole) || !allDigits(fraction) {
		return 0, decimal.ErrSyntax
	}
	_, greatest := kind.Range()
	var n uint64
	for _, digit := range whole {
		if n > math.MaxInt64/10 {
			return 0, decimal.ErrRange
		}
		n = n*10 + uint64(digit-'0')
	}
	switch {
	case n > uint64(greatest)+uint64(count(negative)):
		return 0, decimal.ErrRange
	case negative:
		return -int64(n), nil
	}
	return int64(n), nil
}

func allDigits(text []byte) bool {
	for _, c := range text {
		if c-'0' > 9 {
			return false
		}
	}
	return true
}

// parseFloat accepts what Java's parseDouble does.
func parseFloat(text []byte, bits int) (float64, error) {
	text = trimBlanks(text)
	switch string(text) {
	case "NaN", "+NaN", "-NaN":
		return math.NaN(), nil
	case "Infinity", "+Infinity":
		return math.Inf(1), nil
	case "-Infinity":
		return math.Inf(-1), nil
	}
	if last := len(text) - 1; last > 0 && (text[last]|0x20 == 'd' || text[last]|0x20 == 'f') {
		text = text[:last]
	}
	// Go also reads digits apart by underscores, and other spellings of infinity and NaN.
	if len(text) == 0 || text[len(text)-1] > '9' || bytes.IndexByte(text, '_') >= 0 {
		return 0, decimal.ErrSyntax
	}
	f, err := strconv.ParseFloat(string(text), bits)
	if math.IsInf(f, 0) {
		return f, nil
	}
	return f, err
}
