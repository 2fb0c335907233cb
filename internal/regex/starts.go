package regex

import (
	"bytes"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// startFinder passes over the places where no match can start.
type startFinder struct {
	anchored bool
	// literal is in every match: offset bytes after its start, or anywhere if offset is negative.
	literal []byte
	offset  int
	// rare is the place in literal of the byte that text is least likely to have.
	rare int
	// first has the bytes that a match can start with, unless it may be empty.
	first      byteSet
	mayBeEmpty bool
}

type byteSet [256]bool

func newStartFinder(tree *syntax.Regexp) startFinder {
	f := startFinder{offset: -1}
	f.first, f.mayBeEmpty = firstBytes(tree)
	offset := 0
	for i, part := range sequence(tree) {
		f.anchored = f.anchored || i == 0 && part.Op == syntax.OpBeginText
		text := exactText(part)
		// A literal that locates the start is worth more than a longer one that does not.
		if len(text) > len(f.literal) && (offset >= 0 || f.offset < 0) {
			f.literal, f.offset = text, offset
		}
		switch set := singleClass(part); {
		case offset < 0:
		case text != nil:
			offset += len(text)
		case set != nil && set.onlyASCII():
			offset++
		default:
			offset = -1
		}
	}
	for at, b := range f.literal {
		if strings.IndexByte(commonBytes, b) < strings.IndexByte(commonBytes, f.literal[f.rare]) {
			f.rare = at
		}
	}
	return f
}

// commonBytes ends with those that are most frequent in prose, logs and URLs.
const commonBytes = `zqjx=kv9876543-:,"b2wyfg/.1p0mhudclrsnioate `

// indexLiteral finds the literal by its rare byte, until that proves not to be rare.
func (f *startFinder) indexLiteral(text []byte) int {
	const mostMisses = 4
	at := 0
	for misses := 0; misses < mostMisses; misses++ {
		skipped := bytes.IndexByte(text[min(at+f.rare, len(text)):], f.literal[f.rare])
		if skipped < 0 {
			return -1
		}
		if at += skipped; bytes.HasPrefix(text[at:], f.literal) {
			return at
		}
		at++
	}
	if skipped := bytes.Index(text[at:], f.literal); skipped >= 0 {
		return at + skipped
	}
	return -1
}

// sequence returns the parts that every match goes through, in order.
func sequence(re *syntax.Regexp) []*syntax.Regexp {
	if re.Op != syntax.OpConcat && re.Op != syntax.OpCapture {
		return []*syntax.Regexp{re}
	}
	var parts []*syntax.Regexp
	for _, sub := range re.Sub {
		parts = append(parts, sequence(sub)...)
	}
	return parts
}

// firstBytes returns the bytes that a match may start with, and whether it may be empty.
func firstBytes(re *syntax.Regexp) (first byteSet, mayBeEmpty bool) {
	set := singleClass(re)
	if re.Op == syntax.OpLiteral {
		set = literalClass(re.Rune[0], re.Flags)
	}
	if set != nil {
		for b := range first {
			first[b] = set.ascii[b] || b >= utf8.RuneSelf && !set.onlyASCII()
		}
		return first, false
	}
	mayBeEmpty = re.Op != syntax.OpAlternate
	for _, sub := range re.Sub {
		more, subEmpty := firstBytes(sub)
		for b, in := range more {
			first[b] = first[b] || in
		}
		if re.Op == syntax.OpAlternate {
			mayBeEmpty = mayBeEmpty || subEmpty
		} else if !subEmpty {
			least, _ := counts(re)
			return first, least == 0 && re.Op != syntax.OpConcat && re.Op != syntax.OpCapture
		}
	}
	return first, mayBeEmpty
}

// possible reports whether text may hold a match at all.
func (f *startFinder) possible(text []byte) bool {
	return f.anchored || f.offset >= 0 || len(f.literal) == 0 || f.indexLiteral(text) >= 0
}

// next returns the first place from at on where a match may start, or -1.
func (f *startFinder) next(text []byte, at int) int {
	switch {
	case f.anchored && at > 0:
		return -1
	case f.anchored, f.mayBeEmpty:
		return at
	case f.offset >= 0:
		if skipped := f.indexLiteral(text[min(at+f.offset, len(text)):]); skipped >= 0 {
			return at + skipped
		}
		return -1
	}
	for ; at < len(text); at++ {
		if f.first[text[at]] {
			return at
		}
	}
	return -1
}
