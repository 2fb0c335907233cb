package geo

import "math"

// EarthRadius is the radius, in metres, of the sphere on which distances are measured.
const EarthRadius = 6_371_000

const radiansPerDegree = math.Pi / 180

// Distance returns the metres along a great circle between two points that pass Check.
func Distance(a, b Point) float64 {
	north := math.Sin((b.Lat - a.Lat) * radiansPerDegree / 2)
	east := math.Sin((b.Lon - a.Lon) * radiansPerDegree / 2)
	scale := math.Cos(a.Lat*radiansPerDegree) * math.Cos(b.Lat*radiansPerDegree)
	return 2 * EarthRadius * math.Asin(min(1, math.Sqrt(north*north+scale*east*east)))
}

// Box is a range of latitudes and longitudes. It may reach across the antimeridian.
type Box struct {
	centre                Point
	halfHeight, halfWidth float64
}

// BoxAround returns a box that holds every point within metres of centre, and some more.
// Testing it is far cheaper than Distance.
func BoxAround(centre Point, metres float64) Box {
	// The margin, of some 6 metres, is well above the rounding error of Distance.
	angle := max(metres, 0)/EarthRadius + 1e-6
	box := Box{centre: centre, halfHeight: angle / radiansPerDegree, halfWidth: 180}
	if math.Abs(centre.Lat)+box.halfHeight < 89 {
		box.halfWidth = math.Asin(math.Sin(angle)/math.Cos(centre.Lat*radiansPerDegree)) / radiansPerDegree
	}
	return box
}

// Contains reports whether p is in the box.
func (b Box) Contains(p Point) bool {
	if math.Abs(p.Lat-b.centre.Lat) > b.halfHeight {
		return false
	}
	east := math.Abs(p.Lon - b.centre.Lon)
	return east <= b.halfWidth || 360-east <= b.halfWidth
}
