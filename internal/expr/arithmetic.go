package expr

import (
	"errors"
	"fmt"
	"math"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var errDivisionByZero = errors.New("division by zero; NULLIF(divisor, 0) makes the result NULL")

func arithmeticFunctions() []*Function {
	operator := func(op byte) []Overload {
		return []Overload{{
			Params:  "a NUMERIC, b NUMERIC",
			Returns: func(s *Site) (types.Type, error) { return arithmeticType(s, op) },
			Build:   func(s *Site) (Kernel, error) { return arithmeticKernel(s, op), nil },
		}}
	}
	return []*Function{
		{Name: "+", Syntax: "a + b", Doc: "The sum. Overflow is an error, here and below.", Example: "0.1 + 0.20", Gives: "0.30", Overloads: operator('+')},
		{Name: "-", Syntax: "a - b", Doc: "The difference.", Example: "2 - 5", Gives: "-3", Overloads: operator('-')},
		{Name: "*", Syntax: "a * b", Doc: "The product.", Example: "2.50 * 4.0", Gives: "10.000", Overloads: operator('*')},
		{
			Name: "/", Syntax: "a / b", Doc: "The quotient, cut toward zero for integers. Only FLOAT and DOUBLE may divide by zero.",
			Example: "-7 / 2", Gives: "-3", Overloads: operator('/'),
		},
		{
			Name: "%", Aliases: []string{"MOD"}, Syntax: "a % b", Doc: "The remainder, which has the sign of a.",
			Example: "MOD(-7, 2)", Gives: "-1", Overloads: operator('%'),
		},
		{
			Name: "NEGATE", Syntax: "-a", Doc: "The opposite of a number or interval.", Example: "-(1 + 2)", Gives: "-3",
			Overloads: []Overload{{Params: "a NUMERIC|INTERVAL", Returns: negationType, Build: buildNegation}},
		},
	}
}

// overflowError says that a result does not fit in t, and what would hold it.
func overflowError(t types.Type) error {
	advice := ""
	switch {
	case t.Kind == types.BigInt:
		advice = "; use DECIMAL(38, 0) or DOUBLE"
	case t.Kind.IsInteger():
		advice = "; use BIGINT"
	case t.Kind == types.Decimal && t.Precision < types.MaxDecimalPrecision:
		advice = "; use a DECIMAL with more digits"
	case t.Kind == types.Decimal, t.Kind == types.Float:
		advice = "; use DOUBLE"
	}
	return fmt.Errorf("overflow: the value does not fit in %s%s", t.Nullable(), advice)
}

func arithmeticType(s *Site, op byte) (types.Type, error) {
	a, b := s.Type(0), s.Type(1)
	switch {
	case a.Kind.IsApproximate() || b.Kind.IsApproximate():
		if op == '%' {
			return a, errors.New("a remainder needs integers or decimals; CAST the arguments")
		}
		return s.unifyInOrder()
	case a.Kind == types.Decimal || b.Kind == types.Decimal:
		t, exact := decimalResult(op, asDecimal(a), asDecimal(b))
		s.CanFail = !exact || (op == '/' || op == '%') && !safeDivisor(s.Constant(1))
		return t, nil
	}
	s.CanFail = op != '/' && op != '%' || !safeDivisor(s.Constant(1))
	if op == '%' {
		return b, nil
	}
	return types.Of(max(a.Kind, b.Kind)), nil
}

// safeDivisor reports whether dividing by a constant can neither fail nor overflow.
func safeDivisor(divisor *vector.Vector) bool {
	return divisor != nil && decimal.Sign(decimal.At(divisor, 0)) > 0
}

func arithmeticKernel(s *Site, op byte) Kernel {
	switch {
	case s.Result.Kind == types.Decimal:
		return decimalArithmetic(op, asDecimal(s.Type(0)), asDecimal(s.Type(1)), s.Result)
	case s.Result.Kind.IsApproximate():
		return floatArithmetic(op, s.Result.Kind == types.Float)
	}
	return integerArithmetic(op, s.Result)
}

// integerArithmetic serves every type that is a plain count, so times and intervals too.
func integerArithmetic(op byte, result types.Type) Kernel {
	loop := map[byte]func(a, b, results []int64) int{'+': addInts, '-': subtractInts, '*': multiplyInts, '/': divideInts, '%': remainderInts}[op]
	overflow := overflowError(result)
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		divisors, results := args[1].Ints, resultsOf[int64](out, n)
		done := loop(args[0].Ints, divisors, results)
		switch done = firstOutOfRange(results[:done], result.Kind); {
		case done == n:
			return nil
		case divisors[done] == 0 && (op == '/' || op == '%'):
			return failAt(done, errDivisionByZero)
		}
		return failAt(done, overflow)
	}
}

// firstOutOfRange returns the position of the first value that an integer kind cannot hold, or len(values).
func firstOutOfRange(values []int64, kind types.Kind) int {
	if least, greatest := kind.Range(); greatest < math.MaxInt64 {
		for i, value := range values {
			if uint64(value-least) > uint64(greatest-least) {
				return i
			}
		}
	}
	return len(values)
}

// Each of these loops stops at a row that fails in 64 bits, and returns how many it did.

func addInts(a, b, results []int64) int {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		sum := a[i] + b[i]
		if (a[i]^sum)&(b[i]^sum) < 0 {
			return i
		}
		results[i] = sum
	}
	return len(results)
}

func subtractInts(a, b, results []int64) int {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		difference := a[i] - b[i]
		if (a[i]^b[i])&(a[i]^difference) < 0 {
			return i
		}
		results[i] = difference
	}
	return len(results)
}

func multiplyInts(a, b, results []int64) int {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		product, fits := decimal.ToInt64(decimal.MulInt64(a[i], b[i]))
		if !fits {
			return i
		}
		results[i] = product
	}
	return len(results)
}

func divideInts(a, b, results []int64) int {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		if b[i] == 0 || b[i] == -1 && a[i] == math.MinInt64 {
			return i
		}
		results[i] = a[i] / b[i]
	}
	return len(results)
}

func remainderInts(a, b, results []int64) int {
	a, b = a[:len(results)], b[:len(results)]
	for i := range results {
		switch {
		case b[i] == 0:
			return i
		case uint64(a[i]|b[i]) <= math.MaxUint32: // several times faster on older processors
			results[i] = int64(uint32(a[i]) % uint32(b[i]))
		default:
			results[i] = a[i] % b[i]
		}
	}
	return len(results)
}

// floatArithmetic computes FLOAT in 64 bits and then rounds, which for these operations gives
// the same as computing in 32.
func floatArithmetic(op byte, single bool) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		a, b, results := args[0].Floats[:n], args[1].Floats[:n], resultsOf[float64](out, n)[:n]
		switch op {
		case '+':
			for i := range results {
				results[i] = a[i] + b[i]
			}
		case '-':
			for i := range results {
				results[i] = a[i] - b[i]
			}
		case '*':
			for i := range results {
				results[i] = a[i] * b[i]
			}
		default:
			for i := range results {
				results[i] = a[i] / b[i]
			}
		}
		if single {
			for i, result := range results {
				results[i] = float64(float32(result))
			}
		}
		return nil
	}
}

func negationType(s *Site) (types.Type, error) {
	s.CanFail = s.Type(0).Kind.IsInteger() || s.Type(0).Kind.IsInterval()
	return s.Type(0), nil
}

func buildNegation(s *Site) (Kernel, error) {
	switch vector.LayoutOf(s.Result) {
	case vector.Floats:
		return pure1(func(a float64) float64 { return -a }), nil
	case vector.Wides:
		return pure1(decimal.Neg), nil
	}
	least, _ := s.Result.Kind.Range()
	overflow := overflowError(s.Result)
	return map1(func(a int64) (int64, error) {
		if a == least {
			return 0, overflow
		}
		return -a, nil
	}), nil
}
