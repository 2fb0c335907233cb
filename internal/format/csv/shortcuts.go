package csv

import (
	"strings"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

// allows reports whether a shortcut reads what the scanner would in this dialect.
func (d dialect) allows(shortcut scalar.Shortcut) bool {
	if shortcut == scalar.Text || shortcut == unused {
		return d.escape == 0 && d.quote != 0 && len(d.delimiter) == 1 && !d.spaced
	}
	plainCharacters := "0123456789-.truefals"
	if shortcut == scalar.Timestamp {
		plainCharacters += ": TZ"
	}
	return !strings.ContainsAny(string([]byte{d.delimiter[0], d.quote, d.escape}), plainCharacters) &&
		!strings.ContainsAny(d.null, "0123456789") && d.null != "true" && d.null != "false"
}

// plainFields reads fields from slot i on for as long as they are plain, and returns where it stopped.
// It is only a shortcut, and is written out in one piece because Go keeps no register across a call.
func (d *decoder) plainFields(i, p int) (_, _ int) {
	t := d.text
	for ; i < len(d.slots); i++ {
		s, w := &d.slots[i], t.Word(p)
		if s.shortcut == scalar.Int {
			digits := swar.Digits(w)
			n, v := int64(swar.Number(w, digits)), s.vector
			if digits == 0 || !s.endsAt(t, p+digits) || !s.parser.Fits(n) || len(v.Ints) == cap(v.Ints) {
				break
			}
			v.Ints = v.Ints[:len(v.Ints)+1]
			v.Ints[len(v.Ints)-1], p = n, p+digits+s.enderLength
			continue
		}
		if s.shortcut != scalar.Text && s.shortcut != unused {
			break
		}
		start, stop := p, d.delimiters
		if byte(w) == d.quote {
			start, stop = p+1, d.quotes
		}
		// The padding is a stop too, as is any control character up to the carriage return.
		end := start
		first, second := swar.StopsOrBelow(t.Word(end), stop, '\r'+1), swar.StopsOrBelow(t.Word(end+8), stop, '\r'+1)
		for first|second == 0 {
			end += 16
			first, second = swar.StopsOrBelow(t.Word(end), stop, '\r'+1), swar.StopsOrBelow(t.Word(end+8), stop, '\r'+1)
		}
		end += swar.FirstOfTwo(first, second)
		ender := end + start - p
		if !s.endsAt(t, ender) || start > p && t.Byte(end) != d.quote {
			break
		}
		if s.shortcut == scalar.Text && !d.appendASCII(s.vector, start, end) {
			break
		}
		p = ender + s.enderLength
	}
	return i, p
}

func (s *slot) endsAt(t swar.Text, p int) bool { return t.Word(p)&s.enderMask == s.ender }

// appendASCII appends a text that needs no checks, unless it is the null literal.
func (d *decoder) appendASCII(v *vector.Vector, start, end int) bool {
	const block = 32
	n := len(v.Data)
	switch {
	case d.hasNull && string(d.data[start:end]) == d.null:
		return false
	case end-start <= block && cap(v.Data)-n >= block:
		// A copy of a fixed size is two moves, with no branch on the length.
		swar.CopyBlock((*[block]byte)(v.Data[n:n+block]), d.text.Block(start))
		v.Data = v.Data[:n+end-start]
	default:
		v.Data = append(v.Data, d.data[start:end]...)
	}
	v.EndBytes(n)
	return true
}

// plainValue appends a value that is spelled in the plainest way, in quotes or not, if there is one.
func (d *decoder) plainValue(s *slot, p int) int {
	quoted := swar.Bit(d.quote != 0 && d.text.Byte(p) == d.quote)
	end := s.parser.AppendPlain(s.vector, d.text, p+quoted)
	switch {
	case end < 0:
		return -1
	case !s.endsAt(d.text, end+quoted), quoted > 0 && d.text.Byte(end) != d.quote:
		s.vector.Resize(s.vector.Len() - 1)
		return -1
	case d.text.Byte(end+quoted) == '\r':
		return end + quoted + s.enderLength - 1
	}
	return end + quoted
}
