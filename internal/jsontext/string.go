// Package jsontext writes and reads JSON's strings, for the json format and the SQL/JSON functions.
package jsontext

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/format/swar"
)

// AppendString writes text in quotes. Bytes that are not UTF-8 become U+FFFD, as they do in Java.
func AppendString(dst, text []byte) []byte {
	dst = append(dst, '"')
	for {
		n := plainPrefix(text)
		if dst, text = append(dst, text[:n]...), text[n:]; len(text) == 0 {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRune(text)
		switch text = text[size:]; {
		case r >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, r)
		case r == '"', r == '\\':
			dst = append(dst, '\\', byte(r))
		case '\b' <= r && r <= '\r' && r != '\v':
			dst = append(dst, '\\', "btn fr"[r-'\b'])
		default:
			dst = fmt.Appendf(dst, `\u%04X`, r)
		}
	}
}

// plainPrefix returns how many bytes at the start of text are ASCII that needs no escape.
func plainPrefix(text []byte) int {
	n := 0
	for ; n+8 <= len(text); n += 8 {
		w := swar.Load(text[n:])
		if marks := swar.Outside(w, ' ', 0x7f) | swar.Equal(w, swar.Lows*'"') | swar.Equal(w, swar.Lows*'\\'); marks != 0 {
			return n + swar.First(marks)
		}
	}
	for n < len(text) && text[n]-' ' < utf8.RuneSelf-' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}

// Close ends an object or array, in place of the comma after its last member.
func Close(dst []byte, bracket byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, bracket)
}

// AppendEscape appends what the escape at the start of text stands for, and returns the escape's
// size, or 0 if it is none. Half a surrogate pair becomes U+FFFD.
func AppendEscape(dst, text []byte) (_ []byte, size int) {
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

// AppendUnescaped appends the text that is written between two quotes, and reports whether its
// escapes are valid.
func AppendUnescaped(dst, written []byte) (_ []byte, ok bool) {
	for {
		n := bytes.IndexByte(written, '\\')
		if n < 0 {
			return append(dst, written...), true
		}
		var size int
		if dst, size = AppendEscape(append(dst, written[:n]...), written[n:]); size == 0 {
			return dst, false
		}
		written = written[n+size:]
	}
}
