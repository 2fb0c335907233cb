package syntax

import "strings"

func (p *parser) from() TableExpr {
	defer p.leave(p.enter())
	left := p.tableReference()
	for {
		join := &Join{Pos: p.pos(), Left: left}
		if !p.joinOperator(join) {
			return left
		}
		join.Right = p.tableReference()
		p.joinCondition(join)
		left = join
		p.grow()
	}
}

func (p *parser) joinOperator(join *Join) bool {
	if p.accept(",") || p.acceptClause("CROSS JOIN") {
		join.Kind = CrossJoin
		return true
	}
	join.Natural = p.accept("NATURAL")
	switch p.acceptAny("INNER", "LEFT", "RIGHT", "FULL") {
	case "LEFT":
		join.Kind = LeftJoin
	case "RIGHT":
		join.Kind = RightJoin
	case "FULL":
		join.Kind = FullJoin
	case "":
		if !join.Natural && !p.at("JOIN") {
			return false
		}
	}
	if join.Kind != InnerJoin {
		p.accept("OUTER")
	}
	p.expect("JOIN")
	return true
}

func (p *parser) joinCondition(join *Join) {
	if join.Kind == CrossJoin || join.Natural {
		return
	}
	if p.expectAny("ON", "USING") == "ON" {
		join.On = p.expr()
	} else {
		join.Using = p.idents()
	}
}

func (p *parser) tableReference() TableExpr {
	t := p.aliased(p.tablePrimary())
	if p.at("MATCH_RECOGNIZE") {
		t = p.aliased(p.matchRecognize(t))
	}
	return t
}

func (p *parser) aliased(t TableExpr) TableExpr {
	p.refuse("TABLESAMPLE", "PIVOT (", "UNPIVOT (")
	alias := p.alias()
	if alias.Name == "" {
		return t
	}
	a := &Aliased{Pos: alias.Pos, Table: t, Alias: alias}
	if p.at("(") && !p.queryInParentheses(0) {
		a.Columns = p.idents()
	}
	return a
}

func (p *parser) tablePrimary() TableExpr {
	pos := p.pos()
	lateral := p.accept("LATERAL")
	switch {
	case p.queryInParentheses(0):
		return &Derived{pos, lateral, parenthesized(p, p.query)}
	case p.at("("):
		return parenthesized(p, p.from)
	case p.at("UNNEST ("):
		p.advance()
		u := &Unnest{Pos: pos, Args: parenthesizedList(p, p.expr)}
		u.Ordinality = p.acceptClause("WITH ORDINALITY")
		return u
	case p.accept("TABLE"):
		return &TableFunction{pos, lateral, parenthesized(p, p.tableFunctionCall)}
	case p.peek(1).key == "(":
		return &TableFunction{pos, lateral, p.tableFunctionCall()}
	}
	t := p.table()
	if p.acceptClause("FOR SYSTEM_TIME AS OF") {
		t.AsOf = p.expr()
	}
	return t
}

func (p *parser) tableFunctionCall() *Call {
	name := p.name()
	return p.functionCall(name.Pos, name.String())
}

func (p *parser) table() *Table {
	name := p.name()
	return &Table{Pos: name.Pos, Name: name, Hints: p.hints()}
}

func (p *parser) hints() []Hint {
	var hints []Hint
	for p.accept("/*+") {
		hints = append(hints, list(p, p.hint)...)
		p.expect("*/")
	}
	return hints
}

func (p *parser) hint() Hint {
	name := p.anyIdent()
	h := Hint{Pos: name.Pos, Name: strings.ToUpper(name.Name)}
	if h.Name == "STATE_TTL" { // Unlike the hints that only tune, it changes results.
		p.fail(h.Pos, "the hint STATE_TTL is not supported; SET 'table.exec.state.ttl' for the whole job")
	}
	if p.accept("( )") || !p.accept("(") {
		return h
	}
	for more := true; more; more = p.accept(",") {
		pos, first := p.pos(), p.hintValue()
		if p.accept("=") {
			h.Options = append(h.Options, Option{pos, first, p.hintValue()})
		} else {
			h.Args = append(h.Args, first)
		}
	}
	p.expect(")")
	return h
}

func (p *parser) hintValue() string {
	if kind := p.peek(0).kind; kind == stringToken || kind == numberToken {
		return p.advance().text
	}
	return p.name().String()
}
