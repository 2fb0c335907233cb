package aggregate

import (
	"fmt"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/vector"
)

func percentile(f *feed, _ Call) result {
	return f.tally().each(func(columns []*vector.Vector, counts []int64, out *vector.Vector) error {
		ranks, fractions := runningWeights(counts, columns[2:]), columns[1]
		if len(ranks) == 0 || ranks[len(ranks)-1] == 0 || fractions.IsNull(0) {
			out.AppendNull()
			return nil
		}
		if out.Layout != vector.Lists {
			return appendPercentile(out, columns[0].Floats, ranks, fractions, 0)
		}
		start, span := out.Children[0].Len(), fractions.Spans[0]
		for i := span.Start; i < span.End; i++ {
			if err := appendPercentile(out.Children[0], columns[0].Floats, ranks, fractions.Children[0], int(i)); err != nil {
				return err
			}
		}
		out.EndList(start)
		return nil
	})
}

// runningWeights turns the counts of ascending values into the number of values up to each.
// A frequency that is NULL or negative counts as zero.
func runningWeights(counts []int64, frequencies []*vector.Vector) []int64 {
	total := int64(0)
	for i, count := range counts {
		for _, frequency := range frequencies {
			if count *= max(0, frequency.Ints[i]); frequency.IsNull(i) {
				count = 0
			}
		}
		total += count
		counts[i] = total
	}
	return counts
}

func appendPercentile(out *vector.Vector, values []float64, ranks []int64, fractions *vector.Vector, i int) error {
	if fractions.IsNull(i) {
		out.AppendNull()
		return nil
	}
	fraction := fractions.Floats[i]
	if fraction < 0 || fraction > 1 || math.IsNaN(fraction) {
		return fmt.Errorf("the fraction %v is not from 0 to 1", fraction)
	}
	valueAt := func(position float64) float64 {
		at, _ := slices.BinarySearch(ranks, int64(position)+1)
		return values[min(at, len(values)-1)]
	}
	position := fraction * float64(ranks[len(ranks)-1]-1)
	below, above := math.Floor(position), math.Ceil(position)
	value := valueAt(below)
	if next := valueAt(above); next != value {
		value = float64((above-position)*value) + float64((position-below)*next)
	}
	out.Floats = append(out.Floats, value)
	return nil
}
