package json

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
)

var errEscape = errors.New(`a backslash starts no escape that JSON has; a backslash itself is written \\`)

// unescaped returns the text that stands between two quotes. It is valid until the next call.
func (d *Decoder) unescaped(written []byte) ([]byte, error) {
	if bytes.IndexByte(written, '\\') < 0 {
		return written, nil
	}
	d.scratch = d.scratch[:0]
	for rest := written; ; {
		n := bytes.IndexByte(rest, '\\')
		if n < 0 {
			d.scratch = append(d.scratch, rest...)
			return d.scratch, nil
		}
		var size int
		if d.scratch, size = appendEscaped(append(d.scratch, rest[:n]...), rest[n:]); size == 0 {
			return written, errEscape
		}
		rest = rest[n+size:]
	}
}

// appendEscaped appends what the escape at the start of text stands for, and returns the escape's
// size, or 0 if it is none. Half a surrogate pair becomes U+FFFD.
func appendEscaped(dst, text []byte) (_ []byte, size int) {
	if len(text) < 2 {
		return dst, 0
	}
	if i := strings.IndexByte(`"n\/trbf`, text[1]); i >= 0 {
		return append(dst, "\"\n\\/\t\r\b\f"[i]), 2
	}
	r := codeUnit(text)
	if r < 0 {
		return dst, 0
	}
	if utf16.IsSurrogate(r) {
		if pair := utf16.DecodeRune(r, codeUnit(text[6:])); pair != utf8.RuneError {
			return utf8.AppendRune(dst, pair), 12
		}
	}
	return utf8.AppendRune(dst, r), 6
}

// codeUnit returns the value of the \uXXXX at the start of text, or -1.
func codeUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	var r rune
	for _, b := range text[2:6] {
		switch {
		case b-'0' <= 9:
			r = r<<4 | rune(b-'0')
		case b|0x20-'a' <= 'f'-'a':
			r = r<<4 | rune(b|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// compact rewrites a well-formed object or array as Flink does when it reads one as STRING: with no
// spaces, the fewest escapes, and fractions as Java writes a double.
func (d *Decoder) compact(value []byte) ([]byte, error) {
	if !utf8.Valid(value) {
		return value, scalar.ErrEncoding
	}
	out := d.compacted[:0]
	start := cap(d.data) - cap(value)
	for p := start; p < start+len(value); {
		end := p + 1
		switch b := d.text.Byte(p); {
		case b == '"':
			end = d.skipString(p)
			text, err := d.unescaped(d.data[p+1 : end-1])
			if err != nil {
				return value, err
			}
			out = appendString(out, text)
		case b == '-', b-'0' <= 9:
			end = d.skipNumber(p)
			out = appendNumber(out, d.data[p:end])
		case !isSpace(b):
			out = append(out, b)
		}
		p = end
	}
	d.compacted = out
	return out, nil
}

func appendNumber(dst, number []byte) []byte {
	if bytes.ContainsAny(number, ".eE") {
		if f, err := strconv.ParseFloat(swar.String(number), 64); err == nil {
			return display.AppendFloat(dst, f, 64)
		}
	}
	if string(number) == "-0" {
		number = number[1:]
	}
	return append(dst, number...)
}
