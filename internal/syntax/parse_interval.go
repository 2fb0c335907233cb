package syntax

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/runnel-sql/runnel/types"
)

// intervalUnit is a field of an interval literal.
type intervalUnit struct {
	name string
	kind types.Kind
	size int64 // in months or milliseconds
	// separator precedes the field in a literal such as '1 02:03:04'. It is "" if the field can only lead.
	separator string
}

var intervalUnits = []intervalUnit{
	{"QUARTER", types.IntervalYearMonth, 3, ""},
	{"YEAR", types.IntervalYearMonth, 12, ""},
	{"MONTH", types.IntervalYearMonth, 1, "-"},
	{"WEEK", types.IntervalDayTime, 7 * 86_400_000, ""},
	{"DAY", types.IntervalDayTime, 86_400_000, ""},
	{"HOUR", types.IntervalDayTime, 3_600_000, " "},
	{"MINUTE", types.IntervalDayTime, 60_000, ":"},
	{"SECOND", types.IntervalDayTime, 1000, ":"},
	{"MILLISECOND", types.IntervalDayTime, 1, ""},
}

// interval parses an interval literal, or INTERVAL n unit. It returns nil if INTERVAL is a column's name.
func (p *parser) interval() Expr {
	pos, amount := p.pos(), p.peek(1)
	signed := (amount.key == "-" || amount.key == "+") && (p.peek(2).kind == stringToken || unitNamed(p.peek(3).key) != "")
	computed := amount.key == "(" || amount.kind != symbolToken && unitNamed(p.peek(2).key) != ""
	if !signed && amount.kind != stringToken && amount.kind != numberToken && !computed {
		return nil
	}
	p.advance()
	negative := p.acceptAny("-", "+") == "-"
	var factor Expr
	text := "1"
	if kind := p.peek(0).kind; kind == stringToken || kind == numberToken {
		text = p.advance().text
	} else if p.at("(") {
		factor = parenthesized(p, p.expr)
	} else {
		factor = p.name()
	}
	fields := p.intervalQualifier()
	from, to := fields[0], fields[len(fields)-1]
	value, ok := intervalValue(text, fields)
	if !ok {
		p.fail(pos, "%.40q is not a valid interval; write it like '%s'", text, intervalExample(fields))
	}
	if negative {
		value = -value
	}
	literal := &Interval{Pos: pos, Kind: from.kind, Value: value, From: from.name, To: to.name}
	if factor != nil {
		return call(pos, "*", factor, literal)
	}
	return literal
}

// timeDifference parses the units after (t1 - t2). It returns any other expression as it is.
func (p *parser) timeDifference(e Expr) Expr {
	c, isCall := e.(*Call)
	if !isCall || c.Name != "-" || !slices.Contains([]string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}, p.peek(0).key) {
		return e
	}
	pos := p.pos()
	unit := &Keyword{pos, p.intervalQualifier()[0].name}
	return call(c.Pos, "TIME DIFFERENCE", unit, c.Args[1], c.Args[0])
}

// intervalQualifier parses unit [TO unit] and returns the fields from one to the other.
func (p *parser) intervalQualifier() []intervalUnit {
	pos := p.pos()
	from := p.intervalField()
	if !p.accept("TO") {
		return intervalUnits[from : from+1]
	}
	to := p.intervalField()
	if to <= from || slices.ContainsFunc(intervalUnits[from+1:to+1], func(u intervalUnit) bool { return u.separator == "" }) {
		p.fail(pos, "an interval cannot run from %s to %s", intervalUnits[from].name, intervalUnits[to].name)
		to = from
	}
	return intervalUnits[from : to+1]
}

// intervalField parses a unit and its precisions, which do not change the value.
func (p *parser) intervalField() int {
	unit := p.timeUnit()
	index := slices.IndexFunc(intervalUnits, func(u intervalUnit) bool { return u.name == unit.Word })
	if index < 0 {
		p.fail(unit, "an interval cannot be measured in %s", unit.Word)
	}
	if p.at("(") {
		parenthesizedList(p, func() int { return p.integer("an interval's precision", 0, 10) })
	}
	return max(index, 0)
}

func intervalValue(text string, fields []intervalUnit) (total int64, ok bool) {
	text, negative := strings.CutPrefix(strings.TrimSpace(text), "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	for i, field := range fields {
		if i > 0 {
			if text, ok = strings.CutPrefix(text, field.separator); !ok {
				return 0, false
			}
		}
		rest := strings.TrimLeftFunc(text, isDigit)
		n, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 64)
		limit := int64(math.MaxInt64 / 2)
		if i > 0 {
			limit = fields[i-1].size
		} else if field.kind == types.IntervalYearMonth {
			limit = math.MaxInt32
		}
		if err != nil || n >= limit/field.size {
			return 0, false
		}
		total, text = total+n*field.size, rest
	}
	if fraction, found := strings.CutPrefix(text, "."); found && fields[len(fields)-1].name == "SECOND" {
		millis, _ := strconv.ParseInt((fraction + "000")[:3], 10, 64) // what is not a digit stays in text
		total, text = total+millis, strings.TrimLeftFunc(fraction, isDigit)
	}
	if negative {
		total = -total
	}
	return total, text == ""
}

func intervalExample(fields []intervalUnit) string {
	example := "5"
	for _, field := range fields[1:] {
		example += field.separator + "10"
	}
	return example
}
