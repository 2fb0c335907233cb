package expr

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func collectionFunctions() []*Function {
	return slices.Concat([]*Function{{
		Name: "CARDINALITY", Doc: "The number of elements or entries.",
		Example: "CARDINALITY(ARRAY[5, 6])", Gives: "2",
		Overloads: []Overload{{Params: "collection ARRAY|MAP|MULTISET", Returns: returns(intType), Build: always(mapRows, cardinality)}},
	}, {
		Name: "ELEMENT", Doc: "The only element of an array. An empty array gives NULL, and a longer one is an error.",
		Example: "ELEMENT(ARRAY[7])", Gives: "7",
		Overloads: []Overload{{Params: "array ARRAY", Nulls: OwnNulls, CanFail: true, Returns: returnsElement, Build: picking(onlyElement)}},
	}}, arraySearchFunctions(), arrayChangeFunctions(), arraySetFunctions(), mapFunctions())
}

func returnsElement(s *Site) (types.Type, error) { return itemType(s.Type(0)), nil }

// picking is the builder of a kernel whose value is an element of an array, or a value of a map,
// which is the first argument. Strings and lists are not copied. For NULL, pick returns -1.
func picking(pick func(args []*vector.Vector, i int) (int, error)) Builder {
	return func(*Site) (Kernel, error) {
		var rows, missing []int32
		return func(args []*vector.Vector, out *vector.Vector, n int) (err error) {
			list := args[0]
			rows, missing = vector.Resized(rows, n), missing[:0]
			for i := range rows {
				row := -1
				if !list.IsNull(i) {
					if row, err = pick(args, i); err != nil {
						return failAt(i, err)
					}
				}
				if rows[i] = int32(max(row, 0)); row < 0 {
					missing = append(missing, int32(i))
				}
			}
			if len(missing) == n {
				out.Resize(n)
			} else {
				out.Gather(list.Children[len(list.Children)-1], rows)
			}
			for _, i := range missing {
				out.SetNull(int(i))
			}
			return nil
		}, nil
	}
}

func cardinality(args []*vector.Vector, i int) (int64, error) {
	return int64(args[0].Spans[i].Len()), nil
}

func onlyElement(args []*vector.Vector, i int) (int, error) {
	switch span := args[0].Spans[i]; span.Len() {
	case 0:
		return -1, nil
	case 1:
		return int(span.Start), nil
	}
	return 0, errors.New("the array has more than one element; pick one with array[1]")
}
