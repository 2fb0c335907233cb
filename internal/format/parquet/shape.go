package parquet

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
)

// shape is a part of a file's schema as SQL sees it: a ROW, ARRAY, MAP or value.
type shape struct {
	name string
	kind types.Kind
	// leaf is set for a value.
	leaf     *parquet.Column
	children []*shape
	// The part is not NULL at definition levels from defined. A list has an element from one more,
	// and a further one at the repetition level repeated.
	defined, repeated byte
}

func logicalType(column *parquet.Column) format.LogicalTypeValue {
	if logical := column.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func shapeOf(column *parquet.Column) *shape {
	if column.Repeated() {
		return listShape(column.Name(), types.Array, column, elementShape(column))
	}
	return elementShape(column)
}

func listShape(name string, kind types.Kind, repeated *parquet.Column, children ...*shape) *shape {
	return &shape{
		name: name, kind: kind, children: children,
		defined: byte(repeated.MaxDefinitionLevel() - 1), repeated: byte(repeated.MaxRepetitionLevel()),
	}
}

// elementShape leaves the column's own repetition aside. It knows the older forms of lists too.
func elementShape(column *parquet.Column) *shape {
	s := &shape{name: column.Name(), kind: types.Row, defined: byte(column.MaxDefinitionLevel())}
	if column.Leaf() {
		s.kind, s.leaf = types.Null, column
		return s
	}
	if only := column.Columns(); len(only) == 1 && only[0].Repeated() {
		repeated, parts := only[0], only[0].Columns()
		switch logicalType(column).(type) {
		case *format.MapType:
			if len(parts) == 2 {
				return listShape(s.name, types.Map, repeated, shapeOf(parts[0]), shapeOf(parts[1]))
			}
		case *format.ListType:
			if len(parts) != 1 || parts[0].Repeated() || repeated.Name() == "array" || repeated.Name() == s.name+"_tuple" {
				return listShape(s.name, types.Array, repeated, elementShape(repeated))
			}
			return listShape(s.name, types.Array, repeated, shapeOf(parts[0]))
		}
	}
	for _, child := range column.Columns() {
		s.children = append(s.children, shapeOf(child))
	}
	return s
}

// child finds a field by its name, in another case if there is no exact match.
func (s *shape) child(name string) *shape {
	at := slices.IndexFunc(s.children, func(c *shape) bool { return c.name == name })
	if at < 0 {
		at = slices.IndexFunc(s.children, func(c *shape) bool { return strings.EqualFold(c.name, name) })
	}
	if at < 0 {
		return nil
	}
	return s.children[at]
}

func (s *shape) firstLeaf() *parquet.Column {
	leaf := s.leaf
	for i := 0; leaf == nil && i < len(s.children); i++ {
		leaf = s.children[i].firstLeaf()
	}
	return leaf
}

// sqlType returns a type that holds all the values.
func (s *shape) sqlType() types.Type {
	switch s.kind {
	case types.Array:
		return types.ArrayOf(s.children[0].sqlType())
	case types.Map:
		return types.MapOf(s.children[0].sqlType(), s.children[1].sqlType())
	case types.Row:
		row := types.RowOf()
		for _, child := range s.children {
			row.Fields = append(row.Fields, types.Field{Name: child.name, Type: child.sqlType()})
		}
		return row
	}
	return leafType(s.leaf)
}

func leafType(leaf *parquet.Column) types.Type {
	switch logical := logicalType(leaf).(type) {
	case *format.StringType, *format.EnumType, *format.JsonType, *format.UUIDType:
		return types.Of(types.Varchar)
	case *format.DecimalType:
		return types.DecimalOf(min(int(logical.Precision), types.MaxDecimalPrecision), min(int(logical.Scale), types.MaxDecimalPrecision))
	case *format.DateType, *format.TimeType:
		return types.Sized(meaningOf(leaf).Kind, meaningOf(leaf).Scale)
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return types.Sized(types.TimestampLTZ, scaleOf(logical.Unit))
		}
		return types.Sized(types.Timestamp, scaleOf(logical.Unit))
	case *format.IntType:
		bits := int(logical.BitWidth)
		if !logical.IsSigned {
			bits *= 2
		}
		if kind, ok := map[int]types.Kind{8: types.TinyInt, 16: types.SmallInt, 32: types.Int, 64: types.BigInt}[bits]; ok {
			return types.Of(kind)
		}
		return types.DecimalOf(20, 0)
	}
	if leaf.Type().Kind() == parquet.Int96 {
		return types.Sized(types.Timestamp, types.MaxTimePrecision)
	}
	plain := map[parquet.Kind]types.Kind{
		parquet.Boolean: types.Boolean, parquet.Int32: types.Int, parquet.Int64: types.BigInt, parquet.Float: types.Float, parquet.Double: types.Double,
	}
	if kind, ok := plain[leaf.Type().Kind()]; ok {
		return types.Of(kind)
	}
	return types.Of(types.Varbinary)
}

func meaningOf(leaf *parquet.Column) physical.Meaning {
	switch logical := logicalType(leaf).(type) {
	case *format.DecimalType:
		return physical.Meaning{Kind: types.Decimal, Scale: int(logical.Scale)}
	case *format.DateType:
		return physical.Meaning{Kind: types.Date}
	case *format.TimeType:
		return physical.Meaning{Kind: types.Time, Scale: scaleOf(logical.Unit)}
	case *format.TimestampType:
		return physical.Meaning{Kind: types.Timestamp, Scale: scaleOf(logical.Unit)}
	case *format.IntType:
		return physical.Meaning{Unsigned: !logical.IsSigned}
	}
	return physical.Meaning{}
}

func scaleOf(unit format.TimeUnit) int {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 3
	case *format.MicroSeconds:
		return 6
	}
	return 9
}
