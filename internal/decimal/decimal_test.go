package decimal

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/vector"
)

type sample struct {
	w     vector.Wide
	scale int
	exact *big.Rat
}

func randomSample(t *testing.T, r *rand.Rand) sample {
	digits := make([]byte, 1+r.IntN(38))
	for i := range digits {
		digits[i] = "0000123455678999"[r.IntN(16)]
	}
	scale := r.IntN(len(digits) + 1)
	text := []string{"", "-"}[r.IntN(2)] + "0" + string(digits[:len(digits)-scale]) + "." + string(digits[len(digits)-scale:])
	w, err := Parse([]byte(text), 38, scale)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	exact, _ := new(big.Rat).SetString(text)
	return sample{w, scale, exact}
}

func TestAgainstBigRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		a, b, scale := randomSample(t, r), randomSample(t, r), r.IntN(39)
		check := func(op string, exact *big.Rat, apply func(vector.Wide, int, vector.Wide, int, int) (vector.Wide, bool)) {
			w, ok := apply(a.w, a.scale, b.w, b.scale, scale)
			want := exact.FloatString(scale) // which rounds half away from zero
			digits := strings.TrimLeft(strings.Replace(want, ".", "", 1), "-0")
			if digits == "" {
				want = strings.TrimPrefix(want, "-")
			}
			if ok = ok && Fits(w, 38); ok != (len(digits) <= 38) || ok && string(Append(nil, w, scale)) != want {
				t.Fatalf("%v %s %v = %s, %v; want %s", a.exact, op, b.exact, Append(nil, w, scale), ok, want)
			}
		}
		check("+", new(big.Rat).Add(a.exact, b.exact), AddScaled)
		check("*", new(big.Rat).Mul(a.exact, b.exact), Mul)
		if Sign(b.w) != 0 {
			quotient := new(big.Rat).Quo(a.exact, b.exact)
			whole := new(big.Rat).SetInt(new(big.Int).Quo(quotient.Num(), quotient.Denom()))
			check("/", quotient, Div)
			check("%", whole.Sub(a.exact, whole.Mul(whole, b.exact)), Mod)
		}
		if got := CompareScaled(a.w, a.scale, b.w, b.scale); got != a.exact.Cmp(b.exact) {
			t.Fatalf("%v compares with %v as %d", a.exact, b.exact, got)
		}
		if want, _ := a.exact.Float64(); ToFloat(a.w, a.scale) != want {
			t.Fatalf("%v is the float %v, want %v", a.exact, ToFloat(a.w, a.scale), want)
		}
	}
}

func TestRound(t *testing.T) {
	for tenths, want := range map[int64][4]int64{25: {3, 2, 2, 3}, -25: {-3, -2, -3, -2}, -24: {-2, -2, -3, -2}, 20: {2, 2, 2, 2}} {
		for mode := range Ceiling + 1 {
			if got, _ := Round(FromInt64(tenths), 1, 0, mode); got != FromInt64(want[mode]) {
				t.Errorf("%d tenths in mode %d: got %v, want %d", tenths, mode, got, want[mode])
			}
		}
	}
}

func TestAddDetectsOverflow(t *testing.T) {
	half := vector.Wide{Hi: 1 << 62}
	if _, ok := Add(half, half); ok {
		t.Error("2^127 fits")
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]any{
		"+1.005": "1.01", "-.004": "0.00", "1.2E2": "120.00", "12.": "12.00", "0e999999999": "0.00", "1e-999999999": "0.00",
		"1" + strings.Repeat("0", 99) + "e-98": "10.00", "0.004" + strings.Repeat("9", 99): "0.00",
		"9999.995": ErrRange, "1e999999999": ErrRange, "": ErrSyntax, ".": ErrSyntax, "1e": ErrSyntax, "1.2.3": ErrSyntax, "e5": ErrSyntax,
	} {
		w, err := Parse([]byte(text), 6, 2)
		if wantErr, _ := want.(error); !errors.Is(err, wantErr) || err == nil && string(Append(nil, w, 2)) != want {
			t.Errorf("%q: got %s, %v; want %v", text, Append(nil, w, 2), err, want)
		}
	}
}
