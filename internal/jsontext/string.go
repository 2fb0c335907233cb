// Package jsontext writes and reads JSON's strings.
package jsontext

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and the letters of those escapes.
const shortEscaped, shortLetters = "\"\\\n\t\r\b\f/", `"\ntrbf/`

// AppendString appends text in quotes, with the fewest escapes.
func AppendString(dst, text []byte) []byte {
	dst = append(dst, '"')
	copied := 0
	for at, b := range text {
		if b < ' ' || b == '"' || b == '\\' {
			dst, copied = appendEscape(append(dst, text[copied:at]...), rune(b), "0123456789ABCDEF"), at+1
		}
	}
	return append(append(dst, text[copied:]...), '"')
}

// AppendASCII appends text in quotes, and escapes a slash and all that is not ASCII too.
func AppendASCII(dst, text []byte) []byte {
	const digits = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range string(text) {
		switch {
		case utf16.RuneLen(r) == 2:
			high, low := utf16.EncodeRune(r)
			dst = appendEscape(appendEscape(dst, high, digits), low, digits)
		case r < ' ' || r >= utf8.RuneSelf || r == '"' || r == '\\' || r == '/':
			dst = appendEscape(dst, r, digits)
		default:
			dst = append(dst, byte(r))
		}
	}
	return append(dst, '"')
}

func appendEscape(dst []byte, unit rune, digits string) []byte {
	if at := strings.IndexRune(shortEscaped, unit); at >= 0 {
		return append(dst, '\\', shortLetters[at])
	}
	return append(dst, '\\', 'u', digits[unit>>12], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
}

// AppendUnescaped appends the text that is written between two quotes, and reports whether its
// escapes are valid. Half a surrogate pair becomes U+FFFD.
func AppendUnescaped(dst, written []byte) (_ []byte, ok bool) {
	for {
		at := bytes.IndexByte(written, '\\')
		if at < 0 {
			return append(dst, written...), true
		}
		r, size := readEscape(written[at:])
		if size == 0 {
			return dst, false
		}
		if utf16.IsSurrogate(r) {
			low, more := readEscape(written[at+size:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				size += more
			}
		}
		dst, written = utf8.AppendRune(append(dst, written[:at]...), r), written[at+size:]
	}
}

// readEscape returns the code unit of the escape that text starts with. Without one, size is 0.
func readEscape(text []byte) (unit rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if at := strings.IndexByte(shortLetters, text[1]); at >= 0 {
		return rune(shortEscaped[at]), 2
	}
	if len(text) >= 6 && text[1] == 'u' {
		if value, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(value), 6
		}
	}
	return 0, 0
}
