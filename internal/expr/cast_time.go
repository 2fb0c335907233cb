package expr

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// wallClock reads and writes any date, time or timestamp as microseconds on the session's wall clock.
type wallClock struct{ zone *calendar.Zone }

func newWallClock(env Env) wallClock { return wallClock{calendar.NewZone(env.Zone)} }

func (c wallClock) read(v *vector.Vector, i int) (wall int64, nanos int) {
	wall, nanos = calendar.At(v, i)
	switch v.Type.Kind {
	case types.Date:
		wall *= calendar.Day
	case types.TimestampLTZ:
		wall = c.zone.ToWall(wall)
	}
	return wall, nanos
}

func (c wallClock) put(out *vector.Vector, wall int64, nanos int) {
	switch out.Type.Kind {
	case types.Date:
		out.Ints = append(out.Ints, calendar.FloorDiv(wall, calendar.Day))
	case types.Time:
		calendar.Put(out, calendar.FloorMod(wall, calendar.Day), 0)
	case types.TimestampLTZ:
		calendar.Put(out, c.zone.ToUTC(wall), nanos)
	default:
		calendar.Put(out, wall, nanos)
	}
}

func convertTemporal(env Env, from, to types.Type) (conversion, bool) {
	switch {
	case sameUnit(from, to) && from.Precision <= to.Precision:
		return conversion{}, true
	case from.Kind == to.Kind:
		env.Zone = nil // a trip through the wall clock would lose a repeated hour
	}
	clock := newWallClock(env)
	return conversion{kernel: appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		wall, nanos := clock.read(args[0], i)
		clock.put(out, wall, nanos)
		return nil
	})}, from.Kind == to.Kind || from.Kind.IsTimestamp() || to.Kind.IsTimestamp()
}

// integerToInterval takes a number as months or milliseconds.
func integerToInterval(to types.Type) conversion {
	if to.Kind == types.IntervalYearMonth {
		return conversion{}
	}
	overflow := overflowError(to)
	return conversion{canFail: true, kernel: map1(func(millis int64) (int64, error) {
		if micros, fits := decimal.ToInt64(decimal.MulInt64(millis, calendar.Millisecond)); fits {
			return micros, nil
		}
		return 0, overflow
	})}
}

func temporalFromText(env Env, kind types.Kind, invalid error) Kernel {
	clock, parse := newWallClock(env), parseTimestamp
	switch kind {
	case types.Date:
		parse = parseDate
	case types.Time:
		parse = parseTime
	}
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		wall, nanos, ok := parse(args[0].Bytes(i))
		if !ok {
			return invalid
		}
		clock.put(out, wall, nanos)
		return nil
	})
}

// scanner reads the numbers of a date or time. After a mismatch ok stays false.
type scanner struct {
	rest []byte
	ok   bool
}

func (s *scanner) number(least, most int) int {
	n, rest, ok := calendar.ParseDigits(s.rest, least, most)
	s.rest, s.ok = rest, s.ok && ok
	return int(n)
}

func (s *scanner) skip(c byte) bool {
	found := len(s.rest) > 0 && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// part reads a separator and a number of one or two digits. If the separator is missing, so is the
// part: it gets the value absent, or is a mismatch if that is negative.
func (s *scanner) part(separator byte, absent int) int {
	if s.skip(separator) {
		return s.number(1, 2)
	}
	s.ok = s.ok && absent >= 0
	return absent
}

// timeOfDay reads hours, minutes, seconds and a fraction.
func (s *scanner) timeOfDay(absent int) (micros int64, nanos int) {
	hour, minute, second := s.number(1, 2), s.part(':', absent), s.part(':', absent)
	if s.skip('.') {
		before := len(s.rest)
		nanos = s.number(0, 9)
		nanos *= int(decimal.Pow10(9 - (before - len(s.rest))))
	}
	s.ok = s.ok && minute < 60 && second < 60
	return int64(hour*3600+minute*60+second)*calendar.Second + int64(nanos/1000), nanos % 1000
}

// parseDate reads year[-month[-day]], and ignores what follows a space.
func parseDate(text []byte) (wall int64, nanos int, ok bool) {
	text, _, _ = bytes.Cut(trimBlanks(text), []byte(" "))
	s := scanner{text, true}
	year, month, day := s.number(1, 4), s.part('-', 1), s.part('-', 1)
	return calendar.Days(year, month, day) * calendar.Day, 0, s.ok && len(s.rest) == 0 && calendar.ValidDate(year, month, day)
}

// parseTime reads hour[:minute[:second[.fraction]]], and, as Flink does, adds an offset that follows.
func parseTime(text []byte) (wall int64, nanos int, ok bool) {
	s := scanner{trimBlanks(text), true}
	wall, _ = s.timeOfDay(0)
	ok = s.ok && wall < calendar.Day
	if offset, rest, found := calendar.ParseOffset(s.rest); found && len(s.rest) > 1 {
		wall, s.rest = wall+offset, rest
	}
	return wall, 0, ok && len(s.rest) == 0
}

// parseTimestamp reads a date and, after a space, a time. Like java.time, it takes a day up to the
// 31st as the last of a shorter month, and 24:00:00 as the next midnight.
func parseTimestamp(text []byte) (wall int64, nanos int, ok bool) {
	s := scanner{text, true}
	year, month, day := s.number(4, 4), s.part('-', -1), s.part('-', -1)
	if s.skip(' ') {
		wall, nanos = s.timeOfDay(-1)
	}
	ok = s.ok && len(s.rest) == 0 && wall <= calendar.Day && year > 0 && calendar.ValidDate(year, month, 1) && 1 <= day && day <= 31
	return calendar.Days(year, month, min(day, calendar.DaysInMonth(year, month)))*calendar.Day + wall, nanos, ok
}
