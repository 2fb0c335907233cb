package expr

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/runnel-sql/runnel/internal/regex"
	"github.com/runnel-sql/runnel/vector"
)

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
