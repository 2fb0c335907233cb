package datepattern

import (
	"bytes"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
)

// Parsed is a time that was read. Fields that the pattern lacks are those of 1970-01-01 00:00.
type Parsed struct {
	Wall int64
	// Offset is how far Wall is ahead of UTC, if HasOffset says that the text told.
	Offset    int64
	HasOffset bool
}

// fields is the state of a parse.
type fields struct {
	Parsed
	rest                        []byte
	year, month, day            int64
	dayOfYear                   int64 // or -1, as are the next two
	hourOfHalf, half            int64
	hour, minute, second, micro int64
	invalid                     bool
}

// Parse reads a time. The Legacy dialect ignores text that is left over.
func (p *Pattern) Parse(text []byte) (Parsed, bool) {
	f := fields{rest: text, year: 1970, month: 1, day: 1, dayOfYear: -1, hourOfHalf: -1, half: -1}
	if _, ok := p.parseSection(&f, 0); !ok {
		return Parsed{}, false
	}
	if f.hourOfHalf >= 0 && (f.half >= 0 || p.dialect == Legacy) {
		f.hour = f.hourOfHalf + 12*max(f.half, 0)
	}
	timeOfDay := f.hour*calendar.Hour + f.minute*calendar.Minute + f.second*calendar.Second + f.micro
	if p.dialect == Modern {
		if len(f.rest) > 0 || f.invalid || timeOfDay > calendar.Day {
			return Parsed{}, false
		}
		f.day = min(f.day, int64(calendar.DaysInMonth(int(f.year), int(f.month))))
	}
	if f.dayOfYear >= 0 {
		f.month, f.day = 1, f.dayOfYear
	}
	days := calendar.AddMonths(calendar.Days(int(f.year), 1, 1), f.month-1) + f.day - 1
	f.Wall = days*calendar.Day + timeOfDay
	return f.Parsed, days < calendar.MaxDays
}

// parseSection reads the tokens from first to the bracket that closes them, whose place it returns.
func (p *Pattern) parseSection(f *fields, first int) (end int, ok bool) {
	ok = true
	for end = first; end < len(p.tokens) && p.tokens[end].letter != ']'; end++ {
		if p.tokens[end].letter != '[' {
			ok = ok && p.parseToken(f, end)
			continue
		}
		before := *f
		var matched bool
		if end, matched = p.parseSection(f, end+1); !matched {
			*f = before
		}
	}
	return end, ok
}

func (p *Pattern) parseToken(f *fields, i int) (ok bool) {
	t := p.tokens[i]
	switch t.letter {
	case 0:
		f.rest, ok = bytes.CutPrefix(f.rest, []byte(t.text))
		return ok
	case 'V', 'z', 'O', 'X', 'x', 'Z':
		return f.parseZone()
	}
	if p.dialect == Legacy {
		f.rest = bytes.TrimLeft(f.rest, " \t")
	}
	if !t.isNumber() {
		return p.parseName(f, t)
	}
	least, most := p.digits(f.rest, i)
	value, rest, ok := calendar.ParseDigits(f.rest, least, most)
	if p.isYear(t) && len(f.rest)-len(rest) == 2 {
		value = p.fullYear(value, t.width)
	}
	f.rest = rest
	p.store(f, t, value)
	return ok
}

// digits returns how many digits token i may take from the start of text.
func (p *Pattern) digits(text []byte, i int) (least, most int) {
	const longest = 9 // keeps every sum of fields within 64 bits
	t, reserved := p.tokens[i], 0
	for _, next := range p.tokens[i+1:] {
		if !next.isNumber() {
			break
		}
		reserved += next.width
	}
	switch {
	case p.dialect == Legacy && reserved > 0:
		return 1, min(t.width, longest)
	case p.dialect == Legacy:
		return 1, longest
	case t.width > 1 || t.letter == 'S':
		return t.width, min(t.width, longest)
	}
	_, rest, _ := calendar.ParseDigits(text, 0, 2*longest)
	return 1, min(len(text)-len(rest)-reserved, longest)
}

// fullYear reads a year of two digits.
func (p *Pattern) fullYear(year int64, width int) int64 {
	switch {
	case p.dialect == Modern && width == 2:
		return 2000 + year
	case p.dialect == Legacy && width <= 2:
		earliest := int64(time.Now().Year() - 80)
		return earliest + calendar.FloorMod(year-earliest, 100)
	}
	return year
}

func (p *Pattern) parseName(f *fields, t token) bool {
	names, first := t.names(p.dialect)
	for i, name := range names {
		spellings := [...]string{t.shorten(name, p.dialect), ""}
		if p.dialect == Legacy {
			spellings = [...]string{name, name[:min(3, len(name))]}
		}
		for _, spelling := range spellings {
			text := f.rest[:min(len(spelling), len(f.rest))]
			if spelling != "" && (string(text) == spelling || p.dialect == Legacy && bytes.EqualFold(text, []byte(spelling))) {
				f.rest = f.rest[len(text):]
				p.store(f, t, first+int64(i))
				return true
			}
		}
	}
	return false
}

// store keeps the fields that make up a time, and notes values out of range.
func (p *Pattern) store(f *fields, t token, value int64) {
	least, most := int64(0), value
	switch t.letter {
	case 'y', 'u', 'Y':
		if p.isYear(t) {
			f.year, least = value, 1
		}
	case 'M', 'L':
		f.month, least, most = value, 1, 12
	case 'd':
		f.day, least, most = value, 1, 31
	case 'D':
		f.dayOfYear, least, most = value, 1, 366
	case 'H':
		f.hour, most = value, 24
	case 'k':
		f.hour, most = value%24, 24
	case 'K':
		f.hourOfHalf, most = value, 11
	case 'h':
		if f.hourOfHalf, most = value, 12; value == 12 {
			f.hourOfHalf = 0
		}
	case 'a':
		f.half = value
	case 'm':
		f.minute, most = value, 59
	case 's':
		f.second, most = value, 59
	case 'n':
		f.micro = value / 1000
	case 'S':
		if f.micro = value * calendar.Millisecond; p.dialect == Modern {
			f.micro = value * decimal.Pow10(9-t.width) / 1000
		}
	}
	f.invalid = f.invalid || value < least || value > most
}

// parseZone reads an offset, or UTC or GMT with or without one.
func (f *fields) parseZone() bool {
	named := bytes.HasPrefix(f.rest, []byte("UTC")) || bytes.HasPrefix(f.rest, []byte("GMT"))
	if named {
		f.rest = f.rest[3:]
	}
	offset, rest, ok := calendar.ParseOffset(f.rest)
	if f.HasOffset = true; ok {
		f.Offset, f.rest = offset, rest
	}
	return ok || named
}
