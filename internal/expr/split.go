package expr

import (
	"bytes"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func splitFunctions() []*Function {
	return []*Function{{
		Name: "SPLIT", Doc: "The pieces between delimiters; with an empty delimiter, the characters.",
		Example: "SPLIT('a,b', ',')", Gives: "[a, b]",
		Overloads: []Overload{{Params: "text STRING, delimiter STRING", Returns: returns(types.ArrayOf(stringType)), Build: stateless(split)}},
	}, {
		Name: "SPLIT_INDEX", Doc: "The piece at an index that counts from 0, or NULL. An empty delimiter stands for white space, and a number for the character of that code.",
		Example: "SPLIT_INDEX('a/b/c', '/', 1)", Gives: "b",
		Overloads: []Overload{
			{Params: "text STRING, delimiter STRING, index INTEGER", Nulls: MayBeNull, Returns: returns(stringType), Build: splitIndex},
			{Params: "text STRING, delimiter INTEGER, index INTEGER", Nulls: MayBeNull, Returns: returns(stringType), Build: slicing(0, pieceByCode)},
		},
	}, {
		Name: "STR_TO_MAP", Doc: "A map of the pairs in a string. The delimiters are regular expressions, by default `,` and `=`.",
		Example: "STR_TO_MAP('a=1,b')", Gives: "{a=1, b=NULL}",
		Overloads: []Overload{{Params: "text STRING", Expand: func(s *Site) (Expr, error) {
			return Resolve(s.Env, s.Name, s.Args[0], String(","), String("="))
		}}, {
			Params: "text STRING, between_pairs STRING, within_pair STRING", Nulls: MayBeNull, CanFail: true,
			Returns: returns(types.MapOf(stringType, stringType)), Build: newPairSplitter,
		}},
	}}
}

func split(args []*vector.Vector, out *vector.Vector, _ int) error {
	pieces := out.Children[0]
	pieces.Borrow(args[0])
	for i, whole := range args[0].Spans {
		first, text, delimiter := len(pieces.Spans), args[0].Bytes(i), args[1].Bytes(i)
		if at := whole.Start; len(text) > 0 {
			for piece := range bytes.SplitSeq(text, delimiter) {
				pieces.Spans = append(pieces.Spans, vector.Span{Start: at, End: at + uint32(len(piece))})
				at += uint32(len(piece) + len(delimiter))
			}
		}
		out.EndList(first)
	}
	return nil
}

// splitIndex has a shortcut for a constant index and a constant delimiter of one byte: it reads
// both ends of the piece off a bit mask of the text's first block.
func splitIndex(s *Site) (Kernel, error) {
	delimiter, index := s.Constant(1), s.Constant(2)
	if delimiter == nil || index == nil || len(delimiter.Bytes(0)) != 1 || uint64(index.Ints[0]) >= blockBytes {
		return slicing(0, pieceByText)(s)
	}
	pattern, skipped := swar.Repeat(delimiter.Bytes(0)[0]), index.Ints[0]
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		data := args[0].Data
		out.Spans = vector.Resized(out.Spans, n)
		out.Borrow(args[0])
		for i, whole := range args[0].Spans[:n] {
			var found, last uint64
			if length := uint(whole.End - whole.Start); length > 0 && int(whole.Start)+blockBytes <= len(data) {
				// The end of the text counts as a delimiter.
				found = equalBytes((*[blockBytes]byte)(data[whole.Start:]), pattern)&(1<<length-1) | 1<<length
			}
			for range skipped {
				last, found = found&-found, found&(found-1)
			}
			start, end := bits.Len64(last), bits.TrailingZeros64(found)
			if found == 0 {
				start, end = pieceByText(args, i)
			}
			setPart(out, i, whole, start, end)
		}
		return nil
	}, nil
}

const blockBytes = 64

// equalBytes returns a bit for each byte of a block, set where that is the byte that pattern repeats.
func equalBytes(block *[blockBytes]byte, pattern uint64) uint64 {
	const lowBits, gather = 0x7f * swar.Lows, 0x0002040810204081
	word := func(at int) uint64 {
		w := swar.Load(block[at:]) ^ pattern
		return ^(w&lowBits + lowBits | w | lowBits) * gather >> 56 << at
	}
	return word(0) | word(8) | word(16) | word(24) | word(32) | word(40) | word(48) | word(56)
}

func pieceByText(args []*vector.Vector, i int) (start, end int) {
	return pieceAt(args[0].Bytes(i), args[1].Bytes(i), args[2].Ints[i])
}

func pieceByCode(args []*vector.Vector, i int) (start, end int) {
	code := args[1].Ints[i]
	if code < 1 || code > 255 {
		return -1, -1
	}
	var buffer [utf8.UTFMax]byte
	return pieceAt(args[0].Bytes(i), utf8.AppendRune(buffer[:0], rune(code)), args[2].Ints[i])
}

func pieceAt(text, delimiter []byte, index int64) (start, end int) {
	if index < 0 || len(text) == 0 {
		return -1, -1
	}
	for ; ; index-- {
		length, width := nextDelimiter(text[start:], delimiter)
		switch {
		case length >= 0 && index == 0:
			return start, start + length
		case index == 0:
			return start, len(text)
		case length < 0:
			return -1, -1
		}
		start += length + width
	}
}

func nextDelimiter(text, delimiter []byte) (at, width int) {
	if len(delimiter) == 0 {
		at = bytes.IndexFunc(text, unicode.IsSpace)
		return at, len(firstChar(text[max(at, 0):]))
	}
	return bytes.Index(text, delimiter), len(delimiter)
}
