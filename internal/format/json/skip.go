package json

import (
	"bytes"
	"fmt"

	"github.com/runnel-sql/runnel/internal/format/swar"
)

const (
	quotes      = '"' * swar.Lows
	backslashes = '\\' * swar.Lows
	// deepest bounds the nesting of values, and with it the stack.
	deepest = 1000
)

// space returns the first position from p on that is not white space.
func (d *Decoder) space(p int) int {
	for isSpace(d.text.Byte(p)) {
		p++
	}
	return p
}

func isSpace(b byte) bool { return b <= ' ' && (1<<' '|1<<'\t'|1<<'\r'|1<<'\n')>>b&uint64(1) != 0 }

// skip passes over the value at p, which follows step s, and checks only its structure.
func (d *Decoder) skip(s *step, p int) int {
	p = d.space(p)
	switch b := d.text.Byte(p); {
	case b == '"':
		return d.skipString(p)
	case b == '-', b-'0' <= 9:
		return d.skipNumber(p)
	case b != '{' && b != '[':
		return d.skipWord(p)
	case d.depth == deepest:
		return d.expected(p, fmt.Sprintf("at most %d levels of nesting", deepest))
	}
	d.depth++
	if d.text.Byte(p) == '{' {
		p = d.object(d.unusedObject(s), p, 0)
	} else {
		var more bool
		for p, more = d.firstElement(p); more; {
			p, more = d.nextElement(d.skip(s, p))
		}
	}
	d.depth--
	return p
}

// firstElement moves from an array's bracket to its first element, or past its end.
func (d *Decoder) firstElement(p int) (_ int, more bool) {
	if p = d.space(p + 1); d.text.Byte(p) == ']' {
		return p + 1, false
	}
	return p, true
}

// nextElement moves from the end of an element to the next, or past the array's end.
func (d *Decoder) nextElement(p int) (_ int, more bool) {
	if p < 0 {
		return p, false
	}
	switch p = d.space(p); d.text.Byte(p) {
	case ',':
		return d.space(p + 1), true
	case ']':
		return p + 1, false
	}
	return d.expected(p, "',' or ']'"), false
}

// skipString returns the position after the string whose quote is at p.
func (d *Decoder) skipString(p int) int {
	t := d.text
	end := p + 1
	if marks := swar.Equal(t.Word(end), quotes); marks != 0 {
		end += swar.First(marks)
	} else if marks := swar.Equal(t.Word(end+8), quotes); marks != 0 {
		end += 8 + swar.First(marks)
	} else {
		return d.skipLongString(end)
	}
	if t.Byte(end-1) == '\\' {
		return d.skipLongString(end)
	}
	return end + 1
}

// skipLongString returns the position after the first quote from p on that is not escaped.
func (d *Decoder) skipLongString(p int) int {
	for {
		n := bytes.IndexByte(d.data[p:], '"')
		if n < 0 {
			return d.expected(len(d.data), `the '"' that ends a string`)
		}
		p += n + 1
		escapes := 0
		for d.text.Byte(p-2-escapes) == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return p
		}
	}
}

func (d *Decoder) skipNumber(p int) int {
	for {
		n := swar.First(swar.Outside(d.text.Word(p), '-', '9'))
		switch p += n; {
		case n == 8:
		case d.text.Byte(p)|0x20 == 'e', d.text.Byte(p) == '+':
			p++
		case d.text.Byte(p) == 'I' && d.text.Byte(p-1) == '-':
			return d.skipWord(p)
		default:
			return p
		}
	}
}

// skipWord passes over a literal. NaN and Infinity are not JSON, but Python writes them.
func (d *Decoder) skipWord(p int) int {
	for _, word := range [...]string{"null", "true", "false", "NaN", "Infinity"} {
		if string(d.text.Block(p)[:len(word)]) == word {
			return p + len(word)
		}
	}
	return d.expected(p, "a value")
}
