package expr

import (
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// decimalResult gives Flink's type for an operation on decimals. Beyond 38 digits the scale gives
// way, down to 6, and the type is no longer exact: it may not hold every result.
func decimalResult(op byte, a, b types.Type) (t types.Type, exact bool) {
	const leastScale = 6
	aWhole, bWhole := a.Precision-a.Scale, b.Precision-b.Scale
	whole, scale := max(aWhole, bWhole)+1, max(a.Scale, b.Scale)
	switch op {
	case '*':
		whole, scale = aWhole+bWhole+1, a.Scale+b.Scale
	case '/':
		whole, scale = aWhole+b.Scale, max(leastScale, a.Scale+b.Precision+1)
	case '%':
		whole = min(aWhole, bWhole)
	}
	if whole+scale <= types.MaxDecimalPrecision {
		return types.DecimalOf(whole+scale, scale), true
	}
	return types.DecimalOf(types.MaxDecimalPrecision, max(types.MaxDecimalPrecision-whole, min(scale, leastScale))), false
}

// decimalArithmetic takes integers as they are: they are decimals of scale 0.
func decimalArithmetic(op byte, a, b, result types.Type) Kernel {
	general := wideArithmetic(op, a.Scale, b.Scale, result)
	if _, exact := decimalResult(op, a, b); !exact || op == '/' || op == '%' {
		return general
	}
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		switch x, y := args[0].Ints, args[1].Ints; {
		case args[0].Layout != vector.Ints || args[1].Layout != vector.Ints:
			return general(args, out, n)
		case op == '*' && out.Layout == vector.Wides:
			for i := range resultsOf[vector.Wide](out, n) {
				out.Wides[i] = decimal.MulInt64(x[i], y[i])
			}
		case out.Layout == vector.Wides:
			return general(args, out, n)
		case op == '*':
			for i := range resultsOf[int64](out, n) {
				out.Ints[i] = x[i] * y[i]
			}
		default:
			xUnit, yUnit := decimal.Pow10(result.Scale-a.Scale), decimal.Pow10(result.Scale-b.Scale)
			if op == '-' {
				yUnit = -yUnit
			}
			for i := range resultsOf[int64](out, n) {
				out.Ints[i] = x[i]*xUnit + y[i]*yUnit
			}
		}
		return nil
	}
}

func wideArithmetic(op byte, aScale, bScale int, result types.Type) Kernel {
	apply := decimal.AddScaled
	switch op {
	case '*':
		apply = decimal.Mul
	case '/':
		apply = decimal.Div
	case '%':
		apply = decimal.Mod
	}
	overflow := overflowError(result)
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		a, b := decimal.At(args[0], i), decimal.At(args[1], i)
		if op == '-' {
			b = decimal.Neg(b)
		} else if (op == '/' || op == '%') && b == (vector.Wide{}) {
			return errDivisionByZero
		}
		w, ok := apply(a, aScale, b, bScale, result.Scale)
		if !ok || !decimal.Fits(w, result.Precision) {
			return overflow
		}
		decimal.Put(out, w)
		return nil
	})
}
