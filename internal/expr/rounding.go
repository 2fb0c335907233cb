package expr

import (
	"fmt"
	"math"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func roundingFunctions() []*Function {
	return []*Function{{
		Name: "ABS", Doc: "The magnitude.", Example: "ABS(-1.50)", Gives: "1.50",
		Overloads: []Overload{
			{Params: "x APPROXIMATE", Returns: returnsArg(0), Build: always(pure1, math.Abs)},
			{Params: "x NUMERIC", CanFail: true, Returns: returnsArg(0), Build: exactRows(exactAbs)},
		},
	}, {
		Name: "SIGN", Doc: "-1, 0 or 1, in the type of x.", Example: "SIGN(-7)", Gives: "-1",
		Overloads: []Overload{
			{Params: "x APPROXIMATE", Returns: returnsArg(0), Build: always(pure1, floatSign)},
			{Params: "x NUMERIC", Returns: signType, Build: exactRows(exactSign)},
		},
	}, {
		Name: "FLOOR", Doc: "The greatest whole number that is at most x.", Example: "FLOOR(-1.5)", Gives: "-2",
		Overloads: toWhole(math.Floor, decimal.Floor),
	}, {
		Name: "CEIL", Aliases: []string{"CEILING"}, Doc: "The least whole number that is at least x.", Example: "CEIL(-1.5)", Gives: "-1",
		Overloads: toWhole(math.Ceil, decimal.Ceiling),
	}, {
		Name: "ROUND", Doc: "Rounds to some digits after the point, by default none, with halves away from zero. Negative digits round to tens, hundreds and so on.",
		Example: "ROUND(1.255, 2)", Gives: "1.26", Overloads: toDigits(decimal.HalfUp),
	}, {
		Name: "TRUNCATE", Doc: "As ROUND, but toward zero.", Example: "TRUNCATE(1.259, 2)", Gives: "1.25", Overloads: toDigits(decimal.Down),
	}}
}

// exactFunction computes an integer or DECIMAL from the unscaled value x of the first argument.
type exactFunction func(x vector.Wide, args []*vector.Vector, i, resultScale int) (_ vector.Wide, ok bool)

// exactRows builds the kernel of an exactFunction, and checks that its values fit the result's type.
func exactRows(f exactFunction) Builder {
	return func(s *Site) (Kernel, error) {
		t := s.Result
		least, greatest := t.Kind.Range()
		return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
			value, ok := f(decimal.At(args[0], i), args, i, t.Scale)
			if t.Kind == types.Decimal {
				ok = ok && decimal.Fits(value, t.Precision)
			} else {
				narrow, fits := decimal.ToInt64(value)
				ok = ok && fits && least <= narrow && narrow <= greatest
			}
			if !ok {
				return fmt.Errorf("the result overflows %s; CAST the argument to a wider type", t.Nullable())
			}
			decimal.Put(out, value)
			return nil
		}), nil
	}
}

func exactAbs(x vector.Wide, _ []*vector.Vector, _, _ int) (vector.Wide, bool) {
	return decimal.Abs(x), true
}

func floatSign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

// signType makes room for a digit before the point.
func signType(s *Site) (types.Type, error) {
	t := s.Type(0)
	if t.Kind == types.Decimal && t.Precision == t.Scale {
		t.Precision = min(t.Precision+1, types.MaxDecimalPrecision)
		t.Scale = t.Precision - 1
	}
	return t, nil
}

func exactSign(x vector.Wide, _ []*vector.Vector, _, scale int) (vector.Wide, bool) {
	return decimal.Rescale(decimal.FromInt64(int64(decimal.Sign(x))), 0, scale)
}

func toWhole(approximate func(float64) float64, mode decimal.Rounding) []Overload {
	wholeType := func(s *Site) (types.Type, error) { return types.DecimalOf(s.Type(0).Precision, 0), nil }
	return []Overload{
		{Params: "x INTEGER", Expand: func(s *Site) (Expr, error) { return s.Args[0], nil }},
		{Params: "x APPROXIMATE", Returns: returnsArg(0), Build: always(pure1, approximate)},
		{Params: "x DECIMAL", Returns: wholeType, Build: exactRows(roundExact(mode))},
	}
}

func toDigits(mode decimal.Rounding) []Overload {
	return []Overload{
		{Params: "x APPROXIMATE [, digits INTEGER]", Returns: returnsArg(0), Build: roundFloats(mode == decimal.HalfUp)},
		{Params: "x NUMERIC [, digits INTEGER]", CanFail: true, Returns: roundedType, Build: exactRows(roundExact(mode))},
	}
}

// roundedType drops the digits that a constant count cuts off, and adds one for a carry.
func roundedType(s *Site) (types.Type, error) {
	t, digits := s.Type(0), int64(0)
	if constant := s.Constant(1); constant != nil {
		digits = constant.Ints[0]
	}
	scale := int(max(digits, 0))
	switch {
	case t.Kind == types.Decimal && len(s.Args) > 1 && s.Constant(1) == nil:
		scale = t.Scale
	case t.Kind != types.Decimal || digits >= int64(t.Scale):
		return t, nil
	}
	return types.DecimalOf(min(t.Precision-t.Scale+scale+1, types.MaxDecimalPrecision), scale), nil
}

func roundExact(mode decimal.Rounding) exactFunction {
	return func(x vector.Wide, args []*vector.Vector, i, resultScale int) (vector.Wide, bool) {
		scale := args[0].Type.Scale
		digits := int(max(min(optionalInt(args, 1, i, 0), int64(scale)), -types.MaxDecimalPrecision-1))
		if x, _ = decimal.Round(x, scale, digits, mode); decimal.Sign(x) == 0 {
			return x, true
		}
		return decimal.Rescale(x, digits, resultScale)
	}
}

func roundFloats(halfUp bool) Builder {
	return func(s *Site) (Kernel, error) {
		var scratch digitString
		single := s.Result.Kind == types.Float
		return mapRows(func(args []*vector.Vector, i int) (float64, error) {
			const farthestDigit = 400
			x, digits := args[0].Floats[i], max(-farthestDigit, min(optionalInt(args, 1, i, 0), farthestDigit))
			rounded := roundMagnitude(math.Abs(x), int(digits), halfUp, &scratch)
			if x < 0 && rounded != 0 {
				rounded = -rounded
			}
			if single {
				rounded = float64(float32(rounded))
			}
			return rounded, nil
		}), nil
	}
}

// roundMagnitude rounds the shortest decimal form of x. It looks at the digits only when x is so
// near a step that arithmetic could fall on the wrong side.
func roundMagnitude(x float64, digits int, halfUp bool, scratch *digitString) float64 {
	const exactPowers, margin = 22, 1e-14
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return x
	}
	if 0 <= digits && digits <= exactPowers {
		factor := math.Pow10(digits)
		scaled := float64(x*factor) + 0.5*float64(count(halfUp))
		if whole := math.Floor(scaled); min(scaled-whole, whole+1-scaled) > scaled*margin {
			return whole / factor
		}
	}
	scratch.setFloat(x)
	scratch.round(scratch.point+digits, halfUp)
	return scratch.float()
}
