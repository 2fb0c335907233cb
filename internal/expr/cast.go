package expr

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/types"
)

// Cast is CAST(e AS to). The result is nullable if e is.
func Cast(env Env, e Expr, to types.Type) (Expr, error) {
	to.NotNull = e.Type().NotNull
	return cast(env, "CAST", e, to)
}

// TryCast is TRY_CAST(e AS to), which gives NULL where CAST fails.
func TryCast(env Env, e Expr, to types.Type) (Expr, error) {
	return cast(env, "TRY_CAST", e, to.Nullable())
}

// Coerce is Cast for conversions that the query does not spell out: constants are converted at once.
func Coerce(env Env, e Expr, to types.Type) (Expr, error) {
	converted, err := Cast(env, e, to)
	if _, constant := e.(*Literal); constant && err == nil {
		return Fold(env, converted), nil
	}
	return converted, err
}

// Assignable reports whether INSERT may put a value of one type into a column of another
// without a CAST. Nullability is left for the sink to check.
func Assignable(from, to types.Type) bool {
	f, t := from.Kind, to.Kind
	switch {
	case f == types.Null:
		return true
	case f.IsNested():
		return f == t && slices.EqualFunc(from.Fields, to.Fields, func(a, b types.Field) bool { return Assignable(a.Type, b.Type) })
	case f.IsNumeric() && t.IsNumeric():
		return f <= t || f == types.Decimal && t.IsApproximate()
	case f.IsTimestamp():
		return t.IsTimestamp() || f == types.Timestamp && (t == types.Date || t == types.Time)
	}
	return f == t || f == types.Char && t == types.Varchar || f == types.Binary && t == types.Varbinary
}

func cast(env Env, name string, e Expr, to types.Type) (Expr, error) {
	from := e.Type()
	if from.Equal(to) {
		return e, nil
	}
	if from.Kind == types.Null {
		return Null(to), nil
	}
	return nil, fmt.Errorf("cannot %s %s to %s in %v", name, from.Nullable(), to.Nullable(), env.Zone)
}

func itemType(collection types.Type) types.Type {
	return collection.Fields[len(collection.Fields)-1].Type.Nullable()
}
