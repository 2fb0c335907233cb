package calendar

import (
	"strconv"

	"github.com/runnel-sql/runnel/internal/decimal"
)

// AppendPadded writes a number that is not negative, with zeros before it up to width digits.
func AppendPadded(dst []byte, n int64, width int) []byte {
	if width == 2 && n < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	for ; width > 1 && (width > 19 || n < decimal.Pow10(width-1)); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

// AppendDate writes yyyy-MM-dd.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := Civil(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	dst = AppendPadded(AppendPadded(dst, int64(year/100), 2), int64(year%100), 2)
	return append(dst, '-', byte('0'+month/10), byte('0'+month%10), '-', byte('0'+day/10), byte('0'+day%10))
}

// Shortest, as a number of fraction digits, asks for as many as are not trailing zeros.
const Shortest = -1

// AppendTime writes HH:mm:ss and then digits digits of the fraction, from 0 to 9 or Shortest.
func AppendTime(dst []byte, timeOfDay int64, nanos, digits int) []byte {
	seconds := uint32(timeOfDay / Second)
	h, m, s := byte(seconds/3600), byte(seconds/60%60), byte(seconds%60)
	dst = append(dst, '0'+h/10, '0'+h%10, ':', '0'+m/10, '0'+m%10, ':', '0'+s/10, '0'+s%10)
	fraction := uint32(timeOfDay%Second)*1000 + uint32(nanos)
	if digits == 0 || digits == Shortest && fraction == 0 {
		return dst
	}
	dst = append(dst, '.')
	for ; digits > 0 || digits < 0 && fraction > 0; digits-- {
		dst = append(dst, byte('0'+fraction/1e8))
		fraction = fraction % 1e8 * 10
	}
	return dst
}

// AppendTimestamp writes a date, the separator, and a time as AppendTime does.
func AppendTimestamp(dst []byte, micros int64, nanos int, separator byte, digits int) []byte {
	days, timeOfDay := Split(micros)
	return AppendTime(append(AppendDate(dst, days), separator), timeOfDay, nanos, digits)
}
