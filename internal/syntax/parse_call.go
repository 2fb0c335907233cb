package syntax

import (
	"slices"
	"strings"
)

// functionCall parses the arguments of the named function and the clauses after them.
func (p *parser) functionCall(pos Pos, name string) *Call {
	c := call(pos, strings.ToUpper(name))
	if c.Name == "CEILING" {
		c.Name = "CEIL"
	}
	p.expect("(")
	if c.Args = p.specialArguments(c.Name); c.Args == nil {
		p.arguments(c)
	}
	p.expect(")")
	p.nullTreatment(c)
	if p.accept("WITHIN GROUP") {
		p.expect("( ORDER BY")
		c.WithinGroup = list(p, p.orderItem)
		p.expect(")")
	}
	if p.accept("FILTER (") {
		p.expect("WHERE")
		c.Filter = p.expr()
		p.expect(")")
	}
	if p.accept("OVER") {
		c.Over = p.window()
	}
	return c
}

func (p *parser) arguments(c *Call) {
	if p.at(")") {
		return
	}
	c.Distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
	var names []string
	c.Args = list(p, func() Expr {
		name := ""
		if p.peek(1).key == "=>" {
			name = p.anyIdent().Name
			p.advance()
		}
		names = append(names, name)
		return p.argument()
	})
	if slices.Max(names) != "" {
		c.ArgNames = names
	}
	p.nullTreatment(c)
	c.WithinGroup = p.orderBy()
}

func (p *parser) nullTreatment(c *Call) {
	if treatment := p.acceptAny("IGNORE NULLS", "RESPECT NULLS"); treatment != "" {
		c.IgnoreNulls = treatment == "IGNORE NULLS"
	}
}

func (p *parser) argument() Expr {
	pos := p.pos()
	if p.accept("*") {
		return &Star{Pos: pos}
	}
	if p.accept("TABLE") {
		return p.tableArg(pos, p.tableArgInput())
	}
	e := p.expr()
	if sub, ok := e.(*Subquery); ok && p.at("PARTITION BY") {
		return p.tableArg(pos, &Derived{Pos: pos, Query: sub.Query})
	}
	return e
}

func (p *parser) tableArgInput() TableExpr {
	pos := p.pos()
	switch {
	case p.queryInParentheses(0):
		return &Derived{Pos: pos, Query: parenthesized(p, p.query)}
	case p.at("("):
		return parenthesized(p, p.table)
	}
	return p.table()
}

func (p *parser) tableArg(pos Pos, table TableExpr) *TableArg {
	arg := &TableArg{Pos: pos, Table: table}
	if p.acceptClause("PARTITION BY") {
		if p.at("(") {
			arg.PartitionBy = parenthesizedList(p, p.expr)
		} else {
			arg.PartitionBy = []Expr{p.name()}
		}
	}
	return arg
}

// specialArguments parses the arguments of a function with a syntax of its own. For others it returns nil.
func (p *parser) specialArguments(name string) []Expr {
	switch name {
	case "CAST", "TRY_CAST":
		operand := p.expr()
		p.expect("AS")
		return []Expr{operand, p.typeName()}
	case "EXTRACT":
		unit := p.timeUnit()
		p.expectAny("FROM", ",")
		return []Expr{unit, p.expr()}
	case "FLOOR", "CEIL":
		args := []Expr{p.expr()}
		if p.accept("TO") {
			args = append(args, p.timeUnit())
		}
		return args
	case "TIMESTAMPADD", "TIMESTAMPDIFF":
		unit := p.timeUnit()
		p.expect(",")
		return append([]Expr{unit}, list(p, p.expr)...)
	case "TRIM":
		return p.trimArguments()
	case "POSITION":
		return p.keywordArguments(p.exprAbove(predicatePrecedence), "IN", "FROM")
	case "SUBSTRING":
		return p.keywordArguments(p.expr(), "FROM", "FOR")
	case "OVERLAY":
		return p.keywordArguments(p.expr(), "PLACING", "FROM", "FOR")
	}
	return p.jsonArguments(name)
}

// keywordArguments parses arguments that each follow a keyword or a comma. The last is optional.
func (p *parser) keywordArguments(first Expr, keywords ...string) []Expr {
	args := []Expr{first}
	for i, keyword := range keywords {
		if i == len(keywords)-1 && p.at(")") {
			break
		}
		if !p.accept(",") {
			p.expect(keyword)
		}
		args = append(args, p.expr())
	}
	return args
}

func (p *parser) trimArguments() []Expr {
	side := p.keywordOr("BOTH", "LEADING", "TRAILING")
	space := &Literal{side.Pos, StringLiteral, " "}
	if p.accept("FROM") {
		return []Expr{side, space, p.expr()}
	}
	first := p.expr()
	if p.accept("FROM") {
		return []Expr{side, first, p.expr()}
	}
	return []Expr{side, space, first}
}

var timeUnits = []string{
	"MILLENNIUM", "CENTURY", "DECADE", "YEAR", "ISOYEAR", "QUARTER", "MONTH", "WEEK", "DAY", "DOW", "ISODOW", "DOY",
	"HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND", "EPOCH",
}

// unitNamed returns the time unit that a word spells, or "".
func unitNamed(word string) string {
	switch unit := strings.TrimSuffix(strings.TrimPrefix(word, "SQL_TSI_"), "S"); {
	case unit == "DAYOFWEEK":
		return "DOW"
	case unit == "DAYOFYEAR":
		return "DOY"
	case slices.Contains(timeUnits, unit):
		return unit
	}
	return ""
}

func (p *parser) timeUnit() *Keyword {
	unit := &Keyword{p.pos(), unitNamed(p.peek(0).key)}
	if unit.Word == "" {
		p.tried = append(p.tried, timeUnits...)
		p.unexpected("a time unit such as DAY or SECOND")
	}
	p.advance()
	return unit
}

func (p *parser) window() *Window {
	w := &Window{Pos: p.pos()}
	if !p.accept("(") {
		w.Base = p.ident()
		return w
	}
	if p.atIdent() && !p.at("PARTITION") && !p.at("ROWS") && !p.at("RANGE") && p.peek(1).key != "BY" {
		w.Base = p.ident()
	}
	w.PartitionBy = p.partitionBy()
	w.OrderBy = p.orderBy()
	if p.at("ROWS") || p.at("RANGE") {
		w.Frame = p.frame()
	}
	p.refuse("EXCLUDE")
	p.expect(")")
	return w
}

func (p *parser) partitionBy() []Expr {
	if !p.acceptClause("PARTITION BY") {
		return nil
	}
	return list(p, p.expr)
}

func (p *parser) frame() *Frame {
	f := &Frame{Pos: p.pos(), End: Bound{Kind: CurrentRow}}
	f.Rows = p.advance().key == "ROWS"
	between := p.accept("BETWEEN")
	f.Start = p.bound()
	if between {
		p.expect("AND")
		f.End = p.bound()
	}
	if f.Start.Kind > f.End.Kind || f.Start.Kind == UnboundedFollowing || f.End.Kind == UnboundedPreceding {
		p.fail(f, "this frame ends before it starts")
	}
	return f
}

func (p *parser) bound() Bound {
	if p.acceptClause("CURRENT ROW") {
		return Bound{Kind: CurrentRow}
	}
	before, after := Bound{Kind: UnboundedPreceding}, Bound{Kind: UnboundedFollowing}
	if !p.accept("UNBOUNDED") {
		offset := p.exprAbove(predicatePrecedence)
		before, after = Bound{Preceding, offset}, Bound{Following, offset}
	}
	if p.expectAny("PRECEDING", "FOLLOWING") == "PRECEDING" {
		return before
	}
	return after
}
