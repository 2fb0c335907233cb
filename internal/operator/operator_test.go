package operator

import (
	"testing"

	"github.com/runnel-sql/runnel/vector"
)

func TestABatchDoesNotEndWithinAnUpdate(t *testing.T) {
	kinds := []vector.RowKind{vector.Delete, vector.UpdateBefore, vector.UpdateAfter, vector.UpdateBefore}
	for end, want := range map[int]int{1: 1, 2: 3, 3: 3, 4: 4} {
		if got := BatchEnd(kinds, end); got != want || BatchEnd(nil, end) != end {
			t.Errorf("a batch that should end at %d ends at %d, not %d", end, got, want)
		}
	}
}
