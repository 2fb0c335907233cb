package syntax

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// literal parses a literal, or returns nil if none is next.
func (p *parser) literal() Expr {
	pos, t := p.pos(), p.peek(0)
	switch {
	case t.kind == numberToken:
		return p.number(pos, "")
	case t.kind == stringToken:
		return &Literal{pos, StringLiteral, p.continuedText()}
	case t.key == "NULL":
		p.advance()
		return &Literal{pos, NullLiteral, ""}
	case t.key == "TRUE", t.key == "FALSE", t.key == "UNKNOWN":
		p.advance()
		return &Literal{pos, BooleanLiteral, t.key}
	case t.key == "INTERVAL":
		return p.interval()
	case p.accept("TIMESTAMP WITH LOCAL TIME ZONE"):
		return &Literal{pos, TimestampLTZLiteral, p.text()}
	case p.accept("U &"):
		return &Literal{pos, StringLiteral, p.unicodeText()}
	case p.peek(1).kind == stringToken:
		return p.prefixedText()
	}
	return nil
}

func (p *parser) number(pos Pos, sign string) *Literal {
	t := p.advance()
	if next := p.peek(0); next.kind == wordToken && next.start == t.end && !isReserved(next.key) {
		p.fail(pos, "%q is not a number; a name that starts with a digit needs backticks", t.text+next.text)
	}
	kind := IntegerLiteral
	if strings.ContainsAny(t.text, "eE") {
		kind = DoubleLiteral
	} else if strings.Contains(t.text, ".") {
		kind = DecimalLiteral
	}
	return &Literal{pos, kind, sign + t.text}
}

// continuedText joins quoted parts that stand on successive lines, as standard SQL does.
func (p *parser) continuedText() string {
	var text strings.Builder
	for {
		end := p.peek(0).end
		text.WriteString(p.text())
		if next := p.peek(0); next.kind != stringToken || !strings.Contains(p.source.Text[end:next.start], "\n") {
			return text.String()
		}
	}
}

// prefixedText parses a word and quoted text, such as DATE '2024-01-31', or returns nil.
func (p *parser) prefixedText() Expr {
	l, prefix := &Literal{Pos: p.pos(), Kind: StringLiteral}, p.peek(0).key
	switch prefix {
	case "DATE":
		l.Kind = DateLiteral
	case "TIME":
		l.Kind = TimeLiteral
	case "TIMESTAMP":
		l.Kind = TimestampLiteral
	case "X", "E", "N", "_UTF8", "_UTF16":
		if p.peek(0).end != p.peek(1).start {
			return nil
		}
	default:
		return nil
	}
	p.advance()
	l.Value = p.continuedText()
	switch prefix {
	case "X":
		bytes, err := hex.DecodeString(l.Value)
		if err != nil {
			p.fail(l, "a binary literal needs pairs of hexadecimal digits")
		}
		l.Kind, l.Value = BinaryLiteral, string(bytes)
	case "E":
		l.Value = p.unescape(l.Pos, l.Value, `\`, backslashEscape)
	}
	return l
}

func (p *parser) unicodeText() string {
	pos := p.pos()
	text, escape := p.continuedText(), `\`
	if p.accept("UESCAPE") {
		if escape = p.text(); utf8.RuneCountInString(escape) != 1 {
			p.fail(pos, "UESCAPE needs exactly one character")
			return ""
		}
	}
	return p.unescape(pos, text, escape, func(rest string) (rune, int) {
		if digits, ok := strings.CutPrefix(rest, "+"); ok {
			r, n := codePoint(digits, 16, 6, 6)
			return r, n + min(n, 1)
		}
		return codePoint(rest, 16, 4, 4)
	})
}

// unescape resolves escapes. Given what follows one, decode returns a code point and its length, or 0.
func (p *parser) unescape(pos Pos, text, escape string, decode func(rest string) (rune, int)) string {
	var units []uint16 // so that two escapes can form a surrogate pair
	for {
		plain, rest, found := strings.Cut(text, escape)
		units = append(units, utf16.Encode([]rune(plain))...)
		if !found {
			return string(utf16.Decode(units))
		}
		r, length := utf8.DecodeRuneInString(escape)
		if !strings.HasPrefix(rest, escape) {
			r, length = decode(rest)
		}
		switch {
		case length == 0:
			p.fail(pos, "this text has a malformed escape after %s", escape)
			return ""
		case utf16.IsSurrogate(r):
			units = append(units, uint16(r))
		default:
			units = utf16.AppendRune(units, r)
		}
		text = rest[length:]
	}
}

func backslashEscape(rest string) (rune, int) {
	first, size := utf8.DecodeRuneInString(rest)
	least, most := 1, 2
	switch first {
	case 'b', 'f', 'n', 'r', 't':
		return rune("\b\f\n\r\t"[strings.IndexRune("bfnrt", first)]), 1
	case '0', '1', '2', '3', '4', '5', '6', '7':
		return codePoint(rest, 8, 1, 3)
	case 'u':
		least, most = 4, 4
	case 'U':
		least, most = 8, 8
	case 'x':
	default:
		return first, size
	}
	r, n := codePoint(rest[1:], 16, least, most)
	return r, n + min(n, 1)
}

// codePoint reads from least to most digits. It returns how many, or 0.
func codePoint(text string, base, least, most int) (rune, int) {
	for n := min(most, len(text)); n >= least; n-- {
		if r, err := strconv.ParseUint(text[:n], base, 21); err == nil {
			return rune(r), n
		}
	}
	return 0, 0
}
