package expr

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Null returns the NULL of a type. The zero Type gives a bare NULL.
func Null(t types.Type) *Literal {
	v := vector.New(t.Nullable())
	v.AppendNull()
	return &Literal{v}
}

// Bool returns TRUE or FALSE.
func Bool(value bool) *Literal {
	v := vector.New(booleanType.Required())
	v.Bools = []bool{value}
	return &Literal{v}
}

// Int returns a constant of any type with the Ints layout, in that layout's unit.
func Int(t types.Type, value int64) *Literal {
	v := vector.New(t.Required())
	v.Ints = []int64{value}
	return &Literal{v}
}

// Double returns a DOUBLE constant.
func Double(value float64) *Literal {
	v := vector.New(doubleType.Required())
	v.Floats = []float64{value}
	return &Literal{v}
}

// String returns a text constant, which is a CHAR of its length.
func String(value string) *Literal {
	v := vector.New(types.Sized(types.Char, utf8.RuneCountInString(value)).Required())
	v.AppendString(value)
	return &Literal{v}
}

// Binary returns a BINARY constant.
func Binary(value []byte) *Literal {
	v := vector.New(types.Sized(types.Binary, len(value)).Required())
	v.AppendBytes(value)
	return &Literal{v}
}

// Interval returns an interval of months or of milliseconds, as syntax.Interval holds it.
func Interval(kind types.Kind, value int64) *Literal {
	if kind == types.IntervalDayTime {
		value *= 1000
	}
	return Int(types.Of(kind), value)
}

// Number reads a numeric literal, signed or not: an INT, BIGINT or DECIMAL, whichever is the first
// to hold it, or with an exponent a DOUBLE.
func Number(text string) (*Literal, error) {
	if strings.ContainsAny(text, "eE") {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, fmt.Errorf("the number %s is out of range for DOUBLE", text)
		}
		return Double(value), nil
	}
	if value, err := strconv.ParseInt(strings.TrimSuffix(text, "."), 10, 64); err == nil {
		if math.MinInt32 <= value && value <= math.MaxInt32 {
			return Int(intType, value), nil
		}
		return Int(bigintType, value), nil
	}
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	if len(strings.TrimLeft(whole, "0"))+len(fraction) > types.MaxDecimalPrecision {
		return nil, fmt.Errorf("the number %s has over %d digits; write it with an exponent for a DOUBLE", text, types.MaxDecimalPrecision)
	}
	return parseLiteral(text, types.DecimalOf(min(len(whole)+len(fraction), types.MaxDecimalPrecision), len(fraction)))
}

// Temporal reads the text of a DATE, TIME, TIMESTAMP or TIMESTAMP_LTZ literal. Its precision is
// the number of fraction digits written.
func Temporal(kind types.Kind, text string) (*Literal, error) {
	_, fraction, _ := strings.Cut(text, ".")
	// A literal is stricter than CAST, which completes a date, or moves it into its month.
	if _, _, ok := parseDate([]byte(text)); kind != types.Time && (!ok || strings.Count(text, "-") != 2) {
		return nil, invalidLiteral(text, kind)
	}
	return parseLiteral(text, types.Sized(kind, min(len(fraction), types.MaxTimePrecision)))
}

func parseLiteral(text string, t types.Type) (*Literal, error) {
	e, err := Coerce(Env{}, String(text), t)
	if l, ok := e.(*Literal); ok && err == nil {
		return l, nil
	}
	return nil, invalidLiteral(text, t.Kind)
}

func invalidLiteral(text string, kind types.Kind) error {
	form := map[types.Kind]string{types.Date: "yyyy-MM-dd", types.Time: "HH:mm:ss", types.Decimal: "digits"}[kind]
	return fmt.Errorf("%q is not a valid %s; write it as %s", text, kind, cmp.Or(form, standardPattern))
}
