package vector

import (
	"bytes"
	"cmp"
	"math"
)

// Compare orders row i of a against row j of b, which have one type. NULL comes first and equals
// itself; NaN comes last and equals itself.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if aNull, bNull := a.IsNull(i), b.IsNull(j); aNull || bNull {
		return compareBools(bNull, aNull)
	}
	switch a.Layout {
	case Bools:
		return compareBools(a.Bools[i], b.Bools[j])
	case Ints:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case Floats:
		x, y := a.Floats[i], b.Floats[j]
		return cmp.Or(compareBools(math.IsNaN(x), math.IsNaN(y)), cmp.Compare(x, y))
	case Wides:
		return a.Wides[i].Compare(b.Wides[j])
	case Strings:
		return bytes.Compare(a.Bytes(i), b.Bytes(j))
	case Lists:
		x, y := a.Spans[i], b.Spans[j]
		for k := range min(x.Len(), y.Len()) {
			if order := compareChildren(a, int(x.Start)+k, b, int(y.Start)+k); order != 0 {
				return order
			}
		}
		return cmp.Compare(x.Len(), y.Len())
	default:
		return compareChildren(a, i, b, j)
	}
}

func compareChildren(a *Vector, i int, b *Vector, j int) int {
	for c, child := range a.Children {
		if order := Compare(child, i, b.Children[c], j); order != 0 {
			return order
		}
	}
	return 0
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Compare orders two wide integers.
func (w Wide) Compare(other Wide) int {
	if w.Hi != other.Hi {
		return cmp.Compare(w.Hi, other.Hi)
	}
	return cmp.Compare(w.Lo, other.Lo)
}
