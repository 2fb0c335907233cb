package expr

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/runnel-sql/runnel/vector"
)

func mathFunctions() []*Function {
	return slices.Concat(roundingFunctions(), powerFunctions(), angleFunctions(), randomFunctions())
}

// realFunction declares a function from DOUBLE to DOUBLE. Outside its domain it gives NaN.
func realFunction(name, doc string, f func(float64) float64, argument, gives string) *Function {
	return &Function{
		Name: name, Doc: doc, Example: name + "(" + argument + ")", Gives: gives,
		Overloads: []Overload{{Params: "x DOUBLE", Returns: returns(doubleType), Build: always(pure1, f)}},
	}
}

func constantFunction(name, doc string, value float64, gives string) *Function {
	return &Function{
		Name: name, Doc: doc, Example: name + "()", Gives: gives,
		Overloads: []Overload{{Expand: func(*Site) (Expr, error) { return Double(value), nil }}},
	}
}

func powerFunctions() []*Function {
	logInBase := func(base, x float64) float64 { return math.Log(x) / math.Log(base) }
	return []*Function{
		{
			Name: "POWER", Doc: "x to the power of y.", Example: "POWER(2, 10)", Gives: "1024.0",
			Overloads: []Overload{{Params: "x DOUBLE, y DOUBLE", Returns: returns(doubleType), Build: always(pure2, power)}},
		},
		realFunction("SQRT", "The square root.", math.Sqrt, "2.25", "1.5"),
		realFunction("EXP", "e to the power of x.", exponential, "1", "2.718281828459045"),
		realFunction("LN", "The natural logarithm.", math.Log, "1", "0.0"),
		realFunction("LOG10", "The logarithm in base 10.", log10, "1000", "3.0"),
		realFunction("LOG2", "The logarithm in base 2.", func(x float64) float64 { return logInBase(2, x) }, "8", "3.0"),
		{
			Name: "LOG", Doc: "The logarithm in a base, by default e.", Example: "LOG(2, 8)", Gives: "3.0",
			Overloads: []Overload{
				{Params: "x DOUBLE", Returns: returns(doubleType), Build: always(pure1, math.Log)},
				{Params: "base DOUBLE, x DOUBLE", Returns: returns(doubleType), Build: always(pure2, logInBase)},
			},
		},
		constantFunction("E", "The base of the natural logarithm.", math.E, "2.718281828459045"),
	}
}

func angleFunctions() []*Function {
	return []*Function{
		constantFunction("PI", "The ratio of a circle's circumference to its diameter.", math.Pi, "3.141592653589793"),
		realFunction("SIN", "The sine of an angle in radians.", math.Sin, "PI() / 2", "1.0"),
		realFunction("COS", "The cosine.", math.Cos, "PI()", "-1.0"),
		realFunction("TAN", "The tangent.", math.Tan, "0", "0.0"),
		realFunction("COT", "The cotangent.", func(x float64) float64 { return 1 / math.Tan(x) }, "0", "Infinity"),
		realFunction("ASIN", "The arc sine.", math.Asin, "1", "1.5707963267948966"),
		realFunction("ACOS", "The arc cosine.", arcCosine, "-1", "3.141592653589793"),
		realFunction("ATAN", "The arc tangent.", math.Atan, "1", "0.7853981633974483"),
		{
			Name: "ATAN2", Doc: "The angle of the point (x, y).", Example: "ATAN2(1, 0)", Gives: "1.5707963267948966",
			Overloads: []Overload{{Params: "y DOUBLE, x DOUBLE", Returns: returns(doubleType), Build: always(pure2, math.Atan2)}},
		},
		realFunction("SINH", "The hyperbolic sine.", math.Sinh, "0", "0.0"),
		realFunction("COSH", "The hyperbolic cosine.", math.Cosh, "0", "1.0"),
		realFunction("TANH", "The hyperbolic tangent.", math.Tanh, "100", "1.0"),
		realFunction("DEGREES", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) }, "PI()", "180.0"),
		realFunction("RADIANS", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) }, "180", "3.141592653589793"),
	}
}

func randomFunctions() []*Function {
	return []*Function{{
		Name: "RAND", Doc: "A random number from 0 up to 1. A seed gives Java's sequence, which each worker starts anew.",
		Example: "RAND(7)", Gives: "0.7306990420600421",
		Overloads: []Overload{{Params: "[seed INTEGER]", Volatile: true, Returns: returns(doubleType), Build: randomRows(0, (*javaRandom).fraction)}},
	}, {
		Name: "RAND_INTEGER", Doc: "A random integer from 0 up to, but not including, a bound.",
		Example: "RAND_INTEGER(7, 10)", Gives: "6",
		Overloads: []Overload{
			{Params: "bound INTEGER", Volatile: true, CanFail: true, Returns: returns(intType), Build: randomRows(1, (*javaRandom).below)},
			{Params: "seed INTEGER, bound INTEGER", Volatile: true, CanFail: true, Returns: returns(intType), Build: randomRows(1, (*javaRandom).below)},
		},
	}}
}

// arcCosine keeps its digits near 1, where math.Acos loses them, and distances on a sphere need them.
func arcCosine(x float64) float64 {
	if x > 0.5 {
		return 2 * math.Asin(math.Sqrt((1-x)/2))
	}
	return math.Acos(x)
}

// javaRandom is the generator that java.util.Random specifies.
type javaRandom struct{ state uint64 }

const randomMultiplier = 0x5DEECE66D

func (r *javaRandom) seed(seed int64) { r.state = uint64(seed) ^ randomMultiplier }

func (r *javaRandom) next(bits int) int64 {
	r.state = (r.state*randomMultiplier + 11) & (1<<48 - 1)
	return int64(r.state >> (48 - bits))
}

func (r *javaRandom) fraction([]*vector.Vector, int) (float64, error) {
	return float64(r.next(26)<<27+r.next(27)) / (1 << 53), nil
}

func (r *javaRandom) below(args []*vector.Vector, i int) (int64, error) {
	bound := args[len(args)-1].Ints[i]
	switch {
	case bound < 1 || bound > math.MaxInt32:
		return 0, errors.New("the bound must be a positive INT")
	case bound&(bound-1) == 0:
		return bound * r.next(31) >> 31, nil
	}
	for {
		if drawn := r.next(31); drawn-drawn%bound+bound-1 <= math.MaxInt32 {
			return drawn % bound, nil
		}
	}
}

// randomRows builds a kernel whose first argument is a seed if the call has more than unseeded.
// A seed that is not constant starts the sequence anew for each row.
func randomRows[R fixed](unseeded int, draw func(*javaRandom, []*vector.Vector, int) (R, error)) Builder {
	return func(s *Site) (Kernel, error) {
		random, seedsEachRow := &javaRandom{rand.Uint64()}, len(s.Args) > unseeded
		if seed := s.Constant(0); seedsEachRow && seed != nil {
			random.seed(seed.Ints[0])
			seedsEachRow = false
		}
		return mapRows(func(args []*vector.Vector, i int) (R, error) {
			if seedsEachRow {
				random.seed(args[0].Ints[i])
			}
			return draw(random, args, i)
		}), nil
	}
}
