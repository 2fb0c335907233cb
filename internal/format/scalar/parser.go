// Package scalar reads and writes single values as text, by the rules that the text formats share:
// a spelling with one meaning is read, and one that is ambiguous or does not fit its column is refused.
package scalar

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// ErrEncoding is the fault of text that is not UTF-8.
var ErrEncoding = errors.New("the text is not UTF-8; it may be Windows-1252 or Latin-1: save or convert it as UTF-8")

// ErrNull is the fault of a NULL in a NOT NULL column.
var ErrNull = errors.New("there is no value, and the column is NOT NULL")

// Shortcut names the plain spelling of a type that can be read in place, by the method of that name.
type Shortcut uint8

// The shortcuts. A type with none goes through Append.
const (
	None Shortcut = iota
	Text
	Int
	Double
	Float
	Decimal
	Bool
	Date
	Timestamp
)

// Parser reads the values of one column. It is used by one goroutine at a time.
type Parser struct {
	Shortcut Shortcut
	// least and spread give the range of an integer or a narrow decimal.
	least  int64
	spread uint64
	typ    types.Type
	zone   *calendar.Zone
	// lastDate and lastMinute are the text of what was read last, and lastDays and lastMicros their values.
	lastDate, lastMinute [2]uint64
	lastDays, lastMicros int64
	scratch              []byte
}

// NewParser returns a parser for a type that is not nested. Times with no offset are in zone.
func NewParser(t types.Type, zone *time.Location) Parser {
	s := Parser{typ: t.Nullable(), zone: calendar.NewZone(zone), lastDate: [2]uint64{1: math.MaxUint64}}
	least, greatest := t.Kind.Range()
	switch narrow := vector.LayoutOf(t) == vector.Ints; {
	case t.Kind.IsText():
		s.Shortcut = Text
	case t.Kind.IsInteger():
		s.Shortcut = Int
	case t.Kind == types.Double:
		s.Shortcut = Double
	case t.Kind == types.Float:
		s.Shortcut = Float
	case t.Kind == types.Boolean:
		s.Shortcut = Bool
	case t.Kind == types.Date:
		s.Shortcut = Date
	case t.Kind == types.Decimal && narrow:
		s.Shortcut, greatest = Decimal, decimal.Pow10(t.Precision)-1
		least = -greatest
	case t.Kind.IsTimestamp() && narrow:
		s.Shortcut = Timestamp
	}
	s.least, s.spread = least, uint64(greatest-least)
	return s
}

// Fits reports whether an integer is in the column's range.
func (s *Parser) Fits(n int64) bool { return uint64(n-s.least) <= s.spread }

// Append adds the value that text spells to v, or returns why it cannot and adds nothing.
func (s *Parser) Append(v *vector.Vector, text []byte) error {
	kind := s.typ.Kind
	if kind.IsText() {
		if !utf8.Valid(text) {
			return ErrEncoding
		}
		v.AppendBytes(text)
		return nil
	}
	switch text = bytes.TrimSpace(text); {
	case kind.IsNumeric(), kind.IsInterval():
		return s.appendNumber(v, text)
	case kind == types.Boolean:
		return appendBool(v, text)
	case kind.IsBinary():
		return appendBase64(v, text)
	case kind == types.Null:
		v.AppendNull()
		return nil
	}
	return s.appendTime(v, text)
}

func appendBool(v *vector.Vector, text []byte) error {
	for i, word := range [...]string{"false", "true", "0", "1", "no", "yes", "f", "t", "n", "y", "off", "on"} {
		if bytes.EqualFold(text, []byte(word)) {
			v.Bools = append(v.Bools, i%2 == 1)
			return nil
		}
	}
	return errors.New("not a BOOLEAN: expected true or false, yes or no, 1 or 0")
}

func appendBase64(v *vector.Vector, text []byte) error {
	start := len(v.Data)
	data, err := base64.RawStdEncoding.AppendDecode(v.Data, bytes.TrimRight(text, "="))
	if err != nil {
		return errors.New("not Base64, which is how binary values are written")
	}
	v.Data = data
	v.EndBytes(start)
	return nil
}

func (s *Parser) appendNumber(v *vector.Vector, text []byte) error {
	text, err := s.plainNumber(text)
	switch {
	case err != nil:
		return err
	case s.typ.Kind.IsApproximate():
		return s.appendFloat(v, text)
	case s.typ.Kind != types.Decimal:
		return s.appendInt(v, text)
	}
	value, err := decimal.Parse(text, s.typ.Precision, s.typ.Scale)
	switch {
	case errors.Is(err, decimal.ErrRange):
		return s.outOfRange()
	case err != nil:
		return s.notANumber()
	}
	decimal.Put(v, value)
	return nil
}

func (s *Parser) appendFloat(v *vector.Vector, text []byte) error {
	bits := 64
	if s.typ.Kind == types.Float {
		bits = 32
	}
	f, err := strconv.ParseFloat(swar.String(text), bits)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return s.outOfRange()
	case err != nil:
		return s.notANumber()
	}
	v.Floats = append(v.Floats, f)
	return nil
}

func (s *Parser) appendInt(v *vector.Vector, text []byte) error {
	wide, err := decimal.Parse(text, types.MaxDecimalPrecision, 0)
	n, narrow := decimal.ToInt64(wide)
	switch {
	case errors.Is(err, decimal.ErrSyntax):
		return s.notANumber()
	case err != nil, !narrow, !s.Fits(n):
		return s.outOfRange()
	case !isWhole(text):
		return fmt.Errorf("a fraction does not fit %s; declare the column DOUBLE or DECIMAL", s.typ)
	}
	v.Ints = append(v.Ints, n)
	return nil
}

// isWhole reports whether a well-formed number has only zeros after its point, once its exponent has moved that.
func isWhole(text []byte) bool {
	exponent := 0
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		exponent, _ = strconv.Atoi(string(text[at+1:])) // Out of range, it is the nearest int.
		text = text[:at]
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	if fraction = bytes.TrimRight(fraction, "0"); len(fraction) > 0 {
		return exponent >= len(fraction)
	}
	significant := bytes.TrimRight(whole, "0")
	return len(bytes.TrimLeft(significant, "+-")) == 0 || exponent >= len(significant)-len(whole)
}

func (s *Parser) notANumber() error { return fmt.Errorf("not a number, and the column is %s", s.typ) }

func (s *Parser) outOfRange() error {
	return fmt.Errorf("out of the range of %s; declare a wider type", s.typ)
}
