package regex

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// class is a charset that is prepared for matching.
type class struct {
	set   charset
	ascii [256]bool
	// allBut is the one character that the class lacks, if it is ASCII, and otherwise -1.
	allBut rune
}

func newClass(set charset) *class {
	c := &class{set: set, allBut: -1}
	for r := range rune(utf8.RuneSelf) {
		c.ascii[r] = set.contains(r)
	}
	if rest := set.complement(); len(rest) == 1 && rest[0].low == rest[0].high && rest[0].low < utf8.RuneSelf {
		c.allBut = rest[0].low
	}
	return c
}

// singleClass returns the class of a node that matches exactly one character, or nil.
func singleClass(re *syntax.Regexp) *class {
	switch {
	case re.Op == syntax.OpAnyChar:
		return newClass(between(0, unicode.MaxRune))
	case re.Op == syntax.OpAnyCharNotNL:
		return newClass(between('\n', '\n').complement())
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		return literalClass(re.Rune[0], re.Flags)
	case re.Op == syntax.OpCharClass:
		var set charset
		for ends := range slices.Chunk(re.Rune, 2) {
			set = append(set, runeRange{ends[0], ends[1]})
		}
		return newClass(set)
	}
	return nil
}

func literalClass(r rune, flags syntax.Flags) *class {
	if flags&syntax.FoldCase != 0 {
		return newClass(between(r, r).withOtherCases(unicode.MaxRune))
	}
	return newClass(between(r, r))
}

// exactText returns the bytes of a literal that matches no others, or nil.
func exactText(re *syntax.Regexp) []byte {
	if re.Op != syntax.OpLiteral || re.Flags&syntax.FoldCase != 0 {
		return nil
	}
	if text := []byte(string(re.Rune)); !bytes.ContainsRune(text, utf8.RuneError) {
		return text
	}
	return nil
}

func (c *class) onlyASCII() bool { return len(c.set) == 0 || c.set[len(c.set)-1].high < utf8.RuneSelf }

// width returns the length of the character that text starts with, or 0 if the class lacks it.
func (c *class) width(text []byte) int {
	switch {
	case len(text) == 0:
		return 0
	case c.ascii[text[0]]:
		return 1
	case text[0] < utf8.RuneSelf:
		return 0
	}
	if r, width := utf8.DecodeRune(text); c.set.contains(r) {
		return width
	}
	return 0
}

// run measures the characters of the class that text starts with. If most is negative, there is
// no limit, and they are not counted.
func (c *class) run(text []byte, most int) (length, characters int) {
	if most < 0 && c.allBut >= 0 {
		if length = bytes.IndexByte(text, byte(c.allBut)); length < 0 {
			length = len(text)
		}
		return length, 0
	}
	for ; characters != most && length < len(text); characters++ {
		width := 1
		if !c.ascii[text[length]] {
			if width = c.width(text[length:]); width == 0 {
				break
			}
		}
		length += width
	}
	return length, characters
}
