// Package types describes the SQL types of Flink.
package types

import (
	"math"
	"slices"
)

// Kind is a family of types, without its parameters.
type Kind uint8

// The kinds. Null is the type of a bare NULL literal.
const (
	Null Kind = iota
	Boolean
	TinyInt
	SmallInt
	Int
	BigInt
	Float
	Double
	Decimal
	Char
	Varchar
	Binary
	Varbinary
	Date
	Time
	Timestamp
	TimestampLTZ
	IntervalYearMonth
	IntervalDayTime
	Array
	Map
	Multiset
	Row
)

// Bounds of the types' parameters.
const (
	MaxLength           = math.MaxInt32
	MaxDecimalPrecision = 38
	MaxTimePrecision    = 9
)

// Type is a SQL type. Treat it as immutable: copies share Fields.
type Type struct {
	Kind    Kind
	NotNull bool
	// Precision is the digits of a DECIMAL, the fraction digits of a time, or the length of a string.
	Precision int
	Scale     int
	// Fields holds a ROW's fields, an ARRAY's element, a MAP's key and value,
	// or a MULTISET's element and count.
	Fields []Field
}

// Field is a named part of a type.
type Field struct {
	Name string
	Type Type
}

// Of returns the nullable type of a kind with Flink's default parameters, except that
// Varchar is STRING and Varbinary is BYTES.
func Of(kind Kind) Type {
	t := Type{Kind: kind}
	switch kind {
	case Decimal:
		t.Precision = 10
	case Char, Binary:
		t.Precision = 1
	case Varchar, Varbinary:
		t.Precision = MaxLength
	case Timestamp, TimestampLTZ:
		t.Precision = 6
	}
	return t
}

// Sized returns a string type of the given length, or a time type with that many fraction digits.
func Sized(kind Kind, precision int) Type { return Type{Kind: kind, Precision: precision} }

// DecimalOf returns DECIMAL(precision, scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// ArrayOf returns ARRAY<element>.
func ArrayOf(element Type) Type { return Type{Kind: Array, Fields: []Field{{"element", element}}} }

// MapOf returns MAP<key, value>.
func MapOf(key, value Type) Type {
	return Type{Kind: Map, Fields: []Field{{"key", key}, {"value", value}}}
}

// MultisetOf returns MULTISET<element>, which is held as a map from element to count.
func MultisetOf(element Type) Type {
	return Type{Kind: Multiset, Fields: []Field{{"key", element}, {"value", Of(Int).Required()}}}
}

// RowOf returns ROW<fields>.
func RowOf(fields ...Field) Type { return Type{Kind: Row, Fields: fields} }

// Required returns t as NOT NULL.
func (t Type) Required() Type { t.NotNull = true; return t }

// Nullable returns t without NOT NULL.
func (t Type) Nullable() Type { t.NotNull = false; return t }

// Element returns the element type of an ARRAY or MULTISET, or the key type of a MAP.
func (t Type) Element() Type { return t.Fields[0].Type }

// FieldIndex returns the position of the field with exactly that name, or -1.
func (t Type) FieldIndex(name string) int {
	return slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
}

// Equal reports whether two types agree in everything, nullability and field names included.
func (t Type) Equal(u Type) bool {
	return t.NotNull == u.NotNull && t.sameParameters(u) &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// SameValues reports whether two types agree but for nullability and field names.
func (t Type) SameValues(u Type) bool {
	return t.sameParameters(u) &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Type.SameValues(b.Type) })
}

func (t Type) sameParameters(u Type) bool {
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale
}

// Names returns the fields' names.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	return names
}

// TypesOf returns the fields' types.
func TypesOf(fields []Field) []Type {
	all := make([]Type, len(fields))
	for i, f := range fields {
		all[i] = f.Type
	}
	return all
}

// IsInteger reports whether k is TINYINT, SMALLINT, INT or BIGINT.
func (k Kind) IsInteger() bool { return TinyInt <= k && k <= BigInt }

// IsApproximate reports whether k is FLOAT or DOUBLE.
func (k Kind) IsApproximate() bool { return k == Float || k == Double }

// IsNumeric reports whether k is an integer, approximate or DECIMAL kind.
func (k Kind) IsNumeric() bool { return TinyInt <= k && k <= Decimal }

// IsText reports whether k is CHAR or VARCHAR.
func (k Kind) IsText() bool { return k == Char || k == Varchar }

// IsBinary reports whether k is BINARY or VARBINARY.
func (k Kind) IsBinary() bool { return k == Binary || k == Varbinary }

// IsTimestamp reports whether k is TIMESTAMP or TIMESTAMP_LTZ.
func (k Kind) IsTimestamp() bool { return k == Timestamp || k == TimestampLTZ }

// IsInterval reports whether k is one of the two INTERVAL kinds.
func (k Kind) IsInterval() bool { return k == IntervalYearMonth || k == IntervalDayTime }

// IsNested reports whether values of k hold other values.
func (k Kind) IsNested() bool { return k >= Array }

// Range returns the least and greatest value of an integer kind.
func (k Kind) Range() (least, greatest int64) {
	switch k {
	case TinyInt:
		return math.MinInt8, math.MaxInt8
	case SmallInt:
		return math.MinInt16, math.MaxInt16
	case Int:
		return math.MinInt32, math.MaxInt32
	default:
		return math.MinInt64, math.MaxInt64
	}
}
