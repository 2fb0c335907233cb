package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const counterName = "count"

// counter counts rows.
type counter struct{ field }

func (f *feed) counter() counter {
	return shared(f, counterName, func() counter { return counter{f.newField(1)} })
}

func (c counter) add(in *rows) {
	words, stride := c.flat()
	signs := in.signs[:len(in.slots)]
	for i, slot := range in.slots {
		words[int(slot)*stride] += uint64(signs[i])
	}
}

// possible appends to kept the positions of all rows but retractions that would find a count of zero.
func (c counter) possible(in *rows, kept []int32) []int32 {
	words, stride := c.flat()
	for i, slot := range in.slots {
		if count := &words[int(slot)*stride]; *count > 0 || in.signs[i] > 0 {
			*count, kept = *count+uint64(in.signs[i]), append(kept, int32(i))
		}
	}
	for _, i := range kept { // That was a trial: add does the counting.
		words[int(in.slots[i])*stride] -= uint64(in.signs[i])
	}
	return kept
}

func (c counter) merge(m merger, _ accumulator) { m.addWords(c.word, 1) }

func (c counter) at(slot state.Slot) int64 { return int64(c.owner.Table.Words(slot)[c.word]) }

// each makes a result that is NULL for an entry with fewer than least rows, and else what emit appends.
func (c counter) each(least int64, emit func(slot state.Slot, count int64, out *vector.Vector) error) result {
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			if count := c.at(slot); count < least {
				out.AppendNull()
			} else if err := emit(slot, count, out); err != nil {
				return err
			}
		}
		return nil
	}
}

// exactSum adds integers or unscaled decimals, as a long integer.
type exactSum struct{ field }

// wordsOf returns the size of a value of an exact type.
func wordsOf(t types.Type) int {
	if vector.LayoutOf(t) == vector.Wides {
		return 2
	}
	return 1
}

func (f *feed) exactSum() exactSum {
	return shared(f, "sum", func() exactSum { return exactSum{f.newField(wordsOf(f.types[0]) + 1)} })
}

func (s exactSum) add(in *rows) {
	if v := in.columns[0]; v.Layout == vector.Wides {
		for i, slot := range in.slots {
			addLong(s.of(slot), []uint64{v.Wides[i].Lo, uint64(v.Wides[i].Hi)}, in.signs[i])
		}
		return
	}
	words, stride := s.flat()
	values, signs := in.columns[0].Ints[:len(in.slots)], in.signs[:len(in.slots)]
	for i, slot := range in.slots {
		sum, negate := (*[2]uint64)(words[int(slot)*stride:]), uint64(signs[i]>>7)
		low, carry := bits.Add64(sum[0], uint64(values[i])^negate, negate&1)
		sum[0], sum[1] = low, sum[1]+(uint64(values[i]>>63)^negate)+carry
	}
}

func (s exactSum) merge(m merger, _ accumulator) { m.addWords(s.word, s.size) }

// exactSquares adds the squares of integers or unscaled decimals, as a long integer. As in Flink,
// each is first rounded to meanScale digits if it has more.
type exactSquares struct {
	field
	// scale is that of the sum, and surplus what a square is divided by to have it.
	scale         int
	surplus       *big.Int
	value, square big.Int
}

func (f *feed) exactSquares() *exactSquares {
	return shared(f, "squares", func() *exactSquares {
		t := f.types[0]
		scale := min(2*t.Scale, meanScale)
		return &exactSquares{field: f.newField(2*wordsOf(t) + 1), scale: scale, surplus: powerOfTen(2*t.Scale - scale)}
	})
}

func (s *exactSquares) add(in *rows) {
	v := in.columns[0]
	for i, slot := range in.slots {
		var square [4]uint64
		if v.Layout == vector.Ints && s.scale == 2*v.Type.Scale {
			magnitude := uint64(max(v.Ints[i], -v.Ints[i]))
			square[1], square[0] = bits.Mul64(magnitude, magnitude)
		} else {
			wide := decimal.At(v, i)
			setLong(&s.value, []uint64{wide.Lo, uint64(wide.Hi)})
			putLong(square[:], roundedQuotient(s.square.Mul(&s.value, &s.value), s.surplus, &s.value))
		}
		addLong(s.of(slot), square[:s.size-1], in.signs[i])
	}
}

func (s *exactSquares) merge(m merger, _ accumulator) { m.addWords(s.word, s.size) }

// floatSum adds approximate numbers, or their squares.
type floatSum struct {
	field
	count counter
	// kind is the type that each step is rounded to.
	kind    types.Kind
	squared bool
}

func (f *feed) floatSum(kind types.Kind, squared bool) floatSum {
	count, name := f.counter(), fmt.Sprint("sum", kind, squared)
	size := 1
	if f.owner.spec.Slides {
		size = slidingWords
	}
	return shared(f, name, func() floatSum { return floatSum{f.newField(size), count, kind, squared} })
}

// The words that follow the sum of a sliding frame, so that a value leaves no trace once it is gone.
const (
	// roundingWord has what rounding a DOUBLE has lost.
	roundingWord = iota + 1
	// aboveWord and belowWord count the infinities. NaN counts as both.
	aboveWord
	belowWord
	slidingWords
)

func (s floatSum) slide(words []uint64, value float64, sign int8) {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		if value != math.Inf(-1) {
			words[aboveWord] += uint64(sign)
		}
		if value != math.Inf(1) {
			words[belowWord] += uint64(sign)
		}
		return
	}
	before, step := math.Float64frombits(words[0]), float64(value*float64(sign))
	s.addTo(&words[0], step)
	if after := math.Float64frombits(words[0]); s.kind == types.Double && !math.IsInf(after, 0) {
		taken := after - before
		s.addTo(&words[roundingWord], (before-(after-taken))+(step-taken))
	}
}

func (s floatSum) add(in *rows) {
	words, stride := s.flat()
	values, signs := in.columns[0].Floats[:len(in.slots)], in.signs[:len(in.slots)]
	for i, slot := range in.slots {
		value := values[i]
		if s.squared {
			value = rounded(s.kind, value*value)
		}
		if s.size == slidingWords {
			s.slide(s.of(slot), value, signs[i])
		} else {
			s.addTo(&words[int(slot)*stride], float64(value*float64(signs[i])))
		}
	}
	if !s.owner.spec.Retracts {
		return
	}
	// Rounding errors, and an infinity that was taken back, end with the last value.
	for _, slot := range in.slots {
		if s.count.at(slot) == 0 {
			clear(s.of(slot))
		}
	}
}

func (s floatSum) addTo(word *uint64, value float64) {
	*word = math.Float64bits(rounded(s.kind, math.Float64frombits(*word)+value))
}

// rounded returns the nearest FLOAT or DOUBLE. It also keeps the compiler from fusing operations.
func rounded(kind types.Kind, value float64) float64 {
	if kind == types.Float {
		return float64(float32(value))
	}
	return float64(value)
}

func (s floatSum) merge(m merger, from accumulator) {
	other := from.(floatSum)
	for i, slot := range m.slots {
		s.addTo(&s.of(m.into[i])[0], other.at(slot))
	}
}

func (s floatSum) at(slot state.Slot) float64 {
	words := s.of(slot)
	sum := math.Float64frombits(words[0])
	if s.size != slidingWords {
		return sum
	}
	if words[aboveWord] > 0 {
		sum += math.Inf(1)
	}
	if words[belowWord] > 0 {
		sum += math.Inf(-1)
	}
	return sum + math.Float64frombits(words[roundingWord])
}
