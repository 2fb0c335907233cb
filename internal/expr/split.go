package expr

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/internal/regex"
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
			{Params: "text STRING, delimiter STRING, index INTEGER", Nulls: MayBeNull, Returns: returns(stringType), Build: slicing(0, pieceByText)},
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
	if len(delimiter) == 1 {
		start, index = skipDelimiters(text, delimiter[0], index)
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

// skipDelimiters passes over delimiters eight bytes at a time. If it nears the end first, it
// returns where it stopped and how many are left to pass.
func skipDelimiters(text []byte, delimiter byte, n int64) (at int, left int64) {
	const lowBits = 0x7f * swar.Lows
	for ; n > 0 && at+8 <= len(text); at += 8 {
		word := swar.Load(text[at:]) ^ swar.Repeat(delimiter)
		found := ^(word&lowBits + lowBits | word | lowBits)
		if here := int64(bits.OnesCount64(found)); here < n {
			n -= here
			continue
		}
		for ; n > 1; n-- {
			found &= found - 1
		}
		return at + swar.First(found) + 1, 0
	}
	return at, n
}

func nextDelimiter(text, delimiter []byte) (at, width int) {
	switch len(delimiter) {
	case 0:
		at = bytes.IndexFunc(text, unicode.IsSpace)
		return at, len(firstChar(text[max(at, 0):]))
	case 1:
		return bytes.IndexByte(text, delimiter[0]), 1
	}
	return bytes.Index(text, delimiter), len(delimiter)
}

// pairSplitter computes STR_TO_MAP.
type pairSplitter struct {
	between, within *prepared[*regex.Matcher]
	pairs, halves   [][]byte
	keys, values    *vector.Vector
}

func newPairSplitter(s *Site) (Kernel, error) {
	p := &pairSplitter{keys: vector.New(stringType), values: vector.New(stringType)}
	var betweenErr, withinErr error
	p.between, betweenErr = prepare(s, 1, regex.Compile)
	p.within, withinErr = prepare(s, 2, regex.Compile)
	if err := cmp.Or(betweenErr, withinErr); err != nil {
		return nil, err
	}
	return withElements(p.row)(s)
}

func (p *pairSplitter) row(e *elements, out *vector.Vector, args []*vector.Vector, i int) (err error) {
	if p.pairs, err = splitByPattern(p.pairs[:0], p.between, args[1].Bytes(i), args[0].Bytes(i), -1); err != nil {
		return err
	}
	for len(p.pairs) > 0 && len(p.pairs[len(p.pairs)-1]) == 0 {
		p.pairs = p.pairs[:len(p.pairs)-1]
	}
	p.keys.Reset()
	p.values.Reset()
	for row, pair := range p.pairs {
		if p.halves, err = splitByPattern(p.halves[:0], p.within, args[2].Bytes(i), pair, 2); err != nil {
			return err
		}
		if p.keys.AppendBytes(p.halves[0]); len(p.halves) == 1 {
			p.values.AppendNull()
		} else {
			p.values.AppendBytes(p.halves[1])
		}
		e.items = append(e.items, element{p.keys, row})
	}
	sortAsHashMap(e.items)
	e.emitEntries(out, func(item int) element { return element{p.values, e.items[item].row} })
	return nil
}

// sortAsHashMap puts string keys in the order in which Flink lists them: by their buckets in a
// Java HashMap that is sized for them.
func sortAsHashMap(keys []element) {
	mask := uint32(1)<<bits.Len(uint(4*len(keys)+2)/3-1) - 1
	bucket := func(key element) int {
		hash := uint32(javaHash(key.of.Bytes(key.row)))
		return int((hash ^ hash>>16) & mask)
	}
	slices.SortStableFunc(keys, func(a, b element) int { return bucket(a) - bucket(b) })
}

// splitByPattern appends at most limit pieces, or all if that is negative. As in Java, an empty
// match at the start cuts nothing off.
func splitByPattern(pieces [][]byte, patterns *prepared[*regex.Matcher], pattern, text []byte, limit int) ([][]byte, error) {
	m, err := patterns.get(pattern)
	if err != nil {
		return nil, err
	}
	from := 0
	for m.Reset(text); len(pieces)+1 != limit; {
		if found, err := m.Next(); !found {
			return append(pieces, text[from:]), err
		}
		if start, end := m.Group(0); end > 0 {
			pieces, from = append(pieces, text[from:start]), end
		}
	}
	return append(pieces, text[from:]), nil
}
