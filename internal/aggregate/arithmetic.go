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
	out.Floats = append(out.Floats, rounded(out.Type.Kind, value))
}

// sum is NULL for fewer than least values.
func sum(least int64) func(*feed, Call) result {
	return func(f *feed, call Call) result {
		if kind := call.Type.Kind; kind.IsApproximate() {
			total := f.floatSum(kind, false)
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

func mean(f *feed, call Call) result {
	if call.Type.Kind.IsApproximate() {
		total := f.floatSum(types.Double, false)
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
	kind := call.Type.Kind
	if !kind.IsApproximate() {
		return s.exact(f, call.Type)
	}
	total, squares := f.floatSum(kind, false), f.floatSum(kind, true)
	return f.counter().each(s.lost+1, func(slot state.Slot, count int64, out *vector.Vector) error {
		sum := total.at(slot)
		deviations := rounded(kind, squares.at(slot)-rounded(kind, rounded(kind, sum*sum)/float64(count)))
		// Rounding can take the variance of equal values below zero.
		value := max(0, rounded(kind, deviations/float64(count-s.lost)))
		if s.root {
			value = math.Sqrt(value)
		}
		appendFloat(out, value)
		return nil
	})
}

// exact works with meanScale fraction digits for a DECIMAL, whatever the scale of the result.
func (s spread) exact(f *feed, t types.Type) result {
	total, squares, writer := f.exactSum(), f.exactSquares(), newExactWriter("result", t)
	scale := min(t.Scale, meanScale)
	widenSquares, widenResult := powerOfTen(scale-squares.scale), powerOfTen(t.Scale-scale)
	unit, two := powerOfTen(t.Scale), big.NewInt(2)
	z, sum, n := new(big.Int), new(big.Int), new(big.Int)
	return f.counter().each(s.lost+1, func(slot state.Slot, count int64, out *vector.Vector) error {
		sum.Mul(setLong(sum, total.of(slot)), sum)
		writer.divide(writer.divide(sum.Mul(sum, widenSquares), squares.surplus), n.SetInt64(count))
		z.Sub(z.Mul(setLong(z, squares.of(slot)), widenSquares), sum)
		if z.Mul(writer.divide(z, n.SetInt64(count-s.lost)), widenResult); z.Sign() < 0 {
			z.SetInt64(0)
		}
		if s.root {
			// Twice the root, cut, is enough to round it.
			writer.divide(z.Sqrt(z.Lsh(z.Mul(z, unit), 2)), two)
		}
		return writer.append(out, z)
	})
}
