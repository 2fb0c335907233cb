package calendar

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAgainstPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		micros, nanos := Days(0, 1, 1)*Day+r.Int64N(3652425*Day), r.IntN(1000)
		want := time.UnixMicro(micros).Add(time.Duration(nanos)).UTC()
		days, _ := Split(micros)
		year, month, _ := want.Date()
		if got := string(AppendTimestamp(nil, micros, nanos, 'T', Shortest)) + "Z"; got != want.Format(time.RFC3339Nano) {
			t.Fatalf("got %s, want %v", got, want)
		}
		if Days(Civil(days)) != days || Weekday(days) != int(want.Weekday()) || DayOfYear(days) != want.YearDay() ||
			DaysInMonth(year, int(month)) != time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day() {
			t.Fatalf("wrong fields for %v", want)
		}
		if m, n := SplitNanos(JoinNanos(micros, nanos)); m != micros || n != nanos {
			t.Fatalf("%d and %d came back as %d and %d", micros, nanos, m, n)
		}
	}
}

func TestZoneFollowsPackageTime(t *testing.T) {
	for _, name := range []string{"Europe/Berlin", "Australia/Lord_Howe", "America/Sao_Paulo", "GMT+05:30"} {
		location, err := LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		zone := NewZone(location)
		for instant := Days(2015, 1, 1) * Day; instant < Days(2045, 1, 1)*Day; instant += 7 * Hour {
			_, offset := time.UnixMicro(instant).In(location).Zone()
			wall := zone.ToWall(instant)
			if wall != instant+int64(offset)*Second || zone.ToUTC(wall) != instant && zone.ToLastUTC(wall) != instant {
				t.Fatalf("%s is wrong at %v", name, time.UnixMicro(instant).UTC())
			}
		}
	}
}

func TestGapAndOverlap(t *testing.T) {
	berlin, _ := LoadZone("Europe/Berlin")
	zone, spring, autumn := NewZone(berlin), Days(2024, 3, 31)*Day, Days(2024, 10, 27)*Day
	got := [...]int64{zone.ToUTC(spring+150*Minute) - spring, zone.ToUTC(autumn+150*Minute) - autumn, zone.ToLastUTC(autumn+150*Minute) - autumn}
	if want := [...]int64{90 * Minute, 30 * Minute, 90 * Minute}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLoadZone(t *testing.T) {
	for name, minutes := range map[string]int64{"UTC": 0, "Z": 0, "GMT+05:30": 330, "UTC+8": 480, "-0330": -210, "Etc/GMT+5": -300} {
		if location, err := LoadZone(name); err != nil || NewZone(location).Offset(0) != minutes*Minute {
			t.Errorf("%s: got %v, %v", name, location, err)
		}
	}
	for _, name := range []string{"", "Local", "Nowhere", "GMT+19", "+01:60"} {
		if _, err := LoadZone(name); err == nil {
			t.Errorf("%q is a zone", name)
		}
	}
}
