package expr

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func arraySearchFunctions() []*Function {
	return []*Function{{
		Name: "ARRAY_CONTAINS", Doc: "Whether an array has the value, which may be NULL.",
		Example: "ARRAY_CONTAINS(ARRAY[1, 2], 2)", Gives: "TRUE",
		Overloads: []Overload{{Params: "array ARRAY, value ANY", Nulls: OwnNulls, Returns: searchFor(booleanType), Build: always(mapRows, arrayContains)}},
	}, {
		Name: "ARRAY_POSITION", Doc: "The position of a value's first occurrence, from 1, or 0 if it is absent.",
		Example: "ARRAY_POSITION(ARRAY[5, 6], 6)", Gives: "2",
		Overloads: []Overload{{Params: "array ARRAY, value ANY", Returns: searchFor(intType), Build: always(mapRows, arrayPosition)}},
	}, {
		Name: "ARRAY_MIN", Doc: "The least element that is not NULL.",
		Example: "ARRAY_MIN(ARRAY[3, NULL, 1])", Gives: "1",
		Overloads: []Overload{{Params: "array ARRAY", Nulls: OwnNulls, Returns: returnsElement, Build: picking(extremeElement(-1))}},
	}, {
		Name: "ARRAY_MAX", Doc: "The greatest element that is not NULL.",
		Example: "ARRAY_MAX(ARRAY[3, NULL, 1])", Gives: "3",
		Overloads: []Overload{{Params: "array ARRAY", Nulls: OwnNulls, Returns: returnsElement, Build: picking(extremeElement(1))}},
	}, {
		Name: "ARRAY_JOIN", Doc: "Joins strings with a delimiter. A NULL element is left out, unless a replacement is given.",
		Example: "ARRAY_JOIN(ARRAY['a', NULL, 'c'], '-', '?')", Gives: "a-?-c",
		Overloads: []Overload{{Params: "array ARRAY, delimiter STRING [, replacement STRING]", Returns: joinedType, Build: always(textRows, arrayJoin)}},
	}}
}

func arrayChangeFunctions() []*Function {
	return []*Function{{
		Name: "ARRAY_APPEND", Doc: "Adds a value, which may be NULL, at the end.",
		Example: "ARRAY_APPEND(ARRAY[1], 2)", Gives: "[1, 2]",
		Overloads: []Overload{{Params: "array ARRAY, value ANY", Nulls: OwnNulls, Returns: unifyElement, Build: withElements(arrayExtend(false))}},
	}, {
		Name: "ARRAY_PREPEND", Doc: "Adds a value, which may be NULL, at the start.",
		Example: "ARRAY_PREPEND(ARRAY[1], 2)", Gives: "[2, 1]",
		Overloads: []Overload{{Params: "array ARRAY, value ANY", Nulls: OwnNulls, Returns: unifyElement, Build: withElements(arrayExtend(true))}},
	}, {
		Name: "ARRAY_REMOVE", Doc: "Removes every occurrence of a value, which may be NULL.",
		Example: "ARRAY_REMOVE(ARRAY[1, 2, 1], 1)", Gives: "[2]",
		Overloads: []Overload{{Params: "array ARRAY, value ANY", Nulls: OwnNulls, Returns: unifyElement, Build: withElements(arrayRemove)}},
	}, {
		Name: "ARRAY_CONCAT", Doc: "The elements of all the arrays, in order.",
		Example: "ARRAY_CONCAT(ARRAY[1], ARRAY[1, 2])", Gives: "[1, 1, 2]",
		Overloads: []Overload{{Params: "arrays ARRAY...", Returns: unified, Build: withElements(arrayConcat)}},
	}, {
		Name: "ARRAY_REVERSE", Doc: "The elements in reverse order.",
		Example: "ARRAY_REVERSE(ARRAY[1, 2])", Gives: "[2, 1]",
		Overloads: []Overload{{Params: "array ARRAY", Returns: returnsArg(0), Build: withElements(arrayReverse)}},
	}, {
		Name: "ARRAY_SLICE", Doc: "The elements from one position to another, both included. Positions count from 1, or back from -1.",
		Example: "ARRAY_SLICE(ARRAY[1, 2, 3, 4], 2, -2)", Gives: "[2, 3]",
		Overloads: []Overload{{Params: "array ARRAY, from INTEGER [, to INTEGER]", Returns: returnsArg(0), Build: slicing(0, arraySlice)}},
	}, {
		Name: "ARRAY_SORT", Doc: "Sorts an array, by default upwards. NULL counts as the least value unless nulls_first says otherwise.",
		Example: "ARRAY_SORT(ARRAY[1, NULL, 3], FALSE)", Gives: "[3, 1, NULL]",
		Overloads: []Overload{{Params: "array ARRAY [, ascending BOOLEAN, nulls_first BOOLEAN]", Returns: returnsArg(0), Build: withElements(arraySort)}},
	}}
}

func arraySetFunctions() []*Function {
	const twoArrays = "first ARRAY, second ARRAY"
	return []*Function{{
		Name: "ARRAY_DISTINCT", Doc: "Keeps the first occurrence of each element.",
		Example: "ARRAY_DISTINCT(ARRAY[2, 1, 2])", Gives: "[2, 1]",
		Overloads: []Overload{{Params: "array ARRAY", Returns: returnsArg(0), Build: withElements(arrayUnion)}},
	}, {
		Name: "ARRAY_UNION", Doc: "The distinct elements of either array.",
		Example: "ARRAY_UNION(ARRAY[2, 1], ARRAY[1, 3])", Gives: "[2, 1, 3]",
		Overloads: []Overload{{Params: twoArrays, Returns: unified, Build: withElements(arrayUnion)}},
	}, {
		Name: "ARRAY_INTERSECT", Doc: "The distinct elements of the first array that the second has.",
		Example: "ARRAY_INTERSECT(ARRAY[2, 1], ARRAY[1, 3])", Gives: "[1]",
		Overloads: []Overload{{Params: twoArrays, Returns: unified, Build: withElements(arrayFilter(true))}},
	}, {
		Name: "ARRAY_EXCEPT", Doc: "The distinct elements of the first array that the second lacks.",
		Example: "ARRAY_EXCEPT(ARRAY[2, 1], ARRAY[1, 3])", Gives: "[2]",
		Overloads: []Overload{{Params: twoArrays, Returns: unified, Build: withElements(arrayFilter(false))}},
	}}
}

func searchFor(result types.Type) TypeRule {
	return func(s *Site) (types.Type, error) {
		list, err := unifyElement(s)
		return types.Type{Kind: result.Kind, NotNull: list.NotNull}, err
	}
}

func arrayContains(args []*vector.Vector, i int) (bool, error) {
	if args[0].IsNull(i) {
		return false, errNull
	}
	return locate(args[0], args[1], i) >= 0, nil
}

func arrayPosition(args []*vector.Vector, i int) (int64, error) {
	return int64(max(0, locate(args[0], args[1], i)+1-int(args[0].Spans[i].Start))), nil
}

func extremeElement(sign int) func(args []*vector.Vector, i int) (int, error) {
	return func(args []*vector.Vector, i int) (int, error) {
		best, values, span := -1, args[0].Children[0], args[0].Spans[i]
		for row := int(span.Start); row < int(span.End); row++ {
			if !values.IsNull(row) && (best < 0 || vector.Compare(values, row, values, best)*sign > 0) {
				best = row
			}
		}
		return best, nil
	}
}

func joinedType(s *Site) (types.Type, error) {
	if s.Type(0).Element().Kind.IsText() {
		return stringType, nil
	}
	if s.Type(0).Element().Kind == types.Null {
		return stringType, s.Coerce(0, types.ArrayOf(stringType))
	}
	return stringType, errors.New("the elements must be strings; CAST the array to ARRAY<STRING>")
}

func arrayJoin(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	values, span := args[0].Children[0], args[0].Spans[i]
	var delimiter []byte
	for row := int(span.Start); row < int(span.End) && len(dst) <= maxColumnBytes; row++ {
		switch {
		case !values.IsNull(row):
			dst = append(append(dst, delimiter...), values.Bytes(row)...)
		case len(args) > 2:
			dst = append(append(dst, delimiter...), args[2].Bytes(i)...)
		default:
			continue
		}
		delimiter = args[1].Bytes(i)
	}
	return dst, nil
}

func arrayExtend(atStart bool) func(*elements, *vector.Vector, []*vector.Vector, int) error {
	return func(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
		if args[0].IsNull(i) {
			return errNull
		}
		e.add(args[0], i)
		e.items = slices.Insert(e.items, count(!atStart)*len(e.items), element{args[1], i})
		e.emit(out, nil)
		return nil
	}
}

func arrayRemove(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	if args[0].IsNull(i) {
		return errNull
	}
	e.add(args[0], i)
	e.emit(out, func(item int) bool { return e.items[item].compare(element{args[1], i}) != 0 })
	return nil
}

func arrayConcat(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	for _, arg := range args {
		e.add(arg, i)
	}
	e.emit(out, nil)
	return nil
}

func arrayReverse(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	e.add(args[0], i)
	slices.Reverse(e.items)
	e.emit(out, nil)
	return nil
}

func arraySlice(args []*vector.Vector, i int) (start, end int) {
	size := int64(args[0].Spans[i].Len())
	position := func(p int64) int64 { return p + int64(count(p < 0))*(size+1) }
	from, to := max(1, position(args[1].Ints[i])), position(optionalInt(args, 2, i, size))
	if to = min(to+int64(count(to == 0)), size); to < from {
		return 0, 0
	}
	return int(from - 1), int(to)
}

func arraySort(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	ascending := len(args) < 2 || args[1].Bools[i]
	nullsFirst := ascending
	if len(args) > 2 {
		nullsFirst = args[2].Bools[i]
	}
	e.add(args[0], i)
	slices.SortFunc(e.items, func(a, b element) int {
		if hasNull := a.of.IsNull(a.row) || b.of.IsNull(b.row); hasNull && nullsFirst || !hasNull && ascending {
			return a.compare(b)
		}
		return b.compare(a)
	})
	e.emit(out, nil)
	return nil
}

func arrayUnion(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	for _, arg := range args {
		e.add(arg, i)
	}
	e.emitDistinct(out, nil)
	return nil
}

func arrayFilter(inSecond bool) func(*elements, *vector.Vector, []*vector.Vector, int) error {
	return func(e *elements, out *vector.Vector, args []*vector.Vector, i int) error {
		e.add(args[0], i)
		second := len(e.items)
		e.add(args[1], i)
		e.emitDistinct(out, func(item int) bool { return item < second && (e.last[item] >= second) == inSecond })
		return nil
	}
}
