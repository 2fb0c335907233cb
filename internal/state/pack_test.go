package state

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var sampleTypes = []types.Type{
	types.Of(types.Boolean), types.Of(types.BigInt), types.Of(types.BigInt), types.Of(types.Double), types.DecimalOf(30, 2), types.Of(types.Varchar),
	types.ArrayOf(types.Of(types.Varchar)), types.MapOf(types.Of(types.Int), types.ArrayOf(types.Of(types.Int))),
	types.RowOf(types.Field{Name: "a", Type: types.Of(types.Int)}, types.Field{Name: "b", Type: types.Of(types.Varchar)}),
}

func appendRandom(rng *rand.Rand, v *vector.Vector, nulls bool) {
	if nulls && rng.IntN(5) == 0 {
		v.AppendNull()
		return
	}
	switch v.Layout {
	case vector.Bools:
		v.Bools = append(v.Bools, rng.IntN(2) == 0)
	case vector.Ints:
		v.Ints = append(v.Ints, int64(rng.Uint64())>>rng.IntN(64))
	case vector.Floats:
		v.Floats = append(v.Floats, []float64{0, 1.5, -2, math.Inf(1), math.Inf(-1), math.NaN(), rng.NormFloat64()}[rng.IntN(7)])
	case vector.Wides:
		v.Wides = append(v.Wides, vector.Wide{Lo: rng.Uint64(), Hi: rng.Int64N(3) - 1})
	case vector.Strings:
		v.AppendString(strings.Repeat([]string{"\x00", "\x01", "a", "é"}[rng.IntN(4)], rng.IntN(1<<rng.IntN(9))))
	case vector.Lists:
		first := v.Children[0].Len()
		for range rng.IntN(3) {
			for _, child := range v.Children {
				appendRandom(rng, child, nulls)
			}
		}
		v.EndList(first)
	case vector.Rows:
		v.RowCount++
		for _, child := range v.Children {
			appendRandom(rng, child, nulls)
		}
	}
}

func randomBatch(rng *rand.Rand) (*vector.Batch, []types.Type) {
	var columns []types.Type
	for range 1 + rng.IntN(3) {
		columns = append(columns, sampleTypes[rng.IntN(len(sampleTypes))])
	}
	b, nulls := vector.NewBatch(columns), rng.IntN(2) == 0
	for range 1 + rng.IntN(12) {
		for _, v := range b.Columns {
			appendRandom(rng, v, nulls)
		}
		b.EndRow(vector.Insert)
	}
	return b, columns
}

func TestEveryWayToPackAgreesAndUnpacks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var packed Packed
	var keys, base, extended, added Keys
	for range 3000 {
		b, columns := randomBatch(rng)
		last := len(columns) - 1
		packed.Pack(b.Columns, b.Len)
		keys.Pack(b.Columns, b.Len)
		base.Pack(b.Columns[:last], b.Len)
		extended.Extend(&base, b.Columns[last])
		added.Reset()
		var rows [][]byte
		for i := range b.Len {
			row := AppendRow(nil, b.Columns, i)
			added.Add(row, 0)
			for _, k := range []*Keys{&keys, &extended, &added} {
				if !bytes.Equal(k.Key(i), row) || !bytes.Equal(packed.Row(i), row) || k.hashes[i] != keys.hashes[i] {
					t.Fatalf("%v: row %d is %x, but as a key %x", columns, i, row, k.Key(i))
				}
			}
			rows = append(rows, slices.Clip(row))
		}
		back := vector.NewBatch(columns)
		Unpack(rows, back.Columns)
		for c, v := range b.Columns {
			for i := range b.Len {
				if vector.Compare(v, i, back.Columns[c], i) != 0 || !slices.Equal(extended.groups, base.groups) {
					t.Fatalf("%v: row %d of column %d came back changed", columns, i, c)
				}
			}
		}
	}
}

func TestSortKeysOrderAsTheValuesDo(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 0))
	for range 3000 {
		b, columns := randomBatch(rng)
		i, j, want := rng.IntN(b.Len), rng.IntN(b.Len), 0
		var orders []Order
		for c, v := range b.Columns {
			order := Order{c, rng.IntN(2) == 0, rng.IntN(2) == 0}
			by := vector.Compare(v, i, v, j)
			if hasNull := v.IsNull(i) || v.IsNull(j); hasNull && order.NullsLast || !hasNull && order.Descending {
				by = -by
			}
			orders, want = append(orders, order), cmp.Or(want, by)
		}
		if got := bytes.Compare(AppendSortKey(nil, orders, b.Columns, i), AppendSortKey(nil, orders, b.Columns, j)); got != want {
			t.Fatalf("%v by %v: got %d, want %d", columns, orders, got, want)
		}
	}
}

// Checkpoints store key groups, so a change to these figures needs a new format version.
func TestKeyGroupsAreStableAndEven(t *testing.T) {
	v := vector.New(types.Of(types.BigInt))
	for i := range int64(128_000) {
		v.Ints = append(v.Ints, i*1000)
	}
	var keys Keys
	keys.Pack([]*vector.Vector{v}, v.Len())
	counts := make([]int, KeyGroups)
	for _, group := range keys.Groups() {
		counts[group]++
	}
	if slices.Min(counts) < 850 || slices.Max(counts) > 1150 {
		t.Errorf("groups have from %d to %d of 1000 keys", slices.Min(counts), slices.Max(counts))
	}
	if got, want := keys.Groups()[:6], []uint8{108, 119, 16, 123, 64, 54}; !slices.Equal(got, want) {
		t.Errorf("groups %v, want %v", got, want)
	}
}
