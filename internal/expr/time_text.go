package expr

import (
	"errors"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/datepattern"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const standardPattern = "yyyy-MM-dd HH:mm:ss"

func timeTextFunctions() []*Function {
	timestamp := returns(types.Sized(types.Timestamp, 3))
	return []*Function{
		{
			Name: "DATE_FORMAT", Example: "DATE_FORMAT(TIMESTAMP '2024-02-29 13:45:30', 'EEE d MMM, h:mm a')", Gives: "Thu 29 Feb, 1:45 PM",
			Doc: "Writes a timestamp by a pattern of Java's DateTimeFormatter, or text in the form " + standardPattern + " by one of SimpleDateFormat.",
			Overloads: []Overload{
				{Params: "t TIMESTAMP, pattern STRING", Returns: withPattern(returns(stringType)), Nulls: MayBeNull, Build: buildDateFormat},
				{Params: "text STRING, pattern STRING", Returns: withPattern(returns(stringType)), Nulls: MayBeNull, Build: buildReformat},
			},
		},
		{
			Name: "TO_DATE", Doc: "Reads a date as CAST does, or by a SimpleDateFormat pattern. NULL if it does not parse.",
			Example: "TO_DATE('31/12/2023', 'dd/MM/yyyy')", Gives: "2023-12-31",
			Overloads: []Overload{
				{Params: "text STRING", Expand: func(s *Site) (Expr, error) { return TryCast(s.Env, s.Args[0], dateType) }},
				{Params: "text STRING, pattern STRING", Returns: withPattern(returns(dateType)), Nulls: MayBeNull, Build: buildToDate},
			},
		},
		{
			Name: "TO_TIMESTAMP", Doc: "Reads a TIMESTAMP(3) as CAST does, or by a DateTimeFormatter pattern. NULL if it does not parse.",
			Example: "TO_TIMESTAMP('2 Jan 2024 17h05', 'd MMM yyyy HH''h''mm')", Gives: "2024-01-02 17:05:00.000",
			Overloads: []Overload{{Params: "text STRING [, pattern STRING]", Returns: withPattern(timestamp), Nulls: MayBeNull, Build: buildToTimestamp}},
		},
		{
			Name: "CONVERT_TZ", Example: "CONVERT_TZ('1970-01-01 00:00:00', 'UTC', 'America/Los_Angeles')", Gives: "1969-12-31 16:00:00",
			Doc:       "Moves text in the form " + standardPattern + " from one zone to another. As in Flink, an unknown zone is UTC.",
			Overloads: []Overload{{Params: "text STRING, from STRING, to STRING", Returns: returns(stringType), Nulls: MayBeNull, Build: buildConvertZone}},
		},
	}
}

// withPattern marks a call as able to fail unless its second argument, a pattern, can be checked at once.
func withPattern(rule TypeRule) TypeRule {
	return func(s *Site) (types.Type, error) {
		s.CanFail = len(s.Args) > 1 && s.Constant(1) == nil
		return rule(s)
	}
}

// lastUsed keeps what was made of the latest texts, since patterns and zones seldom vary by row.
func lastUsed[T any](build func(text string) (T, error)) func(text []byte) (T, error) {
	const kept = 64
	made := map[string]T{}
	return func(text []byte) (value T, err error) {
		value, found := made[string(text)]
		if found {
			return value, nil
		}
		if len(made) == kept {
			clear(made)
		}
		if value, err = build(string(text)); err == nil {
			made[string(text)] = value
		}
		return value, err
	}
}

// patternSource gives the pattern of a row.
type patternSource func(args []*vector.Vector, i int) (*datepattern.Pattern, error)

// patternArg reads the second argument as a pattern, which is the standard one if it is absent.
func patternArg(s *Site, dialect datepattern.Dialect) (patternSource, error) {
	compile := func(text string) (*datepattern.Pattern, error) {
		p, err := datepattern.Compile(text, dialect)
		if err == nil && s.Name == "DATE_FORMAT" && dialect == datepattern.Modern && p.HasZone() {
			err = errors.New("the pattern of a timestamp cannot show a zone; FROM_UNIXTIME can")
		}
		return p, err
	}
	text := standardPattern
	if constant := s.Constant(1); constant != nil {
		text = string(constant.Bytes(0))
	} else if len(s.Args) > 1 {
		cached := lastUsed(compile)
		return func(args []*vector.Vector, i int) (*datepattern.Pattern, error) { return cached(args[1].Bytes(i)) }, nil
	}
	p, err := compile(text)
	return func([]*vector.Vector, int) (*datepattern.Pattern, error) { return p, nil }, err
}

func buildDateFormat(s *Site) (Kernel, error) {
	pattern, err := patternArg(s, datepattern.Modern)
	if err != nil {
		return nil, err
	}
	clock := newWallClock(s.Env)
	if s.Constant(1) != nil && vector.LayoutOf(s.Type(0)) == vector.Ints {
		if p, _ := pattern(nil, 0); p.Resolution() > 0 {
			return formatByPeriod(p, clock), nil
		}
	}
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		p, err := pattern(args, i)
		if err != nil {
			return nil, err
		}
		wall, nanos := clock.read(args[0], i)
		return p.Append(dst, wall, nanos, nil), nil
	}), nil
}

// formatByPeriod lets a row share the text of the row before it if both are in one period of
// the pattern's finest field, as they mostly are in a stream.
func formatByPeriod(p *datepattern.Pattern, clock wallClock) Kernel {
	resolution := p.Resolution()
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		out.Resize(n)
		spans, instants := out.Spans[:n], args[0].Type.Kind == types.TimestampLTZ
		var start, end int64
		var text vector.Span
		for i, wall := range args[0].Ints[:n] {
			if instants {
				wall = clock.zone.ToWall(wall)
			}
			if wall < start || wall >= end {
				start = wall - calendar.FloorMod(wall, resolution)
				end, text.Start = start+resolution, uint32(len(out.Data))
				if out.Data = p.Append(out.Data, wall, 0, nil); len(out.Data) > maxColumnBytes {
					return failAt(i, errColumnTooLarge)
				}
				text.End = uint32(len(out.Data))
			}
			spans[i] = text
		}
		return nil
	}
}

func buildReformat(s *Site) (Kernel, error) {
	pattern, err := patternArg(s, datepattern.Legacy)
	standard, _ := datepattern.Compile(standardPattern, datepattern.Legacy)
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		p, err := pattern(args, i)
		if err != nil {
			return nil, err
		}
		parsed, ok := standard.Parse(args[0].Bytes(i))
		if !ok {
			return nil, errNull
		}
		return p.Append(dst, parsed.Wall, 0, nil), nil
	}), err
}

// parseInstants builds a kernel that reads instants by a SimpleDateFormat pattern, and counts units of them.
func parseInstants(s *Site, location *time.Location, units func(instant int64) int64) (Kernel, error) {
	pattern, err := patternArg(s, datepattern.Legacy)
	zone := calendar.NewZone(location)
	return mapRows(func(args []*vector.Vector, i int) (int64, error) {
		p, err := pattern(args, i)
		if err != nil {
			return 0, err
		}
		switch parsed, ok := p.Parse(args[0].Bytes(i)); {
		case !ok:
			return 0, errNull
		case parsed.HasOffset:
			return units(parsed.Wall - parsed.Offset), nil
		default:
			return units(zone.ToLastUTC(parsed.Wall)), nil
		}
	}), err
}

func buildToDate(s *Site) (Kernel, error) {
	return parseInstants(s, time.UTC, func(instant int64) int64 { return calendar.FloorDiv(instant, calendar.Day) })
}

// timestampReader reads a row's text by its pattern, to the millisecond. As in Flink, text that
// does not match is tried in the standard form, and an offset in the text is ignored.
func timestampReader(s *Site) (func(args []*vector.Vector, i int) (int64, error), error) {
	pattern, err := patternArg(s, datepattern.Modern)
	return func(args []*vector.Vector, i int) (int64, error) {
		text := args[0].Bytes(i)
		if len(args) > 1 {
			p, err := pattern(args, i)
			if err != nil {
				return 0, err
			}
			if parsed, ok := p.Parse(text); ok {
				return calendar.Truncate(parsed.Wall, 3), nil
			}
			text = trimBlanks(text)
		}
		if wall, _, ok := parseTimestamp(text); ok {
			return calendar.Truncate(wall, 3), nil
		}
		return 0, errNull
	}, err
}

func buildToTimestamp(s *Site) (Kernel, error) {
	read, err := timestampReader(s)
	return mapRows(read), err
}

func buildConvertZone(*Site) (Kernel, error) {
	standard, err := datepattern.Compile(standardPattern, datepattern.Legacy)
	zones := lastUsed(func(name string) (*calendar.Zone, error) {
		location, _ := calendar.LoadZone(longZoneName(name))
		return calendar.NewZone(location), nil
	})
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		parsed, ok := standard.Parse(args[0].Bytes(i))
		if !ok {
			return nil, errNull
		}
		from, _ := zones(args[1].Bytes(i))
		to, _ := zones(args[2].Bytes(i))
		return standard.Append(dst, from.ToLastUTC(parsed.Wall), 0, to), nil
	}), err
}

// longZoneName expands the abbreviations that java.util.TimeZone knows and the zone database does not.
func longZoneName(name string) string {
	if long, found := map[string]string{
		"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
		"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
		"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
		"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // a zone
		"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
		"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
		"SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
	}[name]; found {
		return long
	}
	return name
}
