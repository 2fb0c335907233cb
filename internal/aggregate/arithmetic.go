package aggregate

import (
	"math"
	"math/big"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func count(f *feed, _ Call) result {
	counter := f.counter()
	return func(slots []state.Slot, out *vector.Vector) error {
		words, stride := counter.flat()
		for _, slot := range slots {
			out.Ints = append(out.Ints, int64(words[int(slot)*stride]))
		}
		return nil
	}
}

func appendFloat(out *vector.Vector, value float64) {
	if out.Type.Kind == types.Float {
		value = float64(float32(value))
	}
	out.Floats = append(out.Floats, value)
}

// sum is NULL for fewer than least values.
func sum(least int64) func(*feed, Call) result {
	return func(f *feed, call Call) result {
		if kind := call.Type.Kind; kind.IsApproximate() {
			total := f.floatSum("sum of "+kind.String(), kind == types.Float, false)
			return f.counter().each(least, func(slot state.Slot, _ int64, out *vector.Vector) error {
				appendFloat(out, total.at(slot))
				return nil
			})
		}
		total, writer, z := f.exactSum(), newExactWriter("sum", call.Type), new(big.Int)
		return f.counter().each(least, func(slot state.Slot, _ int64, out *vector.Vector) error {
			if value, fits := shortOf(total.of(slot)); fits {
				return writer.appendShort(out, value)
			}
			return writer.append(out, setLong(z, total.of(slot)))
		})
	}
}

func (f *feed) doubleSum() floatSum { return f.floatSum("sum of DOUBLE", false, false) }

func mean(f *feed, call Call) result {
	if call.Type.Kind.IsApproximate() {
		total := f.doubleSum()
		return f.counter().each(1, func(slot state.Slot, count int64, out *vector.Vector) error {
			appendFloat(out, total.at(slot)/float64(count))
			return nil
		})
	}
	total, writer := f.exactSum(), newExactWriter("mean", call.Type)
	rescale, z, divisor := powerOfTen(call.Type.Scale-f.types[0].Scale), new(big.Int), new(big.Int)
	return f.counter().each(1, func(slot state.Slot, count int64, out *vector.Vector) error {
		if value, fits := shortOf(total.of(slot)); fits && out.Layout == vector.Ints {
			return writer.appendShort(out, value/count)
		}
		z.Mul(setLong(z, total.of(slot)), rescale)
		return writer.append(out, writer.divide(z, divisor.SetInt64(count)))
	})
}

// spread is a variance or a standard deviation. Like Flink, it takes the variance to be
// (sum of squares - sum*sum/count) / (count - lost), in the arithmetic of the result's type.
type spread struct {
	// lost is the degrees of freedom that are lost: 0 for a population and 1 for a sample.
	lost int64
	root bool
}

func (s spread) compute(f *feed, call Call) result {
	if !call.Type.Kind.IsApproximate() {
		return s.exact(f, call.Type)
	}
	total, squares := f.doubleSum(), f.floatSum("squares", false, true)
	return f.counter().each(s.lost+1, func(slot state.Slot, count int64, out *vector.Vector) error {
		sum := total.at(slot)
		// Rounding can take the variance of equal values below zero.
		value := max(0, (squares.at(slot)-sum*sum/float64(count))/float64(count-s.lost))
		if s.root {
			value = math.Sqrt(value)
		}
		appendFloat(out, value)
		return nil
	})
}

func (s spread) exact(f *feed, t types.Type) result {
	total, squares, writer := f.exactSum(), f.exactSquares(), newExactWriter("result", t)
	squaredUnit, unit := powerOfTen(2*f.types[0].Scale), powerOfTen(t.Scale)
	z, sum, n, divisor := new(big.Int), new(big.Int), new(big.Int), new(big.Int)
	return f.counter().each(s.lost+1, func(slot state.Slot, count int64, out *vector.Vector) error {
		setLong(z, squares.of(slot))
		sum.Mul(setLong(sum, total.of(slot)), sum)
		n.SetInt64(count)
		divisor.SetInt64(count - s.lost)
		if t.Kind != types.Decimal {
			if z.Quo(z.Sub(z, sum.Quo(sum, n)), divisor); s.root {
				z.Sqrt(z.Abs(z))
			}
			return writer.append(out, z)
		}
		z.Mul(z.Sub(z.Mul(z, n), sum), unit)
		divisor.Mul(divisor.Mul(divisor, n), squaredUnit)
		if s.root {
			// Twice the root, cut, is enough to round it.
			z.Sqrt(z.Abs(z.Quo(z.Lsh(z.Mul(z, unit), 2), divisor)))
			divisor.SetInt64(2)
		}
		return writer.append(out, writer.divide(z, divisor))
	})
}
