package datepattern

import (
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
)

// moment is a time taken apart.
type moment struct {
	days, timeOfDay, nanos int64
	year, month, day       int
}

// Append writes a time with 0 to 999 further nanoseconds. With a zone the time is an instant, to
// be shown there. Without one it is on the wall clock already, and zone fields show UTC.
func (p *Pattern) Append(dst []byte, micros int64, nanos int, zone *calendar.Zone) []byte {
	location, offset := time.UTC, int64(0)
	if zone != nil {
		location, offset = zone.Location(), zone.Offset(micros)
	}
	m := moment{nanos: int64(nanos)}
	m.days, m.timeOfDay = calendar.Split(micros + offset)
	m.year, m.month, m.day = calendar.Civil(m.days)
	for _, t := range p.tokens {
		switch t.letter {
		case 0, '[', ']':
			dst = append(dst, t.text...)
		case 'z', 'V', 'O':
			dst = time.UnixMicro(micros).In(location).AppendFormat(dst, "MST")
		case 'X', 'x', 'Z':
			dst = appendOffset(dst, t, offset)
		default:
			dst = p.appendField(dst, t, &m)
		}
	}
	return dst
}

func (p *Pattern) appendField(dst []byte, t token, m *moment) []byte {
	value := p.clockField(t, m)
	if !t.isNumber() {
		names, first := t.names(p.dialect)
		return append(dst, t.shorten(names[value-first], p.dialect)...)
	}
	if value < 0 {
		dst, value = append(dst, '-'), -value
	}
	if t.width == 2 && p.isYear(t) {
		value %= 100
	}
	return calendar.AppendPadded(dst, value, t.width)
}

func (p *Pattern) isYear(t token) bool {
	return t.letter == 'y' || t.letter == 'Y' || t.letter == 'u' && p.dialect == Modern
}

func (p *Pattern) clockField(t token, m *moment) int64 {
	hour := m.timeOfDay / calendar.Hour
	switch t.letter {
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'a':
		return hour / 12
	case 'm':
		return m.timeOfDay / calendar.Minute % 60
	case 's':
		return m.timeOfDay / calendar.Second % 60
	case 'S':
		if p.dialect == Legacy {
			return m.timeOfDay / calendar.Millisecond % 1000
		}
		return (m.timeOfDay%calendar.Second*1000 + m.nanos) / decimal.Pow10(9-t.width)
	case 'n':
		return m.timeOfDay%calendar.Second*1000 + m.nanos
	case 'N':
		return m.timeOfDay*1000 + m.nanos
	case 'A':
		return m.timeOfDay / calendar.Millisecond
	}
	return int64(p.dateField(t, m))
}

func (p *Pattern) dateField(t token, m *moment) int {
	switch t.letter {
	case 'G':
		return min(max(m.year, 0), 1)
	case 'y':
		return max(m.year, 1-m.year)
	case 'u':
		if p.dialect == Legacy {
			return (calendar.Weekday(m.days)+6)%7 + 1
		}
		return m.year
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'M', 'L':
		return m.month
	case 'd':
		return m.day
	case 'D':
		return calendar.DayOfYear(m.days)
	case 'Y', 'w':
		// A week starts on Sunday, and belongs to the year of its Saturday.
		year, week := calendar.WeekOf(m.days + int64(6-calendar.Weekday(m.days)))
		if t.letter == 'Y' {
			return year
		}
		return week
	case 'W':
		return (m.day+5-calendar.Weekday(m.days))/7 + 1
	case 'F':
		if p.dialect == Legacy {
			return (m.day-1)/7 + 1
		}
		return (m.day-1)%7 + 1
	}
	return calendar.Weekday(m.days) + 1
}

func appendOffset(dst []byte, t token, offset int64) []byte {
	sign := byte('+')
	switch {
	case offset == 0 && t.letter == 'X':
		return append(dst, 'Z')
	case offset < 0:
		sign, offset = '-', -offset
	}
	dst = calendar.AppendPadded(append(dst, sign), offset/calendar.Hour, 2)
	switch {
	case t.letter != 'Z' && t.width == 1:
		return dst
	case t.letter != 'Z' && t.width == 3:
		dst = append(dst, ':')
	}
	return calendar.AppendPadded(dst, offset/calendar.Minute%60, 2)
}
