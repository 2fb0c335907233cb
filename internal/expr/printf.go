package expr

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func printfFunctions() []*Function {
	return []*Function{{
		Name:    "PRINTF",
		Doc:     "Formats values as Java's Formatter does, with the conversions s, b, c, d, o, x, f, e, g, n and %. A format that does not fit its values gives NULL.",
		Example: "PRINTF('%s: %,.2f', 'sum', 1234.5)", Gives: "sum: 1,234.50",
		Overloads: []Overload{{Params: "format STRING [, values ANY...]", Nulls: OwnNulls, CanFail: true, Returns: returns(stringType), Build: newFormatter}},
	}}
}

// directive is a conversion of a format, with the text before it.
type directive struct {
	before string
	// verb is in lower case, or 0 for the text at the end.
	verb  byte
	upper bool
	flags string
	// precision is -1 if it is not given.
	arg, width, precision int
}

func (d *directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

// parseFormat returns errNull for a format that Java refuses.
func parseFormat(format string) ([]directive, error) {
	syntax := regexp.MustCompile(`^(?:(\d+)\$)?([-#+ 0,(<]*)(\d*)(?:\.(\d+))?([sSbBcCdoxXfeEgGaAhHtTn%])`)
	var directives []directive
	for next, previous := 1, 0; ; {
		before, rest, found := strings.Cut(format, "%")
		if !found {
			return append(directives, directive{before: before}), nil
		}
		parts := syntax.FindStringSubmatch(rest)
		if parts == nil {
			return nil, errNull
		}
		verb := strings.ToLower(parts[5])
		d := directive{before: before, verb: verb[0], upper: verb != parts[5], flags: strings.ReplaceAll(parts[2], "<", "")}
		d.width, d.precision = numberOr(parts[3], 0), numberOr(parts[4], -1)
		switch {
		case d.verb == '%' || d.verb == 'n':
		case strings.Contains(parts[2], "<"):
			d.arg = previous
		case parts[1] != "":
			d.arg = numberOr(parts[1], 0)
			previous = d.arg
		default:
			d.arg, previous, next = next, next, next+1
		}
		if err := d.check(); err != nil {
			return nil, err
		}
		directives, format = append(directives, d), rest[len(parts[0]):]
	}
}

func numberOr(digits string, absent int) int {
	if digits == "" {
		return absent
	}
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func (d *directive) check() error {
	allowed := map[byte]string{'d': "-+ 0,(", 'o': "-#0", 'x': "-#0", 'f': "-#+ 0,(", 'e': "-#+ 0(", 'g': "-+ 0,("}[d.verb] + "-"
	switch {
	case strings.IndexByte("aht", d.verb) >= 0:
		return fmt.Errorf("the conversion %%%c is not supported", d.verb)
	case d.width > maxValueBytes || d.precision > maxValueBytes:
		return errValueTooLarge
	case strings.Trim(d.flags, allowed) != "",
		d.width == 0 && strings.ContainsAny(d.flags, "-0"),
		d.has('-') && d.has('0'), d.has('+') && d.has(' '),
		d.precision >= 0 && strings.IndexByte("sbfeg", d.verb) < 0,
		d.arg == 0 && d.verb != '%' && d.verb != 'n':
		return errNull
	}
	return nil
}

type formatter struct {
	formats *prepared[[]directive]
	number  digitString
	body    []byte
}

func newFormatter(s *Site) (Kernel, error) {
	formats, err := prepare(s, 0, parseFormat)
	if err != nil && !errors.Is(err, errNull) {
		return nil, err
	}
	return textRows((&formatter{formats: formats}).row), nil
}

func (f *formatter) row(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	if args[0].IsNull(i) {
		return nil, errNull
	}
	directives, err := f.formats.get(args[0].Bytes(i))
	for at := range directives {
		d := &directives[at]
		if dst = append(dst, d.before...); d.arg >= len(args) {
			return nil, errNull
		}
		start := len(dst)
		var ok bool
		if dst, ok = f.convert(dst, d, args[d.arg], i); !ok {
			return nil, errNull
		}
		if d.upper {
			dst = append(dst[:start], bytes.ToUpper(dst[start:])...)
		}
		missing := d.width - int(charCount(dst[start:]))
		if d.has('-') {
			start = len(dst)
		}
		dst = insertRepeated(dst, start, ' ', missing)
	}
	return dst, err
}

func insertRepeated(text []byte, at int, b byte, n int) []byte {
	if n <= 0 {
		return text
	}
	return slices.Insert(text, at, bytes.Repeat([]byte{b}, n)...)
}

// convert appends a value without its padding, or reports that the conversion is not for its type.
func (f *formatter) convert(dst []byte, d *directive, v *vector.Vector, i int) (_ []byte, ok bool) {
	start, kind := len(dst), v.Type.Kind
	switch {
	case d.verb == 0:
	case d.verb == '%':
		dst = append(dst, '%')
	case d.verb == 'n':
		dst = append(dst, '\n')
	case d.verb == 'b':
		dst = strconv.AppendBool(dst, !v.IsNull(i) && (kind != types.Boolean || v.Bools[i]))
	case v.IsNull(i):
		dst = append(dst, "null"...)
	case d.verb == 's':
		dst = appendJavaString(dst, v, i)
	case strings.IndexByte("feg", d.verb) >= 0:
		return f.appendFloat(dst, d, v, i), kind.IsApproximate() || kind == types.Decimal
	case !kind.IsInteger():
		return nil, false
	case d.verb == 'c':
		return utf8.AppendRune(dst, rune(v.Ints[i])), kind != types.BigInt && 0 <= v.Ints[i] && v.Ints[i] <= utf8.MaxRune
	default:
		return f.appendInteger(dst, d, v.Ints[i], kind), true
	}
	if d.precision >= 0 {
		dst = dst[:start+charOffset(dst[start:], int64(d.precision))]
	}
	return dst, true
}

// appendJavaString writes a value as its Java object does.
func appendJavaString(dst []byte, v *vector.Vector, i int) []byte {
	switch kind := v.Type.Kind; {
	case kind == types.Boolean:
		return strconv.AppendBool(dst, v.Bools[i])
	case kind.IsTimestamp():
		micros, nanos := calendar.At(v, i)
		dst = calendar.AppendTimestamp(dst, micros, nanos, 'T', types.MaxTimePrecision)
		for range 3 {
			dst = bytes.TrimSuffix(dst, []byte("000"))
		}
		if whole, cut := bytes.CutSuffix(dst, []byte(".")); cut {
			return bytes.TrimSuffix(whole, []byte(":00"))
		}
		return dst
	}
	return display.Append(dst, v, i, nil)
}

func (f *formatter) appendInteger(dst []byte, d *directive, value int64, kind types.Kind) []byte {
	if d.verb == 'd' {
		f.body = bytes.TrimPrefix(strconv.AppendInt(f.body[:0], value, 10), []byte("-"))
		return f.appendSigned(dst, d, value < 0, true)
	}
	base, prefix := 16, "0x"
	if d.verb == 'o' {
		base, prefix = 8, "0"
	}
	start := len(dst)
	if d.has('#') {
		dst = append(dst, prefix...)
	}
	_, greatest := kind.Range()
	digits := len(dst)
	dst = strconv.AppendUint(dst, uint64(value)&(2*uint64(greatest)+1), base)
	return insertRepeated(dst, digits, '0', count(d.has('0'))*(d.width-len(dst)+start))
}

// appendSigned writes the number in body with the sign, grouping and zeros that the flags ask for.
func (f *formatter) appendSigned(dst []byte, d *directive, negative, finite bool) []byte {
	start, closing := len(dst), ""
	switch {
	case negative && d.has('('):
		dst, closing = append(dst, '('), ")"
	case negative:
		dst = append(dst, '-')
	case d.has('+'):
		dst = append(dst, '+')
	case d.has(' '):
		dst = append(dst, ' ')
	}
	digits, whole := len(dst), len(f.body)-len(bytes.TrimLeft(f.body, "0123456789"))
	for at, b := range f.body {
		if 0 < at && at < whole && (whole-at)%3 == 0 && d.has(',') {
			dst = append(dst, ',')
		}
		dst = append(dst, b)
	}
	dst = append(dst, closing...)
	return insertRepeated(dst, digits, '0', count(finite && d.has('0'))*(d.width-len(dst)+start))
}

func (f *formatter) appendFloat(dst []byte, d *directive, v *vector.Vector, i int) []byte {
	var negative bool
	switch {
	case v.Type.Kind == types.Decimal:
		value := decimal.At(v, i)
		f.number.digits = decimal.Append(f.number.digits[:0], decimal.Abs(value), 0)
		f.number.point, negative = len(f.number.digits)-v.Type.Scale*count(decimal.Sign(value) != 0), decimal.Sign(value) < 0
	case v.Layout != vector.Floats:
		return nil
	case math.IsNaN(v.Floats[i]):
		return append(dst, "NaN"...)
	case math.IsInf(v.Floats[i], 0):
		f.body = append(f.body[:0], "Infinity"...)
		return f.appendSigned(dst, d, v.Floats[i] < 0, false)
	default:
		f.number.setFloat(v.Floats[i])
		negative = math.Signbit(v.Floats[i])
	}
	f.layOutNumber(d)
	return f.appendSigned(dst, d, negative, true)
}

// layOutNumber rounds the number and writes it to body.
func (f *formatter) layOutNumber(d *directive) {
	const defaultPrecision = 6
	n, precision, scientific := &f.number, d.precision, d.verb == 'e'
	if precision < 0 {
		precision = defaultPrecision
	}
	if d.verb == 'g' {
		precision = max(precision, 1) - 1
		n.round(precision+1, true)
		if scientific = n.point < -3 || n.point > precision+1; !scientific {
			precision -= n.point - 1
		}
	}
	whole := 1
	if scientific {
		n.round(1+precision, true)
	} else {
		n.round(n.point+precision, true)
		whole = n.point
	}
	if f.body = n.appendDigits(f.body[:0], min(0, whole-1), whole); precision > 0 || d.has('#') {
		f.body = n.appendDigits(append(f.body, '.'), whole, whole+precision)
	}
	if exponent := int64(n.point - 1); scientific {
		f.body = calendar.AppendPadded(append(f.body, 'e', "+-"[count(exponent < 0)]), max(exponent, -exponent), 2)
	}
}
