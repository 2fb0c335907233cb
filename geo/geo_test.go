package geo

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
)

func TestTile(t *testing.T) {
	for _, c := range []struct {
		p     Point
		level int
		want  int64
		err   error
	}{
		{Point{52.5146484375, 13.359375}, 14, 377894440, nil},
		{Point{52.52, 13.405}, 14, 377894444, nil},
		{Point{52.514176, 13.339062}, 14, 377893751, nil},
		{Point{52.490536, 13.397480}, 14, 377894433, nil},
		{Point{41.484375, -89.296875}, 8, 78498, nil},
		{Point{-90, 179.9999999}, 30, 1<<60 | 0x0555555555555555, nil},
		{Point{90, -180}, 30, 1<<60 | 0x02aaaaaaaaaaaaaa, nil},
		{Point{90, 180}, 10, 1223338, nil},
		{Point{90, 180}, 0, 1, nil},
		{Point{90.1, 0}, 1, 0, ErrLatitude},
		{Point{0, math.NaN()}, 1, 0, ErrLongitude},
		{Point{}, 31, 0, ErrLevel},
	} {
		if got, err := Tile(c.p, c.level); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%v at level %d: got %d, %v; want %d, %v", c.p, c.level, got, err, c.want, c.err)
		}
	}
}

func TestDistance(t *testing.T) {
	const degree = EarthRadius * math.Pi / 180
	for points, degrees := range map[[2]Point]float64{{{0, 179.5}, {0, -179.5}}: 1, {{90, 0}, {-90, 0}}: 180, {{60, 0}, {60, 180}}: 60} {
		if got := Distance(points[0], points[1]); math.Abs(got-degrees*degree) > 1e-6 {
			t.Errorf("%v: got %v, want %v", points, got, degrees*degree)
		}
	}
}

func TestBoxHoldsItsCircle(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		centre, spread := Point{r.Float64()*180 - 90, r.Float64()*360 - 180}, math.Pow(10, 3-9*r.Float64())
		p := Point{max(-90, min(90, centre.Lat+r.NormFloat64()*spread)), math.Remainder(centre.Lon+r.NormFloat64()*spread, 360)}
		if !BoxAround(centre, Distance(centre, p)).Contains(p) {
			t.Fatalf("%v is outside the box around %v", p, centre)
		}
	}
	if box := BoxAround(Point{52, 13}, 1000); box.Contains(Point{52.01, 13}) || box.Contains(Point{52, 13.015}) {
		t.Error("the box is much larger than its circle")
	}
}
