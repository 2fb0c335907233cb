package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// escapedAtom reads what follows a backslash outside a class.
func (t *translator) escapedAtom() piece {
	switch r := t.take(); {
	case r == 'A' || r == 'z':
		return shared(`\` + string(r))
	case r == 'Z':
		return t.finalAnchor()
	case r == 'b' || r == 'B':
		t.words = true
		return shared(`\` + string(r))
	case r == 'R':
		return shared(`(?:\r\n|` + shorthand('v', false).String() + `)`)
	case r == 'G' || r == 'X':
		t.fail(`\%c %w`, r, ErrUnsupported)
		return piece{}
	case r == 'k' && t.accept("<"):
		name := t.until('>')
		if t.names[name] == 0 {
			t.fail("there is no group named %q", name)
		}
		return t.reference(t.names[name])
	case '1' <= r && r <= '9':
		return t.reference(t.number(int(r-'0'), 10, len(t.source), t.groups))
	default:
		set, _ := t.escaped(r)
		return shared(set.String())
	}
}

func (t *translator) reference(group int) piece {
	t.irregular = true
	if t.flag('i') {
		return shared(fmt.Sprintf(`(?i:\k<%d>)`, group))
	}
	return shared(fmt.Sprintf(`\k<%d>`, group))
}

// number extends value by up to the given count of digits, as long as it stays within limit.
func (t *translator) number(value, base, digits, limit int) int {
	for ; digits > 0 && t.at < len(t.source); digits-- {
		digit := int(t.source[t.at] - '0')
		if digit < 0 || digit >= base || value*base+digit > limit {
			break
		}
		value = value*base + digit
		t.at++
	}
	return value
}

// escaped reads the rest of an escape that stands for characters. If that is one character, it is
// returned too, so that a range can start there; otherwise single is -1.
func (t *translator) escaped(letter rune) (set charset, single rune) {
	lower := letter | 0x20
	if lower == 'p' {
		set = t.namedClass()
	} else {
		set = shorthand(lower, t.flag('U'))
	}
	switch {
	case set == nil:
		single = t.escapedCharacter(letter)
		return t.cased(between(single, single)), single
	case letter != lower:
		return set.complement(), -1
	}
	return set, -1
}

func (t *translator) namedClass() charset {
	name := string(t.take())
	if name == "{" {
		name = t.until('}')
	}
	set := property(name, t.flag('U'))
	if set == nil {
		t.fail(`\p{%s} %w`, name, ErrUnsupported)
	}
	return t.cased(set)
}

func (t *translator) escapedCharacter(letter rune) rune {
	if at := strings.IndexRune("tnrfae", letter); at >= 0 {
		return rune("\t\n\r\f\a\x1b"[at])
	}
	switch {
	case letter == '0':
		return rune(t.number(0, 8, 3, 0o377))
	case letter == 'c':
		return t.take() ^ 64
	case letter == 'x' && t.accept("{"):
		return t.hexadecimal(t.until('}'))
	case letter == 'x':
		return t.hexadecimal(string([]rune{t.take(), t.take()}))
	case letter == 'u':
		unit := t.codeUnit()
		if utf16.IsSurrogate(unit) && t.accept(`\u`) {
			return utf16.DecodeRune(unit, t.codeUnit())
		}
		return unit
	case letter == 'N':
		t.fail(`\N %w`, ErrUnsupported)
	case letter <= unicode.MaxASCII && (unicode.IsLetter(letter) || unicode.IsDigit(letter)):
		t.fail(`there is no escape \%c`, letter)
	}
	return letter
}

func (t *translator) codeUnit() rune {
	return t.hexadecimal(string([]rune{t.take(), t.take(), t.take(), t.take()}))
}

func (t *translator) hexadecimal(digits string) rune {
	value, err := strconv.ParseUint(digits, 16, 31)
	if err != nil || value > unicode.MaxRune {
		t.fail("%q is not the code of a character", digits)
		return 0
	}
	return rune(value)
}

// cased applies (?i), which without (?u) is for ASCII only.
func (t *translator) cased(set charset) charset {
	switch {
	case !t.flag('i'):
		return set
	case t.flag('u') || t.flag('U'):
		return set.withOtherCases(unicode.MaxRune)
	}
	return set.withOtherCases(unicode.MaxASCII)
}

// class reads what follows a [.
func (t *translator) class() charset {
	t.descend()
	negated := t.accept("^")
	allowed, set := between(0, unicode.MaxRune), t.classItem()
	for t.err == nil && !t.accept("]") {
		if t.accept("&&") {
			allowed, set = allowed.intersect(set), nil
		} else {
			set = set.union(t.classItem())
		}
	}
	if t.depth--; negated {
		return allowed.intersect(set).complement()
	}
	return allowed.intersect(set)
}

func (t *translator) classItem() charset {
	if t.accept("[") {
		return t.class()
	}
	set, low := t.classCharacters()
	before := t.at
	if low < 0 || !t.accept("-") || t.peek() == ']' || t.peek() == '[' {
		t.at = before
		return set
	}
	_, high := t.classCharacters()
	if high < low {
		t.fail("a range of characters runs backwards")
		return nil
	}
	return t.cased(between(low, high))
}

func (t *translator) classCharacters() (set charset, single rune) {
	t.peek()
	r := t.take()
	if r == '\\' {
		return t.escaped(t.take())
	}
	return t.cased(between(r, r)), r
}
