package expr

import (
	"fmt"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/geo"
	"github.com/runnel-sql/runnel/vector"
)

func geoFunctions() []*Function {
	return []*Function{
		{
			Name: "HERE_TILE", Doc: "The key of the HERE tile that holds a point, at a level from 0 to 30. A coordinate out of range is an error.",
			Example: "HERE_TILE(52.52, 13.405, 14)", Gives: "377894444",
			Overloads: []Overload{{
				Params: "lat DOUBLE, lon DOUBLE, level INTEGER", Returns: returns(bigintType), CanFail: true, Build: buildTiles,
			}},
		},
		{
			Name: "GEO_DISTANCE", Doc: "The metres between two points, on a sphere of radius 6,371 km. A coordinate out of range is an error.",
			Example: "CAST(GEO_DISTANCE(0, 179.5, 0, -179.5) AS INT)", Gives: "111194",
			Overloads: []Overload{{
				Params: "lat1 DOUBLE, lon1 DOUBLE, lat2 DOUBLE, lon2 DOUBLE", Returns: returns(doubleType), CanFail: true,
				Build: stateless(distances),
			}},
		},
	}
}

// buildTiles does a batch in one run if the level is constant, and otherwise row by row.
func buildTiles(s *Site) (Kernel, error) {
	oneLevel := s.Constant(2) != nil
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		run, keys := 1, resultsOf[int64](out, n)
		if oneLevel {
			run = n
		}
		for i := 0; i < n; i += run {
			if done, err := geo.Tiles(keys[i:i+run], args[0].Floats[i:], args[1].Floats[i:], int(args[2].Ints[i])); err != nil {
				return failAt(i+done, err)
			}
		}
		return nil
	}, nil
}

func pointAt(args []*vector.Vector, i int) geo.Point {
	return geo.Point{Lat: args[0].Floats[i], Lon: args[1].Floats[i]}
}

func distances(args []*vector.Vector, out *vector.Vector, n int) error {
	results := resultsOf[float64](out, n)
	for i := range results {
		a, b := pointAt(args, i), pointAt(args[2:], i)
		if err := a.Check(); err != nil {
			return failAt(i, err)
		}
		if err := b.Check(); err != nil {
			return failAt(i, err)
		}
		results[i] = geo.Distance(a, b)
	}
	return nil
}

// boundDistance speeds up a comparison of a constant with the distance from a constant point.
// Points outside a box around that circle get an infinite distance, which compares the same.
func (s *scope) boundDistance(comparison *Call) *Call {
	for side, arg := range comparison.Args {
		distance, radius := AsCall(arg, "GEO_DISTANCE"), (&Site{Args: comparison.Args, Env: s.env}).Constant(1-side)
		if distance == nil || radius == nil || s.computes(distance.key) {
			continue
		}
		site := Site{Env: s.env, Args: distance.Args}
		for _, fixed := range []int{0, 2} {
			centre := []*vector.Vector{site.Constant(fixed), site.Constant(fixed + 1)}
			if slices.Contains(centre, nil) || pointAt(centre, 0).Check() != nil {
				continue
			}
			bounded, rewritten := *distance, *comparison
			bounded.key += fmt.Sprint(" within ", radius.Floats[0])
			bounded.overload = &Overload{Build: stateless(distancesWithin(geo.BoxAround(pointAt(centre, 0), radius.Floats[0]), 2-fixed))}
			rewritten.Args = slices.Clone(comparison.Args)
			rewritten.Args[side] = &bounded
			return &rewritten
		}
	}
	return comparison
}

// distancesWithin is distances for a box around one point; the other is at the argument moving.
func distancesWithin(box geo.Box, moving int) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		lats, lons, results := args[moving].Floats[:n], args[moving+1].Floats[:n], resultsOf[float64](out, n)[:n]
		for i := range results {
			p := geo.Point{Lat: lats[i], Lon: lons[i]}
			if err := p.Check(); err != nil {
				return failAt(i, err)
			}
			if results[i] = math.Inf(1); box.Contains(p) {
				results[i] = geo.Distance(pointAt(args, i), pointAt(args[2:], i))
			}
		}
		return nil
	}
}
