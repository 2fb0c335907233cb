// Package vector holds columns of values and batches of rows.
package vector

import (
	"github.com/runnel-sql/runnel/types"
)

// Layout is how a type's values are stored. Many types share one, so kernels are few.
type Layout uint8

// The layouts, each named for the slice of a Vector that has an entry per row.
const (
	// Bools holds BOOLEAN, and NULL.
	Bools Layout = iota
	// Ints holds the integers; DECIMAL of up to 18 digits, unscaled; DATE as days since 1970;
	// INTERVAL YEAR TO MONTH as months; and as microseconds TIME, INTERVAL DAY TO SECOND and
	// timestamps of up to 6 fraction digits. A TIMESTAMP counts from 1970 on the wall clock,
	// a TIMESTAMP_LTZ in UTC.
	Ints
	// Floats holds DOUBLE, and FLOAT as the float64 of a float32.
	Floats
	// Wides holds longer decimals, unscaled, and finer timestamps as nanoseconds.
	Wides
	// Strings holds text and binary values as Spans of Data.
	Strings
	// Lists holds ARRAY, MAP and MULTISET as Spans of Children: the elements, or keys and values.
	Lists
	// Rows holds ROW as Children of its own length. Where a row is NULL, so are its fields.
	Rows
)

// The most digits that the Ints layout holds.
const (
	NarrowDecimalDigits   = 18
	NarrowTimestampDigits = 6
)

// LayoutOf returns the layout of a type.
func LayoutOf(t types.Type) Layout {
	switch k := t.Kind; {
	case k == types.Null, k == types.Boolean:
		return Bools
	case k.IsApproximate():
		return Floats
	case k == types.Decimal && t.Precision > NarrowDecimalDigits, k.IsTimestamp() && t.Precision > NarrowTimestampDigits:
		return Wides
	case k.IsText(), k.IsBinary():
		return Strings
	case k == types.Row:
		return Rows
	case k.IsNested():
		return Lists
	}
	return Ints
}

// Wide is a signed 128-bit integer.
type Wide struct {
	Lo uint64
	Hi int64
}

// Span is a half-open range of bytes or child rows. Spans may overlap and come in any order,
// so picking rows never copies what they point to.
type Span struct{ Start, End uint32 }

// Len returns the size of the range.
func (s Span) Len() int { return int(s.End - s.Start) }

// Vector is a column. Kernels read and append to the slice of its layout directly.
// The value under a NULL is arbitrary but safe to read.
type Vector struct {
	Type   types.Type
	Layout Layout
	// Nulls marks the NULL rows. It may be shorter than the vector: later rows are not NULL.
	Nulls []bool

	Bools    []bool
	Ints     []int64
	Floats   []float64
	Wides    []Wide
	Spans    []Span
	Data     []byte
	Children []*Vector
	// RowCount is the length of a ROW vector.
	RowCount int

	// borrowed says that Data or Children belong to another vector, and must not be appended to.
	borrowed bool
}

// New returns an empty vector.
func New(t types.Type) *Vector {
	v := &Vector{Type: t, Layout: LayoutOf(t)}
	v.newChildren()
	return v
}

func (v *Vector) newChildren() {
	v.Children = make([]*Vector, len(v.Type.Fields))
	for i, f := range v.Type.Fields {
		v.Children[i] = New(f.Type)
	}
}

// Len returns the number of rows.
func (v *Vector) Len() int {
	switch v.Layout {
	case Bools:
		return len(v.Bools)
	case Ints:
		return len(v.Ints)
	case Floats:
		return len(v.Floats)
	case Wides:
		return len(v.Wides)
	case Rows:
		return v.RowCount
	default:
		return len(v.Spans)
	}
}

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return i < len(v.Nulls) && v.Nulls[i] }

// Bytes returns the text or binary value of row i, without copying it.
func (v *Vector) Bytes(i int) []byte {
	s := v.Spans[i]
	return v.Data[s.Start:s.End:s.End]
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) {
	if i >= len(v.Nulls) {
		v.Nulls = append(v.Nulls, make([]bool, i+1-len(v.Nulls))...)
	}
	v.Nulls[i] = true
	if v.Layout == Rows {
		for _, field := range v.Children {
			field.SetNull(i)
		}
	}
}

// Reset empties the vector and keeps its buffers.
func (v *Vector) Reset() {
	v.Nulls, v.Bools, v.Ints, v.Floats = v.Nulls[:0], v.Bools[:0], v.Ints[:0], v.Floats[:0]
	v.Wides, v.Spans, v.Data, v.RowCount = v.Wides[:0], v.Spans[:0], v.Data[:0], 0
	if v.borrowed {
		v.Data, v.borrowed = nil, false
		v.newChildren()
	}
	for _, child := range v.Children {
		child.Reset()
	}
}

// Resize sets the length to n. Rows that it adds are not NULL, and the caller must set their
// values: only their spans are cleared.
func (v *Vector) Resize(n int) {
	v.Nulls = v.Nulls[:min(n, len(v.Nulls))]
	switch v.Layout {
	case Bools:
		v.Bools = Resized(v.Bools, n)
	case Ints:
		v.Ints = Resized(v.Ints, n)
	case Floats:
		v.Floats = Resized(v.Floats, n)
	case Wides:
		v.Wides = Resized(v.Wides, n)
	case Strings, Lists:
		kept := min(n, len(v.Spans))
		v.Spans = Resized(v.Spans, n)
		clear(v.Spans[kept:])
	case Rows:
		v.RowCount = n
		for _, field := range v.Children {
			field.Resize(n)
		}
	}
}

// Borrow points a string or list vector at the bytes or elements of src, so that its spans can
// refer to them. Until Reset, it is valid as long as src is, and must not be appended to.
func (v *Vector) Borrow(src *Vector) {
	v.Data, v.Children, v.borrowed = src.Data, src.Children, true
}

// Resized returns s with length n, reusing its memory when that is enough. Added entries are arbitrary.
func Resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return append(s[:cap(s)], make([]T, n-cap(s))...)
}
