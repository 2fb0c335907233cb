// Package datepattern writes and reads times by Java's patterns, such as yyyy-MM-dd, with the
// names and weeks of the United States. Times are microseconds on a wall clock.
package datepattern

import (
	"errors"
	"fmt"
	"strings"

	"github.com/runnel-sql/runnel/internal/calendar"
)

// Dialect is one of Java's two readings of a pattern. Flink's functions use both.
type Dialect uint8

const (
	// Modern is java.time's DateTimeFormatter: S is a fraction, [] is optional, and parsing is strict.
	Modern Dialect = iota
	// Legacy is SimpleDateFormat: S counts milliseconds, and fields that are too large carry over.
	Legacy
)

// widest is the most times that a letter may be repeated.
const widest = 18

var letters = [...]string{Modern: "GuyDMLdQqYwWEecFahKkHmsSAnNVzOXxZ[]", Legacy: "GyYMLwWDdFEuaHkKhmsSzZX"}

const zoneLetters = "VzOXxZ"

// Pattern is a compiled pattern. It is immutable.
type Pattern struct {
	dialect Dialect
	tokens  []token
}

// token is a letter repeated width times, a bracket, or, with no letter, plain text.
type token struct {
	letter byte
	width  int
	text   string
}

// Compile checks a pattern.
func Compile(pattern string, dialect Dialect) (*Pattern, error) {
	p := &Pattern{dialect: dialect}
	for rest := pattern; rest != ""; {
		t, size, err := nextToken(rest, dialect)
		if err != nil {
			return nil, fmt.Errorf("date pattern %q: %w", pattern, err)
		}
		p.tokens, rest = append(p.tokens, t), rest[size:]
	}
	return p, nil
}

func nextToken(rest string, dialect Dialect) (t token, size int, err error) {
	c := rest[0]
	known := strings.IndexByte(letters[dialect], c) >= 0
	switch {
	case c == '\'':
		return quotedToken(rest)
	case known && (c == '[' || c == ']'):
		return token{letter: c}, 1, nil
	case known:
		width := len(rest) - len(strings.TrimLeft(rest, rest[:1]))
		if width > widest || c == 'S' && dialect == Modern && width > 9 {
			return t, 0, fmt.Errorf("too many of the letter %c", c)
		}
		return token{letter: c, width: width}, width, nil
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return t, 0, fmt.Errorf("unknown letter %c; put plain text in single quotes", c)
	}
	return token{text: rest[:1]}, 1, nil
}

// quotedToken reads text in quotes. Two quotes stand for one, inside or alone.
func quotedToken(rest string) (t token, size int, err error) {
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] != '\'':
		case i == 1:
			return token{text: "'"}, 2, nil
		case strings.HasPrefix(rest[i:], "''"):
			i++
		default:
			return token{text: strings.ReplaceAll(rest[1:i], "''", "'")}, i + 1, nil
		}
	}
	return t, 0, errors.New("a quote is not closed")
}

func (p *Pattern) uses(letters string) bool {
	for _, t := range p.tokens {
		if strings.IndexByte(letters, t.letter) >= 0 {
			return true
		}
	}
	return false
}

// HasZone reports whether the pattern shows a zone or an offset.
func (p *Pattern) HasZone() bool { return p.uses(zoneLetters) }

// Resolution returns the length of the periods within which the text stays the same, or 0.
func (p *Pattern) Resolution() int64 {
	switch {
	case p.uses("SAnN" + zoneLetters):
		return 0
	case p.uses("s"):
		return calendar.Second
	case p.uses("m"):
		return calendar.Minute
	case p.uses("ahKkH"):
		return calendar.Hour
	}
	return calendar.Day
}

// isNumber tells the tokens that are written in digits from those that are names.
func (t token) isNumber() bool {
	switch t.letter {
	case 'M', 'L', 'Q', 'q', 'e', 'c':
		return t.width < 3
	case 0, '[', ']', 'G', 'E', 'a':
		return false
	}
	return strings.IndexByte(zoneLetters, t.letter) < 0
}

var (
	months   = []string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
	weekdays = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
	quarters = []string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}
	halves   = []string{"AM", "PM"}
)

// names returns what a named token can show. The first stands for the value first.
func (t token) names(dialect Dialect) (names []string, first int64) {
	switch long := t.width == 4; t.letter {
	case 'M', 'L':
		return months, 1
	case 'Q', 'q':
		if long {
			return quarters, 1
		}
		return []string{"Q1", "Q2", "Q3", "Q4"}, 1
	case 'G':
		if long && dialect == Modern {
			return []string{"Before Christ", "Anno Domini"}, 0
		}
		return []string{"BC", "AD"}, 0
	case 'a':
		return halves, 0
	}
	return weekdays, 1
}

// shorten cuts a name to the token's style.
func (t token) shorten(name string, dialect Dialect) string {
	switch {
	case t.width < 4:
		return name[:min(3, len(name))]
	case t.width > 4 && dialect == Modern:
		return name[:1]
	}
	return name
}
