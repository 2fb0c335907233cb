package datepattern

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
)

func TestAgainstPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for pattern, layout := range map[string]string{
		"yyyy-MM-dd'T'HH:mm:ss.SSSXXX":             "2006-01-02T15:04:05.000Z07:00",
		"yyyyMMddHHmmssSSS":                        "20060102150405.000",
		"EEEE, d MMMM yyyy h:m:s.SSS a 'o''clock'": "Monday, 2 January 2006 3:4:5.000 PM o'clock",
		"EEE MMM yyyy-DDD HH:mm:ss.SSS Z":          "Mon Jan 2006-002 15:04:05.000 -0700",
	} {
		for _, dialect := range []Dialect{Modern, Legacy} {
			p, err := Compile(pattern, dialect)
			if err != nil {
				t.Fatal(err)
			}
			for range 500 {
				micros := (r.Int64N(8e12) - 4e12) * calendar.Millisecond
				text, want := p.Append(nil, micros, 0, nil), time.UnixMicro(micros).UTC().Format(layout)
				if len(pattern) == len("yyyyMMddHHmmssSSS") {
					want = want[:14] + want[15:] // Go has no fraction without a point
				}
				if parsed, ok := p.Parse(text); string(text) != want || !ok || parsed.Wall != micros {
					t.Fatalf("%s: wrote %s, want %s; read %v, %v", pattern, text, want, parsed, ok)
				}
			}
		}
	}
}

func TestDialectsParseDifferently(t *testing.T) {
	for _, c := range []struct{ pattern, text, modern, legacy string }{
		{"yyyy-MM-dd", "2024-02-30", "2024-02-29 00:00:00", "2024-03-01 00:00:00"},
		{"yyyy-MM-dd", "2024-13-1 and more", "", "2025-01-01 00:00:00"},
		{"d MMM yyyy", "2 jan 2024", "", "2024-01-02 00:00:00"},
		{"hh:mm:ss.S", "03:04:05.6", "1970-01-01 00:04:05.6", "1970-01-01 03:04:05.006"},
		{"yyyy", "999999999", "", ""},
		{"yyyy[-MM[-dd]]", "2024-03", "2024-03-01 00:00:00", ""},
	} {
		for dialect, want := range []string{Modern: c.modern, Legacy: c.legacy} {
			p, _ := Compile(c.pattern, Dialect(dialect))
			got := ""
			if parsed, ok := p.Parse([]byte(c.text)); ok {
				got = string(calendar.AppendTimestamp(nil, parsed.Wall, 0, ' ', calendar.Shortest))
			}
			if got != want {
				t.Errorf("%s by %s in dialect %d: got %q, want %q", c.text, c.pattern, dialect, got, want)
			}
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for _, pattern := range []string{"yyyy-MM-ddTHH", "HH 'open", "SSSSSSSSSS"} {
		if _, err := Compile(pattern, Modern); err == nil {
			t.Errorf("%s compiles", pattern)
		}
	}
}
