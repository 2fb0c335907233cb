package expr

import "math"

// Package math is often a last digit off in these functions, where Java is not: it makes the cube
// root of 27 less than 3. A logarithm with some more bits than a float64 has corrects that.

// preciseLog returns the natural logarithm of a positive, finite number as a sum.
func preciseLog(x float64) (high, low float64) {
	// ln2High has few enough bits for its products with exponents to be exact.
	const ln2High = 0x1.62e42fep-1
	const ln2Low = math.Ln2 - ln2High
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	// log(m) is 2(s + s³/3 + s⁵/5 + ...), where s is (m-1)/(m+1).
	divisor, divisorLow := exactSum(m, 1)
	s := (m - 1) / divisor
	sLow := (math.FMA(-s, divisor, m-1) - s*divisorLow) / divisor
	square, series := s*s, 0.0
	for _, coefficient := range [...]float64{1. / 25, 1. / 23, 1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3} {
		series = (series + coefficient) * square
	}
	high, low = exactSum(float64(exponent)*ln2High, 2*s)
	return exactSum(high, low+float64(exponent)*ln2Low+2*sLow*(1+square)+2*s*series)
}

// exactSum returns a rounded sum and what the rounding lost.
func exactSum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// isOrdinary reports whether a number is finite and not zero.
func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

// corrected improves an estimate of the number whose magnitude has the logarithm high + low.
func corrected(estimate, high, low float64) float64 {
	if !isOrdinary(estimate) {
		return estimate
	}
	actual, actualLow := preciseLog(math.Abs(estimate))
	return math.FMA(estimate, (high-actual)+(low-actualLow), estimate)
}

func exponential(x float64) float64 { return corrected(math.Exp(x), x, 0) }

func power(x, y float64) float64 {
	switch {
	case y == 2:
		return x * x
	case math.Abs(x) == 1 && (math.IsNaN(y) || math.IsInf(y, 0)):
		return math.NaN()
	case !isOrdinary(x) || !isOrdinary(y) || y == 0.5:
		return math.Pow(x, y)
	}
	high, low := preciseLog(math.Abs(x))
	product := float64(y * high)
	return corrected(math.Pow(x, y), product, math.FMA(y, high, -product)+y*low)
}

func log10(x float64) float64 {
	const factor = 0x1.bcb7b1526e50ep-2
	const factorLow = math.Log10E - factor
	if x < 0 || !isOrdinary(x) {
		return math.Log(x)
	}
	high, low := preciseLog(x)
	return math.FMA(high, factor, low*factor+high*factorLow)
}
