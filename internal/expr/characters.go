package expr

import (
	"bytes"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

// maxValueBytes bounds the functions that can make a long string out of short arguments.
const maxValueBytes = 64 << 20

var errValueTooLarge = fmt.Errorf("the result would be longer than the limit of %d MiB", maxValueBytes>>20)

// asciiPrefix returns the number of ASCII bytes that text starts with.
func asciiPrefix(text []byte) int {
	n := 0
	for n+8 <= len(text) && swar.Load(text[n:])&swar.Highs == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

func charCount(text []byte) int64 {
	n := asciiPrefix(text)
	return int64(n + utf8.RuneCount(text[n:]))
}

// charOffset returns where text goes on after some characters, or its length if it has fewer.
func charOffset(text []byte, chars int64) int {
	if chars >= int64(len(text)) {
		return len(text)
	}
	at := asciiPrefix(text[:max(chars, 0)])
	for left := chars - int64(at); left > 0 && at < len(text); left-- {
		_, width := utf8.DecodeRune(text[at:])
		at += width
	}
	return at
}

// charOffsetFromEnd returns where the last characters of text start, or -1 if it has fewer.
func charOffsetFromEnd(text []byte, chars int64) int {
	at := len(text)
	for ; chars > 0; chars-- {
		if at == 0 {
			return -1
		}
		_, width := utf8.DecodeLastRune(text[:at])
		at -= width
	}
	return at
}

// firstChar returns the bytes of the character that text starts with.
func firstChar(text []byte) []byte {
	_, width := utf8.DecodeRune(text)
	return text[:width]
}

// javaHash is Java's hash of a string.
func javaHash(text []byte) (hash int32) {
	for _, r := range string(text) {
		if utf16.RuneLen(r) == 2 {
			var high rune
			high, r = utf16.EncodeRune(r)
			hash = 31*hash + high
		}
		hash = 31*hash + r
	}
	return hash
}

// optionalInt returns row i of an integer argument, or a default if the call has no such argument.
func optionalInt(args []*vector.Vector, arg, i int, absent int64) int64 {
	if arg < len(args) {
		return args[arg].Ints[i]
	}
	return absent
}

// slicing is the builder of a kernel whose value is part of a string or array argument, and is
// not copied. A negative start makes the row NULL.
func slicing(arg int, part func(args []*vector.Vector, i int) (start, end int)) Builder {
	return stateless(func(args []*vector.Vector, out *vector.Vector, n int) error {
		out.Spans = vector.Resized(out.Spans, n)
		out.Borrow(args[arg])
		for i, whole := range args[arg].Spans[:n] {
			start, end := part(args, i)
			setPart(out, i, whole, start, end)
		}
		return nil
	})
}

func setPart(out *vector.Vector, i int, whole vector.Span, start, end int) {
	if start < 0 {
		start, end = 0, 0
		out.SetNull(i)
	}
	out.Spans[i] = vector.Span{Start: whole.Start + uint32(start), End: whole.Start + uint32(end)}
}

// prepared keeps what has been made of the recent values of an argument, such as compiled patterns.
type prepared[T any] struct {
	make     func(source string) (T, error)
	bySource map[string]*outcome[T]
	last     *outcome[T]
	constant bool
}

type outcome[T any] struct {
	source []byte
	value  T
	err    error
}

func (p *prepared[T]) get(source []byte) (T, error) {
	if !p.constant {
		p.load(source)
	}
	return p.last.value, p.last.err
}

// load makes last the outcome of source.
func (p *prepared[T]) load(source []byte) {
	const mostKept = 256
	if p.last != nil && bytes.Equal(p.last.source, source) {
		return
	}
	if p.last = p.bySource[string(source)]; p.last == nil {
		if p.bySource == nil || len(p.bySource) == mostKept {
			p.bySource = map[string]*outcome[T]{}
		}
		p.last = &outcome[T]{source: bytes.Clone(source)}
		p.last.value, p.last.err = p.make(string(source))
		p.bySource[string(source)] = p.last
	}
}

// prepare returns a cache for argument arg, and the error that it gives if it is a constant.
func prepare[T any](s *Site, arg int, f func(string) (T, error)) (p *prepared[T], err error) {
	p = &prepared[T]{make: f}
	if constant := s.Constant(arg); constant != nil {
		_, err = p.get(constant.Bytes(0))
		p.constant = true
	}
	return p, err
}
