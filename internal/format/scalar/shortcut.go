package scalar

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// The functions of this file read the plainest spelling of a value in place, from position p, and
// return the position after it. The caller checks that the value does end there. For any other
// spelling they return a negative position, and the caller turns to Append.

// mostDigits is how many digits always fit an int64.
const mostDigits = 18

var powers = [32]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// ReadInt reads an integer of up to 18 digits.
func ReadInt(t swar.Text, p int) (n int64, end int) {
	w := t.Word(p)
	digits := swar.Digits(w)
	if digits == 0 {
		return readAnyInt(t, p)
	}
	if !isDigit(t.Byte(p + digits)) {
		return int64(swar.Number(w, digits)), p + digits
	}
	second := t.Word(p + 8)
	marks := swar.Outside(second, '0', '9')
	if marks == 0 {
		return readAnyInt(t, p)
	}
	digits = swar.First(marks)
	return int64(swar.Number(w, 8)*powers[digits&31] + swar.Number(second, digits)), p + 8 + digits
}

func readAnyInt(t swar.Text, p int) (n int64, end int) {
	sign := int64(1)
	if t.Byte(p) == '-' {
		sign, p = -1, p+1
	}
	value, end := moreDigits(t, p, 0)
	if uint(end-p-1) >= mostDigits {
		return 0, -1
	}
	return sign * int64(value), end
}

// moreDigits extends a number by the digits at p. The caller checks that they were not too many.
func moreDigits(t swar.Text, p int, value uint64) (_ uint64, end int) {
	for {
		w := t.Word(p)
		digits := swar.Digits(w)
		if digits == 0 {
			return value, p
		}
		value, p = value*powers[digits&31]+swar.Number(w, digits), p+digits
		if digits < 8 {
			return value, p
		}
	}
}

// divisors are the powers of ten, and from half way on their negatives.
var divisors = [64]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
	32: -1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14, -1e15, -1e16, -1e17,
}

// Power returns 10 to the power of n, which is from 0 to 18.
func Power(n int) uint64 { return powers[n&31] }

// Unscale returns the value of digits of which scale follow the point; sign is 1 for a negative one.
// Up to 2^53 a float64 holds the digits exactly, so one division rounds rightly.
func Unscale(digits uint64, scale, sign int) float64 {
	return float64(int64(digits)) / divisors[(scale+32*sign)&63]
}

// ReadDouble reads a number whose digits a float64 holds exactly.
func ReadDouble(t swar.Text, p int) (f float64, end int) {
	sign := swar.Bit(t.Byte(p) == '-')
	digits, scale, end := readUnscaled(t, p+sign)
	if digits > 1<<53 {
		return 0, -1
	}
	return Unscale(digits, scale, sign), end
}

// readUnscaled reads up to 18 digits with an optional point among them.
func readUnscaled(t swar.Text, p int) (value uint64, scale, end int) {
	w := t.Word(p)
	digits := swar.Digits(w)
	if digits == 0 {
		return 0, 0, -1
	}
	if value, end = swar.Number(w, digits), p+digits; digits == 8 {
		value, end = moreDigits(t, end, value)
	}
	if t.Byte(end) == '.' {
		w = t.Word(end + 1)
		if scale = swar.Digits(w); scale == 0 {
			return 0, 0, -1
		}
		value = value*powers[scale&31] + swar.Number(w, scale)
		if point := end; scale < 8 {
			end += 1 + scale
		} else {
			value, end = moreDigits(t, point+9, value)
			scale = end - point - 1
		}
	}
	if end-p > mostDigits {
		return 0, 0, -1
	}
	return value, scale, end
}

// ReadFloat is ReadDouble for a FLOAT.
func ReadFloat(t swar.Text, p int) (f float64, end int) {
	const dropped = 1<<29 - 1
	f, end = ReadDouble(t, p)
	if math.Float64bits(f)&dropped == dropped/2+1 {
		return 0, -1 // Halfway between two floats, a second rounding may go the wrong way.
	}
	return float64(float32(f)), end
}

// ReadBool reads true or false.
func ReadBool(t swar.Text, p int) (b bool, end int) {
	switch block := t.Block(p); {
	case string(block[:4]) == "true":
		return true, p + 4
	case string(block[:5]) == "false":
		return false, p + 5
	}
	return false, -1
}

// ReadDecimal reads a narrow decimal that needs no rounding.
func (s *Parser) ReadDecimal(t swar.Text, p int) (unscaled int64, end int) {
	sign := int64(1)
	if t.Byte(p) == '-' {
		sign, p = -1, p+1
	}
	value, scale, end := readUnscaled(t, p)
	missing := s.typ.Scale - scale
	if missing < 0 || value >= powers[s.typ.Precision-missing] {
		return 0, -1
	}
	return sign * int64(value*powers[missing]), end
}

// ReadDate reads yyyy-MM-dd.
func (s *Parser) ReadDate(t swar.Text, p int) (days int64, end int) {
	text := [2]uint64{t.Word(p), t.Word(p+8) & 0xffff}
	if text[0] != s.lastDate[0] || text[1] != s.lastDate[1] {
		const dashes, dashMask = '-'<<32 | '-'<<56, 0xff<<32 | 0xff<<56
		digits := text[0]&0xffffffff | text[0]>>40&0xffff<<32 | text[1]<<48
		n := int(swar.Number(digits, 8))
		year, month, day := n/10000, n/100%100, n%100
		if text[0]&dashMask != dashes || swar.Digits(digits) < 8 || !calendar.ValidDate(year, month, day) {
			return 0, -1
		}
		s.lastDate, s.lastDays = text, calendar.Days(year, month, day)
	}
	return s.lastDays, p + 10
}

// ReadTimestamp reads a date, a space or T, HH:mm:ss, up to 7 fraction digits and an optional Z.
func (s *Parser) ReadTimestamp(t swar.Text, p int) (micros int64, end int) {
	// Events come in order of time, so most share their minute with the one before.
	if (t.Word(p) != s.lastMinute[0] || t.Word(p+8) != s.lastMinute[1]) && !s.readMinute(t, p) {
		return 0, -1
	}
	w := t.Word(p + 16)
	tens, ones := byte(w>>8)-'0', byte(w>>16)-'0'
	if byte(w) != ':' || tens > 5 || ones > 9 || s.lastMinute[0] == 0 {
		return 0, -1
	}
	micros, end = s.lastMicros+int64(tens*10+ones)*calendar.Second, p+19
	if byte(w>>24) == '.' {
		w = t.Word(p + 20)
		digits := swar.Digits(w)
		if uint(digits-1) >= 7 {
			return 0, -1
		}
		if kept := min(digits, s.typ.Precision); kept > 0 {
			micros += int64(swar.Number(w, kept) * powers[(6-kept)&31])
		}
		end += 1 + digits
	}
	switch utc, instant := t.Byte(end) == 'Z', s.typ.Kind == types.TimestampLTZ; {
	case utc && instant:
		return micros, end + 1
	case utc:
		return s.zone.ToWall(micros), end + 1
	case instant:
		return s.zone.ToUTC(micros), end
	}
	return micros, end
}

// readMinute remembers the value of the 16 bytes at p, if they are a date, a space or T, and HH:mm.
func (s *Parser) readMinute(t swar.Text, p int) bool {
	days, end := s.ReadDate(t, p)
	if end < 0 {
		return false
	}
	clock := t.Word(end + 1)
	digits := clock&0xffff | clock>>8&0xffff0000
	n := int64(swar.SmallNumber(digits, 4))
	if b := t.Byte(end); b != ' ' && b != 'T' || byte(clock>>16) != ':' || swar.Digits(digits) < 4 || n >= 2400 || n%100 >= 60 {
		return false
	}
	s.lastMinute, s.lastMicros = [2]uint64{t.Word(p), t.Word(p + 8)}, days*calendar.Day+n/100*calendar.Hour+n%100*calendar.Minute
	return true
}

// CopyText appends to v.Data the bytes from p up to the first that is in one of the stops, which are
// ASCII words from swar.Repeat. It returns a negative position if they are not UTF-8, or if it reaches limit.
func CopyText(v *vector.Vector, t swar.Text, p, limit int, stop, otherStop uint64) (end int) {
	n := len(v.Data)
	room := v.Data[n:min(cap(v.Data), n+max(0, limit-p))]
	i := 0
	for ; i < len(room)-15; i += 16 {
		block := (*[16]byte)(room[i : i+16 : i+16])
		*block = [16]byte(t.Block(p + i)[:])
		if first, second := swar.Stops(t.Word(p+i), stop, otherStop), swar.Stops(t.Word(p+i+8), stop, otherStop); first|second != 0 {
			i += swar.FirstOfTwo(first, second)
			break
		}
	}
	v.Data, p = v.Data[:n+i], p+i
	if b := t.Byte(p); b == byte(stop) || b == byte(otherStop) {
		return p
	}
	return copyAnyText(v, t, p, limit, stop, otherStop)
}

func copyAnyText(v *vector.Vector, t swar.Text, p, limit int, stop, otherStop uint64) (end int) {
	for start := len(v.Data); p < limit; p += 8 {
		w := t.Word(p)
		v.Data = binary.LittleEndian.AppendUint64(v.Data, w)
		if marks := swar.Equal(w, stop) | swar.Equal(w, otherStop); marks != 0 {
			length := swar.First(marks)
			if v.Data = v.Data[:len(v.Data)-8+length]; !utf8.Valid(v.Data[start:]) {
				break
			}
			return p + length
		}
	}
	return -1
}

// AppendPlain appends a value to v by the column's shortcut, unless that is Text.
func (s *Parser) AppendPlain(v *vector.Vector, t swar.Text, p int) (end int) {
	var n int64
	var f float64
	switch s.Shortcut {
	case Int:
		if n, end = ReadInt(t, p); !s.Fits(n) {
			return -1
		}
	case Decimal:
		n, end = s.ReadDecimal(t, p)
	case Date:
		n, end = s.ReadDate(t, p)
	case Timestamp:
		n, end = s.ReadTimestamp(t, p)
	case Double:
		f, end = ReadDouble(t, p)
	case Float:
		f, end = ReadFloat(t, p)
	case Bool:
		var b bool
		if b, end = ReadBool(t, p); end >= 0 {
			v.Bools = append(v.Bools, b)
		}
		return end
	default:
		return -1
	}
	switch {
	case end < 0:
	case v.Layout == vector.Ints:
		v.Ints = append(v.Ints, n)
	default:
		v.Floats = append(v.Floats, f)
	}
	return end
}
