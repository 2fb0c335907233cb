package display

import (
	"math"
	"testing"
)

func TestAppendFloat(t *testing.T) {
	for want, f := range map[string]float64{
		"0.0": 0, "-0.0": math.Copysign(0, -1), "100.0": 100, "0.001": 1e-3, "9.99E-4": 9.99e-4, "9999999.0": 9999999, "1.0E7": 1e7,
		"-1.5E300": -1.5e300, "4.9E-324": math.SmallestNonzeroFloat64, "NaN": math.NaN(), "-Infinity": math.Inf(-1),
	} {
		if got := string(AppendFloat(nil, f, 64)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for want, f := range map[string]float32{"0.1": 0.1, "1.6777216E7": 16777216, "1.0E10": 1e10, "1.4E-45": math.SmallestNonzeroFloat32} {
		if got := string(AppendFloat(nil, float64(f), 32)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
