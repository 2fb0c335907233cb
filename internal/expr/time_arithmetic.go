package expr

import (
	"errors"
	"fmt"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func timeFunctions() (all []*Function) {
	for _, group := range []func() []*Function{timeArithmeticFunctions, timeFieldFunctions, timeTextFunctions, epochFunctions, clockFunctions} {
		all = append(all, group()...)
	}
	return all
}

const anyTime = "DATE|TIME|TIMESTAMP"

func timeArithmeticFunctions() []*Function {
	swapped := func(s *Site) (Expr, error) { return Resolve(s.Env, s.Name, s.Args[1], s.Args[0]) }
	counts := func(s *Site) (Kernel, error) { return integerArithmetic(s.Name[0], s.Result), nil }
	shift := Overload{Params: "t " + anyTime + ", by INTERVAL", Returns: shiftType, Build: buildShift}
	intervals := Overload{Params: "a INTERVAL, b INTERVAL", Returns: unified, Build: counts, CanFail: true}
	return []*Function{
		{
			Name: "+", Syntax: "t + interval", Example: "DATE '2023-01-31' + INTERVAL '1' MONTH", Gives: "2023-02-28",
			Doc:       "A later time, or the sum of intervals. A day is always 24 hours, and a DATE moves by whole days.",
			Overloads: []Overload{shift, intervals, {Params: "by INTERVAL, t " + anyTime, Expand: swapped}},
		},
		{
			Name: "-", Syntax: "t - interval", Doc: "An earlier time, or the difference of intervals.",
			Example: "TIME '00:30:00' - INTERVAL '1' HOUR", Gives: "23:30:00", Overloads: []Overload{shift, intervals},
		},
		{
			Name: "*", Syntax: "interval * n", Doc: "A multiple of an interval.", Example: "INTERVAL '90' MINUTE * 3", Gives: "+0 04:30:00.000",
			Overloads: []Overload{
				{Params: "a INTERVAL, n INTEGER", Returns: returnsArg(0), Build: counts, CanFail: true},
				{Params: "n INTEGER, a INTERVAL", Expand: swapped},
			},
		},
		{
			Name: "TIMESTAMPADD", Doc: "Adds n units, from MILLISECOND to YEAR.",
			Example: "TIMESTAMPADD(WEEK, 1, DATE '2003-01-02')", Gives: "2003-01-09",
			Overloads: []Overload{{Params: "unit KEYWORD, n INTEGER, t " + anyTime, Expand: expandTimestampAdd}},
		},
		{
			Name: "TIMESTAMPDIFF", Doc: "The whole units from one time to another, as an INT.",
			Example: "TIMESTAMPDIFF(DAY, DATE '2003-01-02', TIMESTAMP '2003-01-04 10:00:00')", Gives: "2",
			Overloads: []Overload{{
				Params: "unit KEYWORD, from DATE|TIMESTAMP, to DATE|TIMESTAMP", Returns: returns(intType), Build: buildTimestampDiff, CanFail: true,
			}},
		},
		{
			Name: "TIME DIFFERENCE", Syntax: "(t1 - t2) unit [TO unit]",
			Doc:     "The interval from t2 to t1: whole months for YEAR or MONTH, and milliseconds for DAY to SECOND.",
			Example: "(TIMESTAMP '2003-01-04 10:00:00' - DATE '2003-01-02') DAY TO SECOND", Gives: "+2 10:00:00.000",
			Overloads: []Overload{{
				Params: "unit KEYWORD, from DATE|TIMESTAMP, to DATE|TIMESTAMP", Returns: differenceType, Build: buildTimestampDiff, CanFail: true,
			}},
		},
		{
			Name: "OVERLAPS", Syntax: "(start1, end1) OVERLAPS (start2, end2)", Doc: "Whether two periods meet or overlap. An end may be an interval.",
			Example: "(TIME '02:55:00', INTERVAL '1' HOUR) OVERLAPS (TIME '03:30:00', INTERVAL '2' HOUR)", Gives: "TRUE",
			Overloads: []Overload{{
				Params: fmt.Sprintf("start1 %s, end1 %[1]s|INTERVAL, start2 %[1]s, end2 %[1]s|INTERVAL", anyTime), Expand: expandOverlaps,
			}},
		},
	}
}

// timeUnit is a length in months or in microseconds.
type timeUnit struct{ months, micros int64 }

func unitNamed(word string) (timeUnit, error) {
	unit, ok := map[string]timeUnit{
		"MILLENNIUM": {months: 12000}, "CENTURY": {months: 1200}, "DECADE": {months: 120}, "YEAR": {months: 12},
		"QUARTER": {months: 3}, "MONTH": {months: 1}, "WEEK": {micros: 7 * calendar.Day}, "DAY": {micros: calendar.Day},
		"HOUR": {micros: calendar.Hour}, "MINUTE": {micros: calendar.Minute}, "SECOND": {micros: calendar.Second},
		"MILLISECOND": {micros: calendar.Millisecond},
	}[word]
	if !ok {
		return unit, fmt.Errorf("the unit %s is not supported here; use one from MILLISECOND to MILLENNIUM", word)
	}
	return unit, nil
}

func shiftType(s *Site) (types.Type, error) {
	// No literal is long enough to move a real time out of a range of 290,000 years.
	s.CanFail = s.Constant(1) == nil
	return s.Type(0), nil
}

func buildShift(s *Site) (Kernel, error) {
	sign, months := int64(1-2*count(s.Name == "-")), s.Type(1).Kind == types.IntervalYearMonth
	if !months && s.Result.Kind.IsTimestamp() && vector.LayoutOf(s.Result) == vector.Ints {
		return integerArithmetic(s.Name[0], s.Result), nil
	}
	// As in Flink, a TIMESTAMP_LTZ moves on the calendar of UTC.
	clock, overflow := newWallClock(Env{}), overflowError(s.Result)
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		wall, nanos := clock.read(args[0], i)
		days, timeOfDay := calendar.Split(wall)
		switch by := sign * args[1].Ints[i]; {
		case months && (by < -calendar.MaxDays || by > calendar.MaxDays):
			return overflow
		case months:
			days = calendar.AddMonths(days, by)
		case out.Type.Kind == types.Date:
			days += by / calendar.Day
		default:
			days, timeOfDay = days+by/calendar.Day, timeOfDay+by%calendar.Day
		}
		if days < -calendar.MaxDays || days > calendar.MaxDays {
			return overflow
		}
		clock.put(out, days*calendar.Day+timeOfDay, nanos)
		return nil
	}), nil
}

func expandTimestampAdd(s *Site) (Expr, error) {
	unit, err := unitNamed(s.Word(0))
	b, t, step := builder{env: s.Env, err: err}, s.Args[2], Int(types.Of(types.IntervalDayTime), unit.micros)
	switch {
	case unit.months > 0:
		step = Int(types.Of(types.IntervalYearMonth), unit.months)
	case t.Type().Kind == types.Date && unit.micros < calendar.Day:
		t = b.cast(t, types.Of(types.Timestamp))
	case t.Type().Kind.IsTimestamp() && unit.micros < calendar.Second:
		t = b.cast(t, types.Sized(t.Type().Kind, max(t.Type().Precision, 3)))
	}
	return b.result(b.call("+", t, b.call("*", step, s.Args[1])))
}

func differenceType(s *Site) (types.Type, error) {
	unit, err := unitNamed(s.Word(0))
	if unit.months > 0 {
		return types.Of(types.IntervalYearMonth), err
	}
	return types.Of(types.IntervalDayTime), err
}

// buildTimestampDiff gives an interval or a count of units, as the result's type says.
func buildTimestampDiff(s *Site) (Kernel, error) {
	if (s.Type(1).Kind == types.TimestampLTZ) != (s.Type(2).Kind == types.TimestampLTZ) {
		return nil, errors.New("both times or neither must be TIMESTAMP_LTZ; CAST one of them")
	}
	unit, err := unitNamed(s.Word(0))
	result := s.Result.Kind
	clock, overflow := newWallClock(Env{}), errors.New("overflow: the value does not fit in INT; use a larger unit")
	return mapRows(func(args []*vector.Vector, i int) (int64, error) {
		from, _ := clock.read(args[1], i)
		to, _ := clock.read(args[2], i)
		// Flink counts in milliseconds.
		from, to = calendar.FloorDiv(from, 1000), calendar.FloorDiv(to, 1000)
		switch {
		case result == types.IntervalYearMonth:
			return monthsBetween(from*1000, to*1000), nil
		case result == types.IntervalDayTime:
			return (to - from) * 1000, nil
		case unit.months > 0:
			return monthsBetween(from*1000, to*1000) / unit.months, nil
		}
		n := (to - from) / (unit.micros / 1000)
		if n != int64(int32(n)) {
			return 0, overflow
		}
		return n, nil
	}), err
}

// monthsBetween is the most months that can be added to the earlier time without passing the later.
func monthsBetween(from, to int64) int64 {
	if from > to {
		return -monthsBetween(to, from)
	}
	days, timeOfDay := calendar.Split(from)
	months := monthNumber(calendar.FloorDiv(to, calendar.Day)) - monthNumber(days)
	return months - int64(count(calendar.AddMonths(days, months)*calendar.Day+timeOfDay > to))
}

// monthNumber counts months from January of the year 0.
func monthNumber(days int64) int64 {
	year, month, _ := calendar.Civil(days)
	return int64(year)*12 + int64(month-1)
}

func expandOverlaps(s *Site) (Expr, error) {
	b := builder{env: s.Env}
	period := func(start, end Expr) (first, last Expr) {
		if end.Type().Kind.IsInterval() {
			end = b.call("+", start, end)
		}
		ordered := b.call("<=", start, end)
		return b.call("CASE", ordered, start, end), b.call("CASE", ordered, end, start)
	}
	first1, last1 := period(s.Args[0], s.Args[1])
	first2, last2 := period(s.Args[2], s.Args[3])
	return b.result(b.call("AND", b.call(">=", last1, first2), b.call(">=", last2, first1)))
}
