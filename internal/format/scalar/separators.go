package scalar

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

var errAmbiguousComma = errors.New("the number is ambiguous: its comma may be a decimal comma or separate thousands; " +
	"read the column as STRING and convert it with REPLACE and CAST")

// plainNumber rewrites a number with a decimal comma, grouped thousands or a typographic minus in
// the plain way. A lone point is always a decimal point.
func (s *Parser) plainNumber(text []byte) ([]byte, error) {
	if isPlain(text) {
		return text, nil
	}
	s.scratch = s.scratch[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; r {
		case '\u2212':
			r = '-'
		case '\u00a0', '\u2009', '\u202f', '\'', '\u2019':
			r = ' '
		case '_', 'x', 'X': // Go's parsers would take these.
			return nil, s.notANumber()
		}
		s.scratch = utf8.AppendRune(s.scratch, r)
	}
	text = s.scratch
	whole := text
	if at := bytes.LastIndexAny(text, ".,"); at >= 0 && bytes.IndexByte(text, text[at]) == at {
		if whole = text[:at]; text[at] == ',' && isGrouped(text, ',') {
			return nil, errAmbiguousComma
		}
		text[at] = '.'
	}
	at := bytes.IndexAny(whole, "., ")
	if at < 0 {
		return text, nil
	}
	separator := whole[at]
	if !isGrouped(whole, separator) {
		return nil, s.notANumber()
	}
	plain := text[:0]
	for i, b := range text {
		if b != separator || i >= len(whole) {
			plain = append(plain, b)
		}
	}
	return plain, nil
}

func isPlain(text []byte) bool {
	points := 0
	for _, b := range text {
		switch {
		case b == '.':
			points++
		case !isDigit(b) && b != '-' && b != '+' && b|0x20 != 'e':
			return false
		}
	}
	return points < 2
}

// isGrouped reports whether text is a whole number whose thousands are separated.
func isGrouped(text []byte, separator byte) bool {
	text = bytes.TrimLeft(text, "+-")
	if len(text)%4 == 0 || text[0] == '0' {
		return false
	}
	for i, b := range text {
		if between := (len(text)-i)%4 == 0; between && b != separator || !between && !isDigit(b) {
			return false
		}
	}
	return true
}

func isDigit(b byte) bool { return b-'0' <= 9 }
