package expr

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func constructorFunctions() []*Function {
	return []*Function{
		{
			Name: "ROW", Syntax: "[ROW](values...)", Doc: "A row, with fields named EXPR$0 and so on.", Example: "ROW(1, 'a')", Gives: "(1, a)",
			Overloads: []Overload{{Params: "values ANY...", Returns: rowType, Nulls: OwnNulls, compile: compileRow}},
		},
		{
			Name: "ARRAY", Syntax: "ARRAY[values...]", Doc: "An array.", Example: "ARRAY[1, 2.5]", Gives: "[1.0, 2.5]",
			Overloads: []Overload{{Params: "values ANY...", Returns: arrayType, Nulls: OwnNulls, Build: always(appendRows, appendArray)}},
		},
		{
			Name: "MAP", Syntax: "MAP[key, value, ...]", Doc: "A map. Of equal keys, the last wins.", Example: "MAP['a', 1, 'a', 2]", Gives: "{a=2}",
			Overloads: []Overload{{Params: "key ANY, value ANY...", Returns: mapType, Nulls: OwnNulls, Build: always(appendRows, appendMap)}},
		},
		{
			Name: "ITEM", Syntax: "a[index]", Doc: "An array's element, counting from 1, a map's value, or a row's field. NULL if there is none.",
			Example: "ARRAY['x', 'y'][2]", Gives: "y",
			Overloads: []Overload{
				{Params: "a ARRAY, index INTEGER", Returns: elementType, Nulls: OwnNulls, Build: picking(findElement)},
				{Params: "a MAP|MULTISET, key ANY", Returns: entryType, Nulls: OwnNulls, Build: picking(findEntry)},
				{Params: "a ROW, field STRING|INTEGER", Expand: expandRowItem},
			},
		},
	}
}

func rowType(s *Site) (types.Type, error) {
	fields := make([]types.Field, len(s.Args))
	for i := range fields {
		fields[i] = types.Field{Name: "EXPR$" + strconv.Itoa(i), Type: s.Type(i)}
	}
	return types.RowOf(fields...).Required(), nil
}

// compileRow copies nothing: the arguments' columns become the fields.
func compileRow(s *scope, c *Call) (*node, error) {
	fields, err := s.compileAll(c.Args)
	row := vector.New(c.typ)
	return s.step(func(n int) (*vector.Vector, error) {
		for i, field := range fields {
			row.Children[i] = field.value
		}
		row.RowCount = n
		return row, nil
	}), err
}

func arrayType(s *Site) (types.Type, error) {
	element, err := s.unifyInOrder()
	return types.ArrayOf(element).Required(), err
}

func appendArray(out *vector.Vector, args []*vector.Vector, i int) error {
	start := out.Children[0].Len()
	for _, arg := range args {
		out.Children[0].AppendRow(arg, i)
	}
	out.EndList(start)
	return nil
}

func mapType(s *Site) (types.Type, error) {
	if len(s.Args)%2 != 0 {
		return types.Type{}, errors.New("the last key has no value")
	}
	var keys, values []int
	for i := 0; i < len(s.Args); i += 2 {
		keys, values = append(keys, i), append(values, i+1)
	}
	key, keyErr := s.Unify(keys...)
	value, valueErr := s.Unify(values...)
	return types.MapOf(key, value).Required(), errors.Join(keyErr, valueErr)
}

func appendMap(out *vector.Vector, args []*vector.Vector, i int) error {
	keys, values := out.Children[0], out.Children[1]
	start := keys.Len()
	for k := 0; k < len(args); k += 2 {
		if findValue(keys, vector.Span{Start: uint32(start), End: uint32(keys.Len())}, args[k], i) >= 0 {
			continue
		}
		last := len(args) - 2
		for !sameValue(args[last], i, args[k], i) {
			last -= 2
		}
		keys.AppendRow(args[k], i)
		values.AppendRow(args[last+1], i)
	}
	out.EndList(start)
	return nil
}

func itemType(collection types.Type) types.Type {
	return collection.Fields[len(collection.Fields)-1].Type.Nullable()
}

func elementType(s *Site) (types.Type, error) {
	if index := s.Constant(1); index != nil && index.Ints[0] < 1 {
		return types.Type{}, fmt.Errorf("the index is %d, but arrays count from 1", index.Ints[0])
	}
	return itemType(s.Type(0)), nil
}

func entryType(s *Site) (types.Type, error) {
	key, value := s.Type(0).Element(), itemType(s.Type(0))
	if sameUnit(key, s.Type(1)) || key.Kind.IsInteger() && s.Type(1).Kind.IsInteger() {
		return value, nil
	}
	common, err := CommonType(key, s.Type(1))
	if err == nil && !common.SameValues(key) {
		err = s.Coerce(0, types.MapOf(common, value))
	}
	if err != nil {
		return value, err
	}
	return value, s.Coerce(1, common)
}

func findElement(args []*vector.Vector, i int) (int, error) {
	if span, index := args[0].Spans[i], args[1].Ints[i]; uint64(index-1) < uint64(span.Len()) && !args[1].IsNull(i) {
		return int(span.Start) + int(index) - 1, nil
	}
	return -1, nil
}

func findEntry(args []*vector.Vector, i int) (int, error) {
	if args[1].IsNull(i) {
		return -1, nil
	}
	return locate(args[0], args[1], i), nil
}

func expandRowItem(s *Site) (Expr, error) {
	field := s.Constant(1)
	switch {
	case field == nil:
		return nil, errors.New("the field of a ROW must be a constant")
	case field.Layout == vector.Strings:
		return NewField(s.Args[0], string(field.Bytes(0)))
	case field.Ints[0] < 1 || field.Ints[0] > int64(len(s.Type(0).Fields)):
		return nil, fmt.Errorf("the row has no field number %d", field.Ints[0])
	}
	return FieldAt(s.Args[0], int(field.Ints[0])-1), nil
}
