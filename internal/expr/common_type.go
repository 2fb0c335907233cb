package expr

import (
	"fmt"

	"github.com/runnel-sql/runnel/types"
)

// CommonType returns the least type that holds values of all the given ones, as for the
// branches of CASE or UNION.
func CommonType(all ...types.Type) (types.Type, error) {
	common := types.Type{NotNull: true}
	for _, t := range all {
		merged, ok := mergeTypes(common, t)
		if !ok {
			return common, fmt.Errorf("%s and %s have no common type; CAST one of them", common.Nullable(), t.Nullable())
		}
		common = merged
	}
	return common, nil
}

func mergeTypes(a, b types.Type) (merged types.Type, ok bool) {
	merged, ok = a, true
	longest := max(a.Precision, b.Precision)
	switch {
	case a.Kind == types.Null:
		merged = b
	case b.Kind == types.Null:
	case a.Kind.IsNested():
		merged, ok = mergeNested(a, b)
	case a.SameValues(b):
	case a.Kind.IsNumeric() && b.Kind.IsNumeric():
		merged = mergeNumeric(a, b)
	case a.Kind.IsText() && b.Kind.IsText():
		merged = types.Sized(types.Varchar, longest)
	case a.Kind.IsBinary() && b.Kind.IsBinary():
		merged = types.Sized(types.Varbinary, longest)
	case a.Kind == b.Kind, a.Kind.IsTimestamp() && b.Kind.IsTimestamp():
		merged = types.Sized(max(a.Kind, b.Kind), longest)
	default:
		ok = false
	}
	merged.NotNull = a.NotNull && b.NotNull
	return merged, ok
}

func mergeNested(a, b types.Type) (types.Type, bool) {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return a, false
	}
	merged := types.Type{Kind: a.Kind, Fields: make([]types.Field, len(a.Fields))}
	for i, f := range a.Fields {
		t, ok := mergeTypes(f.Type, b.Fields[i].Type)
		if !ok {
			return a, false
		}
		merged.Fields[i] = types.Field{Name: f.Name, Type: t}
	}
	return merged, true
}

func mergeNumeric(a, b types.Type) types.Type {
	switch {
	case a.Kind != types.Decimal && b.Kind != types.Decimal:
		return types.Of(max(a.Kind, b.Kind))
	case a.Kind.IsApproximate() || b.Kind.IsApproximate():
		return doubleType
	}
	a, b = asDecimal(a), asDecimal(b)
	whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
	scale := min(max(a.Scale, b.Scale), types.MaxDecimalPrecision-whole)
	return types.DecimalOf(whole+scale, scale)
}

// asDecimal returns the DECIMAL that holds an exact numeric type.
func asDecimal(t types.Type) types.Type {
	if !t.Kind.IsInteger() {
		return t
	}
	digits := [...]int{types.TinyInt: 3, types.SmallInt: 5, types.Int: 10, types.BigInt: 19}
	return types.Type{Kind: types.Decimal, Precision: digits[t.Kind], NotNull: t.NotNull}
}
