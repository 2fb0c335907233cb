package expr

import (
	"math"
	"testing"
)

func TestExactPowersAndLogarithms(t *testing.T) {
	for base := 2.0; base < 500; base++ {
		for n, exact := 1.0, base; exact < 1<<53; n, exact = n+1, exact*base {
			if got := power(base, n); got != exact {
				t.Errorf("POWER(%v, %v) is %v", base, n, got)
			}
			if got := power(exact, 1/n); (n == 4 || n == 8) && got != base {
				t.Errorf("root %v of %v is %v", n, exact, got)
			}
		}
	}
	for n := -300; n <= 300; n++ {
		if got := log10(math.Pow10(n)); got != float64(n) {
			t.Errorf("LOG10(1E%d) is %v", n, got)
		}
	}
}
