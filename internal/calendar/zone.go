package calendar

import (
	"fmt"
	"math"
	"strings"
	"time"
	_ "time/tzdata" // so that zones work on a machine without a zone database
)

// Zone converts between instants and a zone's wall clock. It remembers the period of the last
// offset that it used, so it belongs to one goroutine.
type Zone struct {
	location   *time.Location
	start, end int64
	offset     int64
}

// NewZone returns a converter for a location, or for UTC if that is nil.
func NewZone(location *time.Location) *Zone {
	if location == nil {
		location = time.UTC
	}
	return &Zone{location: location}
}

// Location returns the zone's rules.
func (z *Zone) Location() *time.Location { return z.location }

// Offset returns how far the wall clock is ahead of UTC at an instant.
func (z *Zone) Offset(instant int64) int64 {
	if instant < z.start || instant >= z.end {
		z.seek(instant)
	}
	return z.offset
}

func (z *Zone) seek(instant int64) {
	t := time.UnixMicro(instant).In(z.location)
	_, seconds := t.Zone()
	start, end := t.ZoneBounds()
	z.start, z.end, z.offset = math.MinInt64, math.MaxInt64, int64(seconds)*Second
	if !start.IsZero() {
		z.start = start.UnixMicro()
	}
	if !end.IsZero() {
		z.end = end.UnixMicro()
	}
}

// ToWall returns the wall-clock time of an instant.
func (z *Zone) ToWall(instant int64) int64 { return instant + z.Offset(instant) }

// EarliestWall returns the least that the wall clock shows from an instant on, which is less than
// ToWall if the clock is about to be set back.
func (z *Zone) EarliestWall(instant int64) int64 {
	wall := z.ToWall(instant)
	if change := z.end; change < instant+Day {
		return min(wall, z.ToWall(change))
	}
	return wall
}

// ToUTC returns the instant of a wall-clock time. As in java.time, a time that was skipped moves
// forward by the length of the gap, and one that was repeated is its first occurrence.
func (z *Zone) ToUTC(wall int64) int64 { return z.resolve(wall, false) }

// ToLastUTC is ToUTC, but takes the last occurrence of a repeated time, as java.util.Calendar does.
func (z *Zone) ToLastUTC(wall int64) int64 { return z.resolve(wall, true) }

func (z *Zone) resolve(wall int64, last bool) int64 {
	before, after := z.Offset(wall-Day), z.Offset(wall+Day)
	if before != after && z.Offset(wall-after) == after && (last || z.Offset(wall-before) != before) {
		return wall - after
	}
	return wall - before
}

// LoadZone finds a zone by a name such as Europe/Berlin, UTC, GMT+05:30 or -08:00.
func LoadZone(name string) (*time.Location, error) {
	offset := name
	for _, prefix := range []string{"UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			offset = rest
			break
		}
	}
	if name == "Z" || offset == "" && name != "" {
		return time.UTC, nil
	}
	if micros, rest, ok := ParseOffset([]byte(offset)); ok && len(rest) == 0 {
		return time.FixedZone(name, int(micros/Second)), nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("unknown time zone %q; use a name such as Europe/Berlin, UTC or GMT+05:30", name)
	}
	return location, nil
}

// ParseOffset reads Z, or a sign and h, hh, hhmm, h:mm, hh:mm or hh:mm:ss, from the start of text.
func ParseOffset(text []byte) (offset int64, rest []byte, ok bool) {
	if len(text) > 0 && text[0] == 'Z' {
		return 0, text[1:], true
	}
	if len(text) == 0 || text[0] != '+' && text[0] != '-' {
		return 0, text, false
	}
	hours, rest, ok := ParseDigits(text[1:], 1, 2)
	offset = hours * Hour
	for _, unit := range [...]int64{Minute, Second} {
		next := rest
		if len(next) > 0 && next[0] == ':' {
			next = next[1:]
		}
		n, next, found := ParseDigits(next, 2, 2)
		if !found || n > 59 {
			break
		}
		offset, rest = offset+n*unit, next
	}
	ok = ok && offset <= 18*Hour
	if text[0] == '-' {
		offset = -offset
	}
	return offset, rest, ok
}

// ParseDigits reads from least to most digits, at most 18, from the start of text.
func ParseDigits(text []byte, least, most int) (n int64, rest []byte, ok bool) {
	i := 0
	for ; i < len(text) && i < most && text[i]-'0' <= 9; i++ {
		n = n*10 + int64(text[i]-'0')
	}
	return n, text[i:], i >= least
}
