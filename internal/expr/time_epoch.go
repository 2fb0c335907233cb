package expr

import (
	"errors"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/datepattern"
	"github.com/runnel-sql/runnel/internal/decimal"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var instantType = types.Type{Kind: types.TimestampLTZ, Precision: 3}

// The milliseconds since 1970 at which the year 0 begins and the year 9999 ends.
const (
	firstMilli = -62167219200000
	lastMilli  = 253402300799999
)

var errEpochPrecision = errors.New("the precision must be 0 for seconds or 3 for milliseconds")

func epochFunctions() []*Function {
	return []*Function{
		{
			Name: "TO_TIMESTAMP_LTZ", Example: "TO_TIMESTAMP_LTZ(1709214330123, 3)", Gives: "2024-02-29 13:45:30.123",
			Doc: "The instant of seconds (precision 0) or milliseconds (3, the default) since 1970, or NULL outside the years 0 to 9999. " +
				"Or reads text as TO_TIMESTAMP does, in a zone that is UTC unless given.",
			Overloads: []Overload{
				{Params: "epoch NUMERIC [, precision INTEGER]", Returns: epochType, Nulls: MayBeNull, Build: buildFromEpoch},
				{Params: "text STRING [, pattern STRING, zone STRING]", Returns: withPattern(returns(instantType)), Nulls: MayBeNull, Build: buildToInstant},
			},
		},
		{
			Name: "FROM_UNIXTIME", Doc: "Writes seconds since 1970 in the session's zone, by a SimpleDateFormat pattern or as " + standardPattern + ".",
			Example: "FROM_UNIXTIME(44)", Gives: "1970-01-01 00:00:44",
			Overloads: []Overload{{
				Params: "seconds INTEGER [, pattern STRING]", Returns: withPattern(returns(stringType)), Nulls: MayBeNull, Build: buildFromUnixTime,
			}},
		},
		{
			Name: "UNIX_TIMESTAMP", Doc: "The inverse of FROM_UNIXTIME, or NULL if the text does not parse. With no text, the present.",
			Example: "UNIX_TIMESTAMP('1970-01-01 08:00 +0800', 'yyyy-MM-dd HH:mm X')", Gives: "0",
			Overloads: []Overload{
				{
					Params: "text STRING [, pattern STRING]", Returns: withPattern(returns(bigintType)), Nulls: MayBeNull,
					Build: func(s *Site) (Kernel, error) {
						return parseInstants(s, s.Env.Zone, func(instant int64) int64 { return instant / calendar.Second })
					},
				},
				readsClock(bigintType, func() int64 { return time.Now().Unix() }),
			},
		},
	}
}

func epochType(s *Site) (types.Type, error) {
	if len(s.Args) == 1 {
		s.Args = append(s.Args, Int(intType, 3))
	}
	precision := s.Constant(1)
	if s.CanFail = precision == nil; precision != nil && precision.Ints[0] != 0 && precision.Ints[0] != 3 {
		return instantType, errEpochPrecision
	}
	return instantType, nil
}

func buildFromEpoch(s *Site) (Kernel, error) {
	if precision := s.Constant(1); precision != nil && s.Type(0).Kind.IsInteger() {
		return fromEpochIntegers(decimal.Pow10(3 - int(precision.Ints[0]))), nil
	}
	return mapRows(func(args []*vector.Vector, i int) (int64, error) {
		precision := args[1].Ints[i]
		if precision != 0 && precision != 3 {
			return 0, errEpochPrecision
		}
		// Every count within the range is exact as a float. Of a DECIMAL, Flink drops the fraction.
		var epoch float64
		if args[0].Layout == vector.Floats {
			epoch = args[0].Floats[i]
		} else {
			whole, _ := decimal.Round(decimal.At(args[0], i), args[0].Type.Scale, 0, decimal.Down)
			epoch = decimal.ToFloat(whole, 0)
		}
		if millis := epoch * float64(decimal.Pow10(3-int(precision))); firstMilli <= millis && millis <= lastMilli {
			return int64(millis) * calendar.Millisecond, nil
		}
		return 0, errNull
	}), nil
}

func fromEpochIntegers(millisPerUnit int64) Kernel {
	least, greatest := firstMilli/millisPerUnit, lastMilli/millisPerUnit
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		results := resultsOf[int64](out, n)[:n]
		for i, epoch := range args[0].Ints[:n] {
			if results[i] = epoch * millisPerUnit * calendar.Millisecond; epoch < least || epoch > greatest {
				out.SetNull(i)
			}
		}
		return nil
	}
}

func buildToInstant(s *Site) (Kernel, error) {
	read, err := timestampReader(s)
	zones := lastUsed(func(name string) (*calendar.Zone, error) {
		if location, err := calendar.LoadZone(name); err == nil {
			return calendar.NewZone(location), nil
		}
		return nil, errNull
	})
	return mapRows(func(args []*vector.Vector, i int) (int64, error) {
		wall, err := read(args, i)
		if err != nil || len(args) < 3 {
			return wall, err
		}
		zone, err := zones(args[2].Bytes(i))
		if err != nil {
			return 0, err
		}
		return zone.ToUTC(wall), nil
	}), err
}

func buildFromUnixTime(s *Site) (Kernel, error) {
	const limit = calendar.MaxDays * (calendar.Day / calendar.Second)
	pattern, err := patternArg(s, datepattern.Legacy)
	zone := calendar.NewZone(s.Env.Zone)
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		p, err := pattern(args, i)
		if err != nil {
			return nil, err
		}
		if seconds := args[0].Ints[i]; -limit < seconds && seconds < limit {
			return p.Append(dst, seconds*calendar.Second, 0, zone), nil
		}
		return nil, errNull
	}), err
}
