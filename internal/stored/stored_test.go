package stored

import (
	"math"
	"testing"
)

func TestDecode(t *testing.T) {
	encoded := Encode(1, int64(math.MaxInt64))
	var n int64
	if err := Decode(encoded, 1, &n); err != nil || n != math.MaxInt64 {
		t.Errorf("got %d, %v", n, err)
	}
	for _, bad := range [][]byte{nil, Encode(2, 0), {1, '{'}} {
		if Decode(bad, 1, &n) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
