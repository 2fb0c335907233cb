// Package calendar converts between the counts that columns hold and the proleptic Gregorian
// calendar, its text, and time zones. Times are microseconds and dates are days, both since 1970.
package calendar

// Lengths of time in microseconds.
const (
	Millisecond int64 = 1000
	Second            = 1000 * Millisecond
	Minute            = 60 * Second
	Hour              = 60 * Minute
	Day               = 24 * Hour
)

// The calendar repeats every 400 years. Counting years from March puts the leap day last.
const (
	daysPerEra      = 146097
	daysBeforeEpoch = 719468 // from 1 March of the year 0
)

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 { return a/b + a%b>>63 }

// FloorMod is the remainder of FloorDiv, which is never negative.
func FloorMod(a, b int64) int64 {
	r := a % b
	return r + r>>63&b
}

// Days returns the date of a year, month and day. A day past the month's end runs into the next.
func Days(year, month, day int) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	era, y := FloorDiv(int64(year), 400), FloorMod(int64(year), 400)
	return era*daysPerEra + y*365 + y/4 - y/100 + int64((153*(month-3)+2)/5+day-1) - daysBeforeEpoch
}

// Civil is the inverse of Days.
func Civil(days int64) (year, month, day int) {
	era, d := FloorDiv(days+daysBeforeEpoch, daysPerEra), uint32(FloorMod(days+daysBeforeEpoch, daysPerEra))
	y := (d - d/1460 + d/36524 - d/146096) / 365
	d -= y*365 + y/4 - y/100
	m := (5*d + 2) / 153
	year, month, day = int(era)*400+int(y), int(m)+3, int(d-(153*m+2)/5)+1
	if month > 12 {
		return year + 1, month - 12, day
	}
	return year, month, day
}

// DaysInMonth returns the length of a month, which is from 1 to 12.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// ValidDate reports whether the month and day exist in the year.
func ValidDate(year, month, day int) bool {
	return 1 <= month && month <= 12 && 1 <= day && day <= DaysInMonth(year, month)
}

// Weekday returns 0 for a Sunday, up to 6 for a Saturday.
func Weekday(days int64) int { return int(FloorMod(days+4, 7)) }

// AddMonths moves a date by months, to the month's last day if it is too short.
func AddMonths(days, months int64) int64 {
	year, month, day := Civil(days)
	months += int64(year)*12 + int64(month-1)
	year, month = int(FloorDiv(months, 12)), int(FloorMod(months, 12))+1
	return Days(year, month, min(day, DaysInMonth(year, month)))
}

// Split divides a timestamp into its date and its time of day.
func Split(micros int64) (days, timeOfDay int64) { return FloorDiv(micros, Day), FloorMod(micros, Day) }

// MaxDays bounds the dates, before and after 1970, whose microseconds fit in 64 bits with room for an offset.
const MaxDays = 106_000_000

// DayOfYear returns 1 for the first of January.
func DayOfYear(days int64) int {
	year, _, _ := Civil(days)
	return int(days-Days(year, 1, 1)) + 1
}

// WeekOf numbers a week by the day that decides its year, such as the Thursday of an ISO week.
func WeekOf(decidingDay int64) (year, week int) {
	year, _, _ = Civil(decidingDay)
	return year, (DayOfYear(decidingDay) + 6) / 7
}
