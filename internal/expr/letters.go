package expr

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

func letterFunctions() []*Function {
	return []*Function{{
		Name: "UPPER", Doc: "In upper case, by Unicode's rules.", Example: "UPPER('straße')", Gives: "STRASSE",
		Overloads: []Overload{{Params: "text STRING", Returns: returnsArg(0), Build: changeCase('a', cases.Upper)}},
	}, {
		Name: "LOWER", Doc: "In lower case, by Unicode's rules.", Example: "LOWER('ÄRGER')", Gives: "ärger",
		Overloads: []Overload{{Params: "text STRING", Returns: returnsArg(0), Build: changeCase('A', cases.Lower)}},
	}, {
		Name: "INITCAP", Doc: "Starts each run of ASCII letters and digits in upper case, and goes on in lower case.",
		Example: "INITCAP('new YORK')", Gives: "New York",
		Overloads: []Overload{{Params: "text STRING", Returns: returnsArg(0), Build: always(textRows, capitalize)}},
	}, {
		Name: "ASCII", Doc: "The first byte as a signed number, or 0 for an empty string.", Example: "ASCII('abc')", Gives: "97",
		Overloads: []Overload{{Params: "text STRING", Returns: returns(intType), Build: always(pure1, firstByte)}},
	}, {
		Name: "CHR", Doc: "The character of a code modulo 256; empty for a negative code.", Example: "CHR(97)", Gives: "a",
		Overloads: []Overload{{Params: "code INTEGER", Nulls: MayBeNull, Returns: returns(stringType), Build: always(textRows, character)}},
	}}
}

// changeCase flips the 26 ASCII letters from first on, and leaves other text to a Caser.
func changeCase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) Builder {
	return func(*Site) (Kernel, error) {
		caser := newCaser(language.Und)
		return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			span := args[0].Spans[i]
			if flipped, ok := flipLetters(dst, args[0].Data[span.Start:], span.Len(), first); ok {
				return flipped, nil
			}
			return append(dst, caser.Bytes(args[0].Bytes(i))...), nil
		}), nil
	}
}

// flipLetters appends the first length bytes of data, eight at a time, with the case of the 26
// letters from first on changed. It gives up at a byte that is not ASCII.
func flipLetters(dst, data []byte, length int, first byte) ([]byte, bool) {
	end := len(dst) + length
	dst = slices.Grow(dst, length+8)
	for at := 0; at < length; at += 8 {
		var padded [8]byte
		next := data[at:]
		if len(next) < 8 {
			copy(padded[:], next)
			next = padded[:]
		}
		word := swar.Load(next) & (1<<(8*uint(length-at)) - 1)
		if word&swar.Highs != 0 {
			return nil, false
		}
		letters := (word + swar.Repeat(0x80-first)) &^ (word + swar.Repeat(0x80-26-first)) & swar.Highs
		dst = binary.LittleEndian.AppendUint64(dst, word^letters>>2)
	}
	return dst[:end], true
}

func capitalize(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	const caseBit = 0x20
	inWord := false
	for _, b := range args[0].Bytes(i) {
		letter := (b|caseBit)-'a' < 26
		if letter {
			b = b&^caseBit | byte(count(inWord))*caseBit
		}
		dst, inWord = append(dst, b), letter || b-'0' < 10
	}
	return dst, nil
}

func firstByte(text []byte) int64 {
	if len(text) == 0 {
		return 0
	}
	return int64(int8(text[0]))
}

func character(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	if code := args[0].Ints[i]; code >= 0 {
		return utf8.AppendRune(dst, rune(code&0xff)), nil
	}
	return dst, nil
}
