package vector

import "slices"

// Gather makes v the given rows of src, in that order. Strings and list elements are not
// copied: v borrows them, as after Borrow.
func (v *Vector) Gather(src *Vector, rows []int32) {
	v.gatherNulls(src.Nulls, rows)
	switch v.Layout {
	case Bools:
		v.Bools = Gather(v.Bools, src.Bools, rows)
	case Ints:
		v.Ints = Gather(v.Ints, src.Ints, rows)
	case Floats:
		v.Floats = Gather(v.Floats, src.Floats, rows)
	case Wides:
		v.Wides = Gather(v.Wides, src.Wides, rows)
	case Strings, Lists:
		v.Spans = Gather(v.Spans, src.Spans, rows)
		v.Borrow(src)
	case Rows:
		v.RowCount = len(rows)
		for c, field := range v.Children {
			field.Gather(src.Children[c], rows)
		}
	}
}

// gatherNulls leaves Nulls empty when no picked row is NULL, so that later kernels skip the test.
func (v *Vector) gatherNulls(nulls []bool, rows []int32) {
	v.Nulls = v.Nulls[:0]
	if len(nulls) == 0 {
		return
	}
	picked := Resized(v.Nulls, len(rows))
	for i, row := range rows {
		picked[i] = int(row) < len(nulls) && nulls[row]
	}
	if v.Nulls = picked; !slices.Contains(picked, true) {
		v.Nulls = picked[:0]
	}
}

// Gather returns the given entries of src, in the memory of dst.
func Gather[T any](dst, src []T, rows []int32) []T {
	dst = Resized(dst, len(rows))[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
	return dst
}

// View makes v a window on the rows of src from start up to end, without copying.
// A vector that is used as a view, which the zero Vector can be, must be used for nothing else.
func (v *Vector) View(src *Vector, start, end int) {
	v.Type, v.Layout = src.Type, src.Layout
	v.Nulls = src.Nulls[min(start, len(src.Nulls)):min(end, len(src.Nulls))]
	switch v.Layout {
	case Bools:
		v.Bools = src.Bools[start:end]
	case Ints:
		v.Ints = src.Ints[start:end]
	case Floats:
		v.Floats = src.Floats[start:end]
	case Wides:
		v.Wides = src.Wides[start:end]
	case Strings, Lists:
		v.Spans = src.Spans[start:end]
		v.Borrow(src)
	case Rows:
		v.RowCount = end - start
		v.Children = viewAll(v.Children, src.Children, start, end)
	}
}

func viewAll(views, sources []*Vector, start, end int) []*Vector {
	for len(views) < len(sources) {
		views = append(views, new(Vector))
	}
	for i, src := range sources {
		views[i].View(src, start, end)
	}
	return views
}
