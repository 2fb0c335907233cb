package memory

import "testing"

func TestGrowKeepsTheValuesAndTheAccounts(t *testing.T) {
	for name, limit := range map[string]int64{"unlimited": 0, "spilling": 8 << 20} {
		t.Run(name, func(t *testing.T) {
			budget := NewBudget(limit, t.TempDir())
			pool := NewPool(budget)
			array := Allocate[uint64](pool, 1)
			for len(array) < 2<<20 {
				last := len(array) - 1
				array[last] = uint64(last)
				array = Grow(pool, array, 2*len(array))
				if pool.Collect(); array[last] != uint64(last) || array[len(array)-1] != 0 || pool.Size() != int64(8*len(array)) {
					t.Fatalf("at %d words: kept %d, added %d, size %d", len(array), array[last], array[len(array)-1], pool.Size())
				}
				if held := budget.held.Load(); limit > 0 && held > limit {
					t.Fatalf("%d bytes are held", held)
				}
			}
			if pool.Close(); budget.held.Load() != 0 {
				t.Errorf("%d bytes are still held", budget.held.Load())
			}
		})
	}
}
