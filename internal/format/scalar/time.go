package scalar

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var errAmbiguousDate = errors.New("the date is ambiguous: its day may come before or after its month; " +
	"write it as yyyy-MM-dd, or read the column as STRING and convert it with TO_DATE or TO_TIMESTAMP and a pattern")

// moment is the parts of a date, a time or a timestamp.
type moment struct {
	days, timeOfDay, offset int64
	nanos                   int
	hasOffset               bool
}

// timeScanner reads the parts of a moment from the front of its text.
type timeScanner struct {
	text              []byte
	failed, ambiguous bool
}

func (s *Parser) appendTime(v *vector.Vector, text []byte) error {
	kind := s.typ.Kind
	scanner := timeScanner{text: text}
	m := scanner.moment(kind != types.Time)
	micros := m.days*calendar.Day + m.timeOfDay
	switch {
	case scanner.failed, len(scanner.text) > 0, kind == types.Time && m.hasOffset:
		return s.notATime(text)
	case scanner.ambiguous:
		return errAmbiguousDate
	case kind == types.Date && (m.timeOfDay != 0 || m.nanos != 0):
		return errors.New("a time of day does not fit DATE; declare the column TIMESTAMP")
	case kind == types.Date:
		v.Ints = append(v.Ints, m.days)
		return nil
	case kind == types.TimestampLTZ && m.hasOffset:
		micros -= m.offset
	case kind == types.TimestampLTZ:
		micros = s.zone.ToUTC(micros)
	case m.hasOffset:
		micros = s.zone.ToWall(micros - m.offset)
	}
	calendar.Put(v, micros, m.nanos)
	return nil
}

func (s *Parser) notATime(text []byte) error {
	example := "2026-03-04 05:06:07"
	switch kind := s.typ.Kind; {
	case len(text) > 0 && len(bytes.Trim(text, "0123456789.")) == 0 && bytes.Count(text, []byte(".")) < 2:
		return fmt.Errorf("a number is not a %s, as its unit is not known; "+
			"declare the column as a number and compute the time from it, for example with TO_TIMESTAMP_LTZ", kind)
	case kind == types.Date:
		example = example[:10]
	case kind == types.Time:
		example = example[11:]
	}
	return fmt.Errorf("not a valid %s, such as %s", s.typ.Kind, example)
}

func (s *timeScanner) moment(withDate bool) (m moment) {
	if withDate {
		if m.days = s.date(); len(s.text) == 0 {
			return m
		}
		s.failed = !s.skip("Tt ,") || s.failed
	}
	m.timeOfDay, m.nanos = s.clock()
	if s.skip(" "); s.word("UTC") || s.word("GMT") || s.word("Z") {
		m.hasOffset = true
	}
	if offset, rest, ok := calendar.ParseOffset(s.text); ok {
		m.offset, m.hasOffset, s.text = offset, true, rest
	}
	return m
}

func (s *timeScanner) date() int64 {
	s.weekday()
	var year, month, day int
	if month = s.monthName(); month > 0 {
		s.skip(". ")
		day, _ = s.number(1, 2)
		s.skip(", ")
		year, _ = s.number(4, 4)
	} else {
		year, month, day = s.dateFromNumber()
	}
	if s.failed = s.failed || !calendar.ValidDate(year, month, day); s.failed {
		return 0
	}
	return calendar.Days(year, month, day)
}

// dateFromNumber reads a date that starts with its year, its day, or the number of its month.
func (s *timeScanner) dateFromNumber() (year, month, day int) {
	sign := 1
	if s.word("-") {
		sign = -1
	}
	s.word("+")
	first, digits := s.number(1, 8)
	if digits == 8 {
		return first / 10000, first / 100 % 100, first % 100
	}
	dotted := bytes.HasPrefix(s.text, []byte("."))
	s.skip("-/. ")
	month = s.monthName()
	named := month > 0
	if !named {
		month, _ = s.number(1, 2)
	}
	s.failed = !s.skip("-/., ") || digits > 5 || s.failed
	if digits >= 4 {
		day, _ = s.number(1, 2)
		return sign * first, month, day
	}
	year, _ = s.number(4, 4)
	switch {
	case sign < 0:
		s.failed = true
	case named, dotted, first > 12, first == month: // Those who write points put the day first.
	case month > 12:
		return year, first, month
	default:
		s.ambiguous = true
	}
	return year, month, first
}

func (s *timeScanner) clock() (timeOfDay int64, nanos int) {
	var minute, second, fraction int
	hour, digits := s.number(1, 6)
	switch {
	case digits == 6:
		hour, minute, second = hour/10000, hour/100%100, hour%100
	case digits <= 2 && s.word(":"):
		if minute, _ = s.number(2, 2); !s.word(":") {
			break
		}
		second, _ = s.number(2, 2)
		if s.word(".") || s.word(",") {
			fraction, digits = s.number(1, types.MaxTimePrecision)
			fraction *= int(powers[types.MaxTimePrecision-digits])
			s.skip("0123456789")
		}
	default:
		s.failed = true
	}
	s.skip(" \u202f")
	if afternoon := s.word("PM"); afternoon || s.word("AM") {
		s.failed = s.failed || hour < 1 || hour > 12
		if hour %= 12; afternoon {
			hour += 12
		}
	}
	s.failed = s.failed || hour > 23 || minute > 59 || second > 59
	return int64(hour*3600+minute*60+second)*calendar.Second + int64(fraction/1000), fraction % 1000
}

// weekday passes over the name of a day, which says nothing that the date does not.
func (s *timeScanner) weekday() {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if s.name(day.String()) {
			s.skip(", ")
			return
		}
	}
}

// monthName reads the English name of a month, or returns 0.
func (s *timeScanner) monthName() int {
	for month := time.January; month <= time.December; month++ {
		if s.name(month.String()) {
			return int(month)
		}
	}
	return 0
}

// name reads a name or its first three letters.
func (s *timeScanner) name(name string) bool { return s.word(name) || s.word(name[:3]) }

// word reads a word in any case, if it comes next.
func (s *timeScanner) word(word string) bool {
	if len(s.text) < len(word) || s.text[0]|0x20 != word[0]|0x20 || !bytes.EqualFold(s.text[:len(word)], []byte(word)) {
		return false
	}
	s.text = s.text[len(word):]
	return true
}

// skip passes over any of the characters, and reports whether there was one.
func (s *timeScanner) skip(characters string) bool {
	before := len(s.text)
	s.text = bytes.TrimLeft(s.text, characters)
	return len(s.text) < before
}

func (s *timeScanner) number(least, most int) (value, digits int) {
	n, rest, ok := calendar.ParseDigits(s.text, least, most)
	if !ok {
		s.failed = true
		return 0, 0
	}
	digits, s.text = len(s.text)-len(rest), rest
	return int(n), digits
}
