package rows_test

import (
	"testing"

	"github.com/runnel-sql/runnel/internal/operator/rows"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func TestSortingTakesItsMemoryFromTheStore(t *testing.T) {
	const n = 20_001
	store := state.NewStore(nil, 0)
	defer store.Close()
	columns, table := []types.Type{types.Of(types.BigInt)}, store.Table("piles", state.Layout{})
	pile := rows.NewPile(store, table, rows.NewCodec(columns, nil), []state.Order{{Descending: true}})
	b := vector.NewBatch(columns)
	for i := range int64(n) {
		b.Columns[0].Ints = append(b.Columns[0].Ints, i*7%n)
		b.EndRow(vector.Insert)
	}
	var keys state.Keys
	keys.Pack(nil, n)
	owners := table.Upsert(&keys, nil)
	pile.Add(owners, b)

	before := store.Size()
	sorted := pile.Sorted(owners[0])
	if taken := store.Size() - before; len(sorted) != n || taken < 20*n {
		t.Fatalf("sorted %d rows in %d bytes of the store", len(sorted), taken)
	}
	for i := 1; i < n; i++ {
		if string(pile.SortKey(sorted[i-1])) > string(pile.SortKey(sorted[i])) {
			t.Fatalf("row %d is out of order", i)
		}
	}
}
