package state

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/runnel-sql/runnel/vector"
)

// Order is a sort order on one column.
type Order struct {
	Column     int
	Descending bool
	NullsLast  bool
}

// AppendSortKey appends bytes that order as row i of the columns does. No key is a prefix of
// another, so more can be appended to break ties. They cannot be decoded.
func AppendSortKey(dst []byte, orders []Order, columns []*vector.Vector, i int) []byte {
	for _, order := range orders {
		v := columns[order.Column]
		switch {
		case v.IsNull(i) && order.NullsLast:
			dst = append(dst, 2)
		case v.IsNull(i):
			dst = append(dst, 0)
		default:
			start := len(dst) + 1
			dst = appendOrdered(append(dst, 1), v, i)
			if order.Descending {
				for at := start; at < len(dst); at++ {
					dst[at] = ^dst[at]
				}
			}
		}
	}
	return dst
}

// ShiftSortKey changes the sort key of one number to that of the number which comes later in the
// order by offset, or for Floats by distance. That of NULL stays as it is.
func ShiftSortKey(key []byte, order Order, layout vector.Layout, offset int64, distance float64) []byte {
	if len(key) == 1 {
		return key
	}
	// Inverting an integer's bits reverses the order and keeps distances.
	first := OrderedInt(key[1:])
	switch layout {
	case vector.Floats:
		var flip int64
		if order.Descending {
			flip, distance = -1, -distance
		}
		return AppendOrderedInt(key[:1], orderedFloat(floatOfOrdered(first^flip)+distance)^flip)
	case vector.Wides:
		low, carry := bits.Add64(binary.BigEndian.Uint64(key[9:]), uint64(offset), 0)
		return binary.BigEndian.AppendUint64(AppendOrderedInt(key[:1], first+offset>>63+int64(carry)), low)
	}
	shifted := first + offset
	if (shifted < first) != (offset < 0) {
		shifted = math.MaxInt64 ^ offset>>63
	}
	return AppendOrderedInt(key[:1], shifted)
}

func floatOfOrdered(ordered int64) float64 {
	if ordered < 0 {
		return -math.Float64frombits(uint64(-ordered))
	}
	return math.Float64frombits(uint64(ordered))
}

// AppendOrderedInt appends 8 bytes that order as the integers do.
func AppendOrderedInt(dst []byte, value int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(value)^1<<63)
}

// OrderedInt reads what AppendOrderedInt wrote.
func OrderedInt(key []byte) int64 { return int64(binary.BigEndian.Uint64(key) ^ 1<<63) }

func appendOrdered(dst []byte, v *vector.Vector, i int) []byte {
	switch v.Layout {
	case vector.Bools:
		return AppendValue(dst, v, i)
	case vector.Ints:
		return AppendOrderedInt(dst, v.Ints[i])
	case vector.Floats:
		return AppendOrderedInt(dst, orderedFloat(v.Floats[i]))
	case vector.Wides:
		return binary.BigEndian.AppendUint64(AppendOrderedInt(dst, v.Wides[i].Hi), v.Wides[i].Lo)
	case vector.Strings:
		for _, c := range v.Bytes(i) {
			// Zero ends the string, so 0 and 1 inside it become 1,1 and 1,2.
			if c <= 1 {
				dst, c = append(dst, 1), c+1
			}
			dst = append(dst, c)
		}
		return append(dst, 0)
	case vector.Lists:
		for element := v.Spans[i].Start; element < v.Spans[i].End; element++ {
			dst = appendOrderedChildren(append(dst, 1), v, int(element))
		}
		return append(dst, 0)
	default:
		return appendOrderedChildren(dst, v, i)
	}
}

func appendOrderedChildren(dst []byte, v *vector.Vector, i int) []byte {
	for c := range v.Children {
		dst = AppendSortKey(dst, []Order{{Column: c}}, v.Children, i)
	}
	return dst
}

// orderedFloat agrees with vector.Compare: the zeros are equal, and NaN is last.
func orderedFloat(value float64) int64 {
	if math.IsNaN(value) {
		return math.MaxInt64
	}
	magnitude := int64(math.Float64bits(math.Abs(value)))
	if value < 0 {
		return -magnitude
	}
	return magnitude
}
