// Package sqljson reads, searches and writes JSON as Flink's SQL/JSON functions do. It keeps a
// number's digits, ignores what follows the first value, and writes members in the order of their keys.
package sqljson

import (
	"bytes"
	"fmt"

	"github.com/runnel-sql/runnel/internal/jsontext"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Boolean
	Number
	String
	Array
	Object
)

// Value is a JSON value.
type Value struct {
	Kind Kind
	// Key is the value's name, if it is a member of an object.
	Key []byte
	// Text is a string without quotes or escapes, or a number or boolean as it was written.
	Text  []byte
	Items []Value
}

// IsScalar reports whether the value is neither an array nor an object.
func (v *Value) IsScalar() bool { return v.Kind < Array }

// member returns the last member of that name, or nil.
func (v *Value) member(key string) *Value {
	for i := len(v.Items) - 1; i >= 0; i-- {
		if string(v.Items[i].Key) == key {
			return &v.Items[i]
		}
	}
	return nil
}

const deepestNesting = 1000

// Parser reads documents, and reuses its memory. The zero Parser is ready.
type Parser struct {
	text []byte
	at   int
	// open has the items of the containers that are being read, and closed those of the finished ones.
	open, closed []Value
	unescaped    []byte
	root         Value
}

// Parse returns the first value in text. It is valid until the next call, and as long as text is.
func (p *Parser) Parse(text []byte) (*Value, error) {
	p.text, p.at, p.open, p.closed, p.unescaped = text, 0, p.open[:0], p.closed[:0], p.unescaped[:0]
	if !p.value(nil, 0) {
		return nil, malformed(min(p.at, len(text)))
	}
	p.root = p.open[0]
	if p.root.Kind == Number && p.at < len(text) && text[p.at] > ' ' {
		return nil, malformed(p.at)
	}
	return &p.root, nil
}

type malformed int

func (m malformed) Error() string {
	return fmt.Sprintf("the text is not JSON, or is nested over %d deep: see byte %d", deepestNesting, int(m)+1)
}

func (p *Parser) current() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

// peek returns the next byte that is not white space.
func (p *Parser) peek() byte {
	for ; ; p.at++ {
		if b := p.current(); b > ' ' || b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			return b
		}
	}
}

func (p *Parser) accept(b byte) bool {
	if p.peek() != b {
		return false
	}
	p.at++
	return true
}

// value reads a value onto open.
func (p *Parser) value(key []byte, depth int) (ok bool) {
	v := Value{Key: key}
	switch p.peek() {
	case '{':
		v.Kind = Object
		v.Items, ok = p.items('}', depth+1)
	case '[':
		v.Kind = Array
		v.Items, ok = p.items(']', depth+1)
	case '"':
		v.Kind = String
		v.Text, ok = p.string()
	case 't', 'f':
		v.Kind, v.Text = Boolean, p.word()
		ok = string(v.Text) == "true" || string(v.Text) == "false"
	case 'n':
		ok = string(p.word()) == "null"
	default:
		v.Kind = Number
		v.Text, ok = p.number()
	}
	p.open = append(p.open, v)
	return ok
}

func (p *Parser) items(closer byte, depth int) (_ []Value, ok bool) {
	p.at++
	first := len(p.open)
	for !p.accept(closer) {
		if depth > deepestNesting || len(p.open) > first && !p.accept(',') {
			return nil, false
		}
		var key []byte
		if closer == '}' {
			if key, ok = p.string(); !ok || !p.accept(':') {
				return nil, false
			}
		}
		if !p.value(key, depth) {
			return nil, false
		}
	}
	start := len(p.closed)
	p.closed, p.open = append(p.closed, p.open[first:]...), p.open[:first]
	return p.closed[start:], true
}

func (p *Parser) string() (text []byte, ok bool) {
	if !p.accept('"') {
		return nil, false
	}
	rest, escapes := p.text[p.at:], false
	for n := 0; n < len(rest) && rest[n] >= ' '; n++ {
		switch rest[n] {
		case '\\':
			escapes = true
			n++
		case '"':
			if p.at += n + 1; !escapes {
				return rest[:n], true
			}
			start := len(p.unescaped)
			p.unescaped, ok = jsontext.AppendUnescaped(p.unescaped, rest[:n])
			return p.unescaped[start:], ok
		}
	}
	return nil, false
}

func (p *Parser) word() []byte {
	start := p.at
	for (p.current()|0x20)-'a' < 26 || p.current()-'0' < 10 {
		p.at++
	}
	return p.text[start:p.at]
}

func (p *Parser) number() (text []byte, ok bool) {
	start := p.at
	p.skipOneOf("-")
	ok = p.skipOneOf("0") || p.skipDigits()
	if ok && p.skipOneOf(".") {
		ok = p.skipDigits()
	}
	if ok && p.skipOneOf("eE") {
		const longestExponent = 9
		p.skipOneOf("+-")
		digits := p.at
		ok = p.skipDigits() && len(bytes.TrimLeft(p.text[digits:p.at], "0")) <= longestExponent
	}
	return p.text[start:p.at], ok
}

func (p *Parser) skipOneOf(options string) bool {
	if b := p.current(); b != options[0] && b != options[len(options)-1] {
		return false
	}
	p.at++
	return true
}

func (p *Parser) skipDigits() bool {
	start := p.at
	for p.current()-'0' < 10 {
		p.at++
	}
	return p.at > start
}
