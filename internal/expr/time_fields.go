package expr

import (
	"fmt"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func timeFieldFunctions() []*Function {
	const example = "TIMESTAMP '2024-02-29 13:45:30'"
	field := func(name, unit, doc, gives string) *Function {
		return &Function{
			Name: name, Doc: doc, Example: name + "(" + example + ")", Gives: gives,
			Overloads: []Overload{{Params: "t " + anyTime + "|INTERVAL", Expand: func(s *Site) (Expr, error) {
				return Resolve(s.Env, "EXTRACT", &Symbol{unit}, s.Args[0])
			}}},
		}
	}
	rounding := []Overload{{Params: "t " + anyTime + ", unit KEYWORD", Returns: returnsArg(0), Build: buildTimeRounding}}
	return []*Function{
		{
			Name: "EXTRACT", Syntax: "EXTRACT(unit FROM t)", Example: "EXTRACT(ISODOW FROM " + example + ")", Gives: "4",
			Doc: "A field, as a BIGINT: NANOSECOND to MILLENNIUM, DOW, DOY, ISODOW, ISOYEAR or EPOCH. All are read on the wall clock.",
			Overloads: []Overload{
				{Params: "unit KEYWORD, t " + anyTime, Returns: returns(bigintType), Build: buildExtract},
				{Params: "unit KEYWORD, length INTERVAL", Returns: returns(bigintType), Build: buildIntervalExtract},
			},
		},
		field("YEAR", "YEAR", "The year.", "2024"),
		field("QUARTER", "QUARTER", "The quarter, from 1 to 4.", "1"),
		field("MONTH", "MONTH", "The month, from 1 to 12.", "2"),
		field("WEEK", "WEEK", "The ISO week, from 1 to 53.", "9"),
		field("DAYOFYEAR", "DOY", "The day of the year, from 1 to 366.", "60"),
		field("DAYOFMONTH", "DAY", "The day of the month, from 1 to 31.", "29"),
		field("DAYOFWEEK", "DOW", "The day of the week, from 1 for Sunday to 7.", "5"),
		field("HOUR", "HOUR", "The hour, from 0 to 23.", "13"),
		field("MINUTE", "MINUTE", "The minute, from 0 to 59.", "45"),
		field("SECOND", "SECOND", "The second, from 0 to 59.", "30"),
		{
			Name: "FLOOR", Syntax: "FLOOR(t TO unit)", Doc: "Rounds down to a unit, from MILLISECOND to MILLENNIUM. Weeks start on Sunday.",
			Example: "FLOOR(" + example + " TO WEEK)", Gives: "2024-02-25 00:00:00", Overloads: rounding,
		},
		{
			Name: "CEIL", Syntax: "CEIL(t TO unit)", Doc: "Rounds up to a unit.",
			Example: "CEIL(" + example + " TO HOUR)", Gives: "2024-02-29 14:00:00", Overloads: rounding,
		},
	}
}

// clockField returns the reader of a field within a day, or nil. It keeps the sign of an interval.
func clockField(unit string) func(micros int64, nanos int) int64 {
	switch unit {
	case "HOUR":
		return func(micros int64, _ int) int64 { return micros / calendar.Hour % 24 }
	case "MINUTE":
		return func(micros int64, _ int) int64 { return micros / calendar.Minute % 60 }
	case "SECOND":
		return func(micros int64, _ int) int64 { return micros / calendar.Second % 60 }
	case "MILLISECOND":
		return func(micros int64, _ int) int64 { return micros % calendar.Second / 1000 }
	case "MICROSECOND":
		return func(micros int64, _ int) int64 { return micros % calendar.Second }
	case "NANOSECOND":
		return func(micros int64, nanos int) int64 { return micros%calendar.Second*1000 + int64(nanos) }
	}
	return nil
}

// dateField returns the reader of a field of a date, or nil.
func dateField(unit string) func(days int64) int {
	civil := func(pick func(year, month, day int) int) func(int64) int {
		return func(days int64) int { return pick(calendar.Civil(days)) }
	}
	isoDay := func(days int64) int { return calendar.Weekday(days-1) + 1 }
	isoWeek := func(days int64) (year, week int) { return calendar.WeekOf(days + int64(4-isoDay(days))) }
	return map[string]func(int64) int{
		"MILLENNIUM": civil(func(year, _, _ int) int { return (year + 999) / 1000 }),
		"CENTURY":    civil(func(year, _, _ int) int { return (year + 99) / 100 }),
		"DECADE":     civil(func(year, _, _ int) int { return year / 10 }),
		"YEAR":       civil(func(year, _, _ int) int { return year }),
		"QUARTER":    civil(func(_, month, _ int) int { return (month + 2) / 3 }),
		"MONTH":      civil(func(_, month, _ int) int { return month }),
		"DAY":        civil(func(_, _, day int) int { return day }),
		"DOY":        calendar.DayOfYear,
		"DOW":        func(days int64) int { return calendar.Weekday(days) + 1 },
		"ISODOW":     isoDay,
		"ISOYEAR":    func(days int64) int { year, _ := isoWeek(days); return year },
		"WEEK":       func(days int64) int { _, week := isoWeek(days); return week },
	}[unit]
}

func buildExtract(s *Site) (Kernel, error) {
	unit, clock := s.Word(0), newWallClock(s.Env)
	ofClock, ofDate := clockField(unit), dateField(unit)
	if ofClock == nil && unit != "EPOCH" && (ofDate == nil || s.Type(1).Kind == types.Time) {
		return nil, fmt.Errorf("a %s has no %s", s.Type(1).Kind, unit)
	}
	return mapRows(func(args []*vector.Vector, i int) (int64, error) {
		switch wall, nanos := clock.read(args[1], i); {
		case ofClock != nil:
			return ofClock(calendar.FloorMod(wall, calendar.Day), nanos), nil
		case ofDate != nil:
			return int64(ofDate(calendar.FloorDiv(wall, calendar.Day))), nil
		default:
			return calendar.FloorDiv(wall, calendar.Second), nil
		}
	}), nil
}

func buildIntervalExtract(s *Site) (Kernel, error) {
	word, ofMonths := s.Word(0), s.Type(1).Kind == types.IntervalYearMonth
	unit, _ := unitNamed(word)
	var field func(length int64, nanos int) int64
	switch {
	case ofMonths && word == "MONTH":
		field = func(months int64, _ int) int64 { return months % 12 }
	case ofMonths && word == "QUARTER":
		field = func(months int64, _ int) int64 { return (months%12-1)/3 + 1 }
	case ofMonths && unit.months > 0:
		field = func(months int64, _ int) int64 { return months / unit.months }
	case ofMonths:
	case word == "DAY":
		field = func(micros int64, _ int) int64 { return micros / calendar.Day }
	case word == "EPOCH":
		field = func(micros int64, _ int) int64 { return micros / calendar.Second }
	default:
		field = clockField(word)
	}
	if field == nil {
		return nil, fmt.Errorf("an %s has no %s", s.Type(1).Kind, word)
	}
	return mapRows(func(args []*vector.Vector, i int) (int64, error) { return field(args[1].Ints[i], 0), nil }), nil
}

// period returns the start of the unit that holds a wall-clock time, and the start of the next.
func (u timeUnit) period(wall int64) (start, next int64) {
	if u.months == 0 {
		const firstSunday = 3 * calendar.Day
		start = wall - calendar.FloorMod(wall-firstSunday, u.micros)
		return start, start + u.micros
	}
	// Centuries and millennia begin with the year 1.
	month := monthNumber(calendar.FloorDiv(wall, calendar.Day))
	month -= calendar.FloorMod(month-int64(12*count(u.months >= 1200)), u.months)
	first := calendar.AddMonths(calendar.Days(0, 1, 1), month)
	return first * calendar.Day, calendar.AddMonths(first, u.months) * calendar.Day
}

func buildTimeRounding(s *Site) (Kernel, error) {
	unit, err := unitNamed(s.Word(1))
	up, clock := s.Name == "CEIL", newWallClock(s.Env)
	// Within a day an instant keeps its offset, so that the two passes of a repeated hour stay apart.
	keepsOffset := s.Result.Kind == types.TimestampLTZ && unit.months == 0 && unit.micros < calendar.Day
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		wall, nanos := clock.read(args[0], i)
		rounded, next := unit.period(wall)
		if up && (rounded < wall || nanos > 0) {
			rounded = next
		}
		if keepsOffset {
			instant, _ := calendar.At(args[0], i)
			calendar.Put(out, instant+rounded-wall, 0)
		} else {
			clock.put(out, rounded, 0)
		}
		return nil
	}), err
}
