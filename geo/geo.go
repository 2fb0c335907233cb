// Package geo has the geometry behind HERE_TILE and GEO_DISTANCE. Coordinates are degrees.
package geo

import "errors"

// The errors of coordinates and levels that are out of range.
var (
	ErrLatitude  = errors.New("the latitude is not between -90 and 90")
	ErrLongitude = errors.New("the longitude is not between -180 and 180")
	ErrLevel     = errors.New("the tile level is not between 0 and 30")
)

// Point is a place on the earth.
type Point struct{ Lat, Lon float64 }

// Check returns ErrLatitude or ErrLongitude if p is no place, as with NaN.
func (p Point) Check() error {
	switch {
	case -90 <= p.Lat && p.Lat <= 90 && -180 <= p.Lon && p.Lon <= 180:
		return nil
	case -90 <= p.Lat && p.Lat <= 90:
		return ErrLongitude
	}
	return ErrLatitude
}
