package expr

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func mapFunctions() []*Function {
	return []*Function{{
		Name: "MAP_KEYS", Doc: "The keys, as an array.",
		Example: "MAP_KEYS(MAP['a', 1, 'b', 2])", Gives: "[a, b]",
		Overloads: []Overload{mapPart(0)},
	}, {
		Name: "MAP_VALUES", Doc: "The values, as an array.",
		Example: "MAP_VALUES(MAP['a', 1, 'b', 2])", Gives: "[1, 2]",
		Overloads: []Overload{mapPart(1)},
	}, {
		Name: "MAP_ENTRIES", Doc: "The entries, as an array of rows with the fields key and value.",
		Example: "MAP_ENTRIES(MAP['a', 1])", Gives: "[(a, 1)]",
		Overloads: []Overload{{Params: "map MAP", Returns: entriesType, Build: stateless(mapEntries)}},
	}, {
		Name: "MAP_UNION", Doc: "The entries of all the maps. A key in several has its value from the last.",
		Example: "MAP_UNION(MAP['a', 1, 'b', 2], MAP['a', 3])", Gives: "{a=3, b=2}",
		Overloads: []Overload{{Params: "maps MAP...", Returns: unified, Build: mapUnion}},
	}, {
		Name: "MAP_FROM_ARRAYS", Doc: "A map of keys and values, which must be equally many. A repeated key has its last value.",
		Example: "MAP_FROM_ARRAYS(ARRAY['a', 'b'], ARRAY[1, 2])", Gives: "{a=1, b=2}",
		Overloads: []Overload{{Params: "keys ARRAY, values ARRAY", CanFail: true, Returns: zippedType, Build: withElements(mapFromArrays)}},
	}}
}

func mapPart(child int) Overload {
	return Overload{
		Params:  "map MAP",
		Returns: func(s *Site) (types.Type, error) { return types.ArrayOf(s.Type(0).Fields[child].Type), nil },
		Build: stateless(func(args []*vector.Vector, out *vector.Vector, _ int) error {
			borrowElements(out, args[0].Spans, args[0].Children[child])
			return nil
		}),
	}
}

func borrowElements(out *vector.Vector, spans []vector.Span, values *vector.Vector) {
	out.Spans = append(out.Spans, spans...)
	out.Borrow(&vector.Vector{Children: []*vector.Vector{values}})
}

func entriesType(s *Site) (types.Type, error) {
	return types.ArrayOf(types.RowOf(s.Type(0).Fields...)), nil
}

func mapEntries(args []*vector.Vector, out *vector.Vector, _ int) error {
	pairs := args[0].Children
	borrowElements(out, args[0].Spans, &vector.Vector{Type: out.Type.Element(), Layout: vector.Rows, Children: pairs, RowCount: pairs[0].Len()})
	return nil
}

// mapUnion lists the last map's entries first, as Flink does.
func mapUnion(s *Site) (Kernel, error) {
	var values []*vector.Vector
	return withElements(func(keys *elements, out *vector.Vector, args []*vector.Vector, i int) error {
		values = values[:0]
		for _, arg := range slices.Backward(args) {
			for keys.add(arg, i); len(values) < len(keys.items); {
				values = append(values, arg.Children[1])
			}
		}
		keys.emitEntries(out, func(item int) element {
			first := keys.first[item]
			return element{values[first], keys.items[first].row}
		})
		return nil
	})(s)
}

func zippedType(s *Site) (types.Type, error) {
	return types.MapOf(s.Type(0).Element(), s.Type(1).Element()), nil
}

func mapFromArrays(keys *elements, out *vector.Vector, args []*vector.Vector, i int) error {
	values := args[1].Spans[i]
	if keys.add(args[0], i); len(keys.items) != values.Len() {
		return fmt.Errorf("there are %d keys for %d values", len(keys.items), values.Len())
	}
	keys.emitEntries(out, func(item int) element { return element{args[1].Children[0], int(values.Start) + item} })
	return nil
}
