package syntax

import "math"

func (p *parser) matchRecognize(input TableExpr) *MatchRecognize {
	m := &MatchRecognize{Pos: p.pos(), Input: input}
	p.expect("MATCH_RECOGNIZE (")
	m.PartitionBy = p.partitionBy()
	m.OrderBy = p.orderBy()
	if p.accept("MEASURES") {
		m.Measures = list(p, p.measure)
	}
	if !p.acceptClause("ONE ROW PER MATCH") {
		m.AllRows = p.acceptClause("ALL ROWS PER MATCH")
	}
	if p.acceptClause("AFTER MATCH SKIP") {
		p.afterMatch(m)
	}
	p.expect("PATTERN (")
	for more := true; more; more = !p.atEnd() && !p.at(")") {
		m.Pattern = append(m.Pattern, p.patternTerm())
	}
	p.expect(")")
	if p.accept("WITHIN") {
		within := p.expr()
		if m.Within, _ = within.(*Interval); m.Within == nil {
			p.fail(within, "WITHIN needs an interval, such as INTERVAL '10' SECOND")
		}
	}
	p.refuse("SUBSET")
	p.expect("DEFINE")
	m.Define = list(p, p.definition)
	p.expect(")")
	return m
}

func (p *parser) measure() SelectItem {
	e := p.expr()
	p.expect("AS")
	return SelectItem{e, p.ident()}
}

func (p *parser) definition() SelectItem {
	variable := p.ident()
	p.expect("AS")
	return SelectItem{p.expr(), variable}
}

func (p *parser) afterMatch(m *MatchRecognize) {
	if p.acceptClause("PAST LAST ROW") {
		m.Skip = SkipPastLastRow
		return
	}
	p.expect("TO")
	if p.accept("NEXT ROW") {
		return
	}
	m.Skip = SkipToLast
	if p.acceptAny("FIRST", "LAST") == "FIRST" {
		m.Skip = SkipToFirst
	}
	m.SkipTo = p.ident()
}

func (p *parser) patternTerm() PatternTerm {
	p.refuse("PERMUTE (")
	switch p.peek(0).key {
	case "(", "|", "{", "^", "$":
		p.fail(p.pos(), "a pattern is a sequence of variables; groups, alternatives, exclusions and anchors are not supported")
	}
	t := PatternTerm{Variable: p.ident(), Min: 1, Max: 1}
	switch p.acceptAny("*", "+", "?", "{") {
	case "*":
		t.Min, t.Max = 0, Unlimited
	case "+":
		t.Max = Unlimited
	case "?":
		t.Min = 0
	case "{":
		t.Min, t.Max = p.repetitions()
	default:
		return t
	}
	t.Reluctant = p.accept("?")
	return t
}

// repetitions parses the rest of {n}, {n,}, {,m} or {n,m}.
func (p *parser) repetitions() (least, most int) {
	if !p.at(",") {
		least = p.integer("a number of repetitions", 0, math.MaxInt32)
	}
	most = least
	if p.accept(",") {
		most = Unlimited
		if !p.at("}") {
			most = p.integer("the greatest number of repetitions", max(least, 1), math.MaxInt32)
		}
	}
	p.expect("}")
	return least, most
}
