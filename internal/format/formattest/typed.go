package formattest

import (
	"math/rand/v2"
	"strings"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// EveryType is columns of all the types that Avro and Parquet hold.
const EveryType = `id BIGINT NOT NULL, ok BOOLEAN, tiny TINYINT, n INT, f FLOAT, d DOUBLE, m DECIMAL(9, 2), wide DECIMAL(38, 10),
	s STRING, b BYTES, dt DATE, tm TIME(3), ts TIMESTAMP(3), fine TIMESTAMP(9), ltz TIMESTAMP_LTZ(6),
	grid ARRAY<ARRAY<INT>>, byName MAP<STRING NOT NULL, ARRAY<ROW<y INT, z STRING>>>, r ROW<z INT NOT NULL, a ROW<x DOUBLE, tags ARRAY<STRING>>>`

// RandomRows returns n rows of the columns.
func RandomRows(rng *rand.Rand, columns []types.Field, n int) *vector.Batch {
	b := vector.NewBatch(types.TypesOf(columns))
	for range n {
		for _, v := range b.Columns {
			appendRandom(rng, v)
		}
		b.EndRow(vector.Insert)
	}
	return b
}

func appendRandom(rng *rand.Rand, v *vector.Vector) {
	switch k := v.Type.Kind; {
	case !v.Type.NotNull && rng.IntN(4) == 0:
		v.AppendNull()
	case k == types.Boolean:
		v.Bools = append(v.Bools, rng.IntN(2) == 0)
	case k.IsInteger():
		_, greatest := k.Range()
		v.Ints = append(v.Ints, int64(rng.Uint64())%greatest>>rng.IntN(32))
	case k.IsApproximate():
		v.Floats = append(v.Floats, float64(float32(rng.NormFloat64())))
	case k == types.Decimal:
		w := decimal.FromInt64(rng.Int64N(2e9-1) - 1e9 + 1)
		if v.Layout == vector.Wides {
			w = decimal.MulInt64(int64(w.Lo), rng.Int64N(1e10))
		}
		decimal.Put(v, w)
	case k == types.Date:
		v.Ints = append(v.Ints, rng.Int64N(1e5)-5e4)
	case k == types.Time:
		calendar.Put(v, rng.Int64N(calendar.Day), 0)
	case k.IsTimestamp():
		calendar.Put(v, rng.Int64N(4e15)-2e15, rng.IntN(1000))
	case v.Layout == vector.Strings:
		v.AppendString(strings.Repeat(RandomText(rng), 1+rng.IntN(2)*rng.IntN(40)))
	case k == types.Row:
		v.RowCount++
		for _, field := range v.Children {
			appendRandom(rng, field)
		}
	default:
		appendRandomList(rng, v)
	}
}

func appendRandomList(rng *rand.Rand, v *vector.Vector) {
	first := v.Children[0].Len()
	for i := range rng.IntN(4) {
		if v.Type.Kind == types.Map {
			v.Children[0].AppendString(strings.Repeat("k", i))
		}
		appendRandom(rng, v.Children[len(v.Children)-1])
	}
	v.EndList(first)
}
