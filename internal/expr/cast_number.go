package expr

import (
	"math"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// convertNumber converts among the numeric types and BOOLEAN.
func convertNumber(from, to types.Type) conversion {
	switch {
	case from.Kind == types.Boolean:
		return convertBoolean(to)
	case to.Kind == types.Boolean && from.Kind.IsApproximate():
		return conversion{kernel: pure1(func(a float64) bool { return a != 0 })}
	case to.Kind == types.Boolean:
		return conversion{kernel: mapRows(func(args []*vector.Vector, i int) (bool, error) {
			return decimal.Sign(decimal.At(args[0], i)) != 0, nil
		})}
	case from.Kind.IsApproximate():
		return convertFloat(to)
	case to.Kind.IsApproximate():
		return conversion{kernel: exactToFloat(from, to)}
	case from.Kind.IsInteger() && to.Kind.IsInteger() && from.Kind < to.Kind:
		return conversion{}
	}
	return convertExact(from, to)
}

func convertBoolean(to types.Type) conversion {
	if to.Kind.IsApproximate() {
		return conversion{kernel: pure1(func(a bool) float64 { return float64(count(a)) })}
	}
	if to.Kind.IsInteger() {
		return conversion{kernel: pure1(func(a bool) int64 { return int64(count(a)) })}
	}
	put := exactWriter(0, to)
	return conversion{canFail: to.Precision == to.Scale, kernel: appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		return put(out, decimal.FromInt64(int64(count(args[0].Bools[i]))))
	})}
}

// exactWriter appends values of a scale as another exact type. A DECIMAL rounds; an integer cuts.
func exactWriter(scale int, to types.Type) func(out *vector.Vector, w vector.Wide) error {
	overflow := overflowError(to)
	if to.Kind == types.Decimal {
		return func(out *vector.Vector, w vector.Wide) error {
			w, ok := decimal.Rescale(w, scale, to.Scale)
			if !ok || !decimal.Fits(w, to.Precision) {
				return overflow
			}
			decimal.Put(out, w)
			return nil
		}
	}
	least, greatest := to.Kind.Range()
	return func(out *vector.Vector, w vector.Wide) error {
		w, _ = decimal.Round(w, scale, 0, decimal.Down)
		n, ok := decimal.ToInt64(w)
		if !ok || n < least || n > greatest {
			return overflow
		}
		out.Ints = append(out.Ints, n)
		return nil
	}
}

func convertExact(from, to types.Type) conversion {
	source, target := asDecimal(from), asDecimal(to)
	// Rounding up can add a digit, and an integer type does not hold all values of its digits.
	spare := target.Precision - target.Scale - (source.Precision - source.Scale)
	safe := spare > 0 || spare == 0 && to.Kind == types.Decimal && to.Scale >= from.Scale
	if safe && from.Scale == to.Scale && vector.LayoutOf(from) == vector.LayoutOf(to) {
		return conversion{}
	}
	if from.Kind.IsInteger() && to.Kind.IsInteger() {
		return conversion{canFail: true, kernel: narrowIntegers(to)}
	}
	put := exactWriter(from.Scale, to)
	return conversion{canFail: !safe, kernel: appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		return put(out, decimal.At(args[0], i))
	})}
}

func narrowIntegers(to types.Type) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		out.Ints = append(out.Ints, args[0].Ints...)
		if row := firstOutOfRange(out.Ints, to.Kind); row < n {
			return failAt(row, overflowError(to))
		}
		return nil
	}
}

func exactToFloat(from, to types.Type) Kernel {
	single := to.Kind == types.Float
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		results := resultsOf[float64](out, n)
		switch {
		case from.Kind == types.Decimal:
			for i := range results {
				if results[i] = decimal.ToFloat(decimal.At(args[0], i), from.Scale); single {
					results[i] = float64(float32(results[i]))
				}
			}
		case single:
			for i, a := range args[0].Ints {
				results[i] = float64(float32(a))
			}
		default:
			for i, a := range args[0].Ints {
				results[i] = float64(a)
			}
		}
		return nil
	}
}

func convertFloat(to types.Type) conversion {
	overflow := overflowError(to)
	switch to.Kind {
	case types.Double:
		return conversion{}
	case types.Float:
		return conversion{canFail: true, kernel: map1(func(a float64) (float64, error) {
			if single := float64(float32(a)); !math.IsInf(single, 0) || single == a {
				return single, nil
			}
			return 0, overflow
		})}
	case types.Decimal:
		return conversion{canFail: true, kernel: appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
			w, err := decimal.FromFloat(args[0].Floats[i], to.Precision, to.Scale)
			if err != nil {
				return overflow
			}
			decimal.Put(out, w)
			return nil
		})}
	}
	least, _ := to.Kind.Range()
	return conversion{canFail: true, kernel: map1(func(a float64) (int64, error) {
		if a = math.Trunc(a); a >= float64(least) && a < -float64(least) {
			return int64(a), nil
		}
		return 0, overflow
	})}
}
