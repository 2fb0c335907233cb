package operatortest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// Null is the value that stands for NULL.
const Null = math.MinInt64

// Row has a number for each column. In a text column it is a long string of digits, and in a
// column of floats it counts millionths.
type Row []int64

// Change is a row of a changelog.
type Change struct {
	Kind vector.RowKind
	Row  Row
}

// Fold applies a changelog. The rows that are left are in the order in which they came.
func Fold(changes []Change) (rows []Row) {
	for _, change := range changes {
		if !change.Kind.Retracts() {
			rows = append(rows, change.Row)
			continue
		}
		at := slices.IndexFunc(rows, func(row Row) bool { return slices.Equal(row, change.Row) })
		rows = slices.Delete(rows, at, at+1)
	}
	return rows
}

// Changelog returns n changes. If retracts is true, about a third take back an earlier row.
func Changelog(random *rand.Rand, n int, retracts bool, next func(i int) Row) (changes []Change) {
	var live []Row
	for i := range n {
		if retracts && len(live) > 0 && random.IntN(3) == 0 {
			at := random.IntN(len(live))
			changes, live = append(changes, Change{vector.Delete, live[at]}), slices.Delete(live, at, at+1)
		} else {
			live = append(live, next(i))
			changes = append(changes, Change{vector.Insert, live[len(live)-1]})
		}
	}
	return changes
}

// OrNull returns a number below n, or sometimes Null.
func OrNull(random *rand.Rand, n int64) int64 {
	if random.IntN(8) == 0 {
		return Null
	}
	return random.Int64N(n)
}

// Compare orders two rows as the orders say.
func Compare(orders []state.Order, a, b Row) int {
	for _, order := range orders {
		x, y := a[order.Column], b[order.Column]
		result, reversed := cmp.Compare(x, y), order.Descending
		if x == Null || y == Null {
			reversed = order.NullsLast
		}
		if reversed {
			result = -result
		}
		if result != 0 {
			return result
		}
	}
	return 0
}

// Seeds runs a test with each of n seeds.
func Seeds(t *testing.T, n int, test func(t *testing.T, random *rand.Rand)) {
	for seed := range n {
		if !t.Run(strconv.Itoa(seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(uint64(seed), 0))) }) {
			return
		}
	}
}

func appendRow(b *vector.Batch, change Change) {
	for c, value := range change.Row {
		switch v := b.Columns[c]; {
		case value == Null:
			v.AppendNull()
		case v.Layout == vector.Strings:
			v.AppendString(fmt.Sprintf("%060d", value))
		case v.Layout == vector.Floats:
			v.Floats = append(v.Floats, float64(value)/1e6)
		case v.Layout == vector.Wides:
			v.Wides = append(v.Wides, vector.Wide{Lo: uint64(value), Hi: value >> 63})
		default:
			v.Ints = append(v.Ints, value)
		}
	}
	b.EndRow(change.Kind)
}

func rowAt(b *vector.Batch, i int) Row {
	row := make(Row, len(b.Columns))
	for c, v := range b.Columns {
		switch {
		case v.IsNull(i):
			row[c] = Null
		case v.Layout == vector.Strings:
			row[c], _ = strconv.ParseInt(string(v.Bytes(i)), 10, 64)
		case v.Layout == vector.Floats:
			row[c] = int64(math.Round(v.Floats[i] * 1e6))
		case v.Layout == vector.Wides:
			row[c] = int64(v.Wides[i].Lo)
		default:
			row[c] = v.Ints[i]
		}
	}
	return row
}
