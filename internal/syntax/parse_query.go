package syntax

// startsQuery reports whether the token at index starts a query that is not in parentheses.
func (p *parser) startsQuery(index int) bool {
	switch p.tokens[index].key {
	case "SELECT", "WITH", "VALUES":
		return true
	case "TABLE":
		return p.tokens[index+1].key != "("
	}
	return false
}

// queryInParentheses reports whether the token that far ahead is a parenthesis around a query.
// It tells ((SELECT 1) UNION (SELECT 2)) from ((SELECT 1) + 2) without backtracking.
func (p *parser) queryInParentheses(ahead int) bool {
	if p.peek(ahead).key != "(" {
		return false
	}
	first := p.next + ahead + 1
	index := first
	for ; p.tokens[index].key == "(" && index-first <= maxNesting; index++ {
		switch p.tokens[p.tokens[index].closer+1].key {
		case ")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH":
		default:
			return false
		}
	}
	return p.startsQuery(index)
}

func (p *parser) query() *Query {
	defer p.leave(p.enter())
	q := &Query{Pos: p.pos()}
	if p.accept("WITH") {
		p.refuse("RECURSIVE")
		q.With = list(p, p.commonTable)
	}
	q.Body = p.setOperations(func() QueryBody { return p.setOperations(p.queryPrimary, "INTERSECT") }, "UNION", "EXCEPT")
	q.OrderBy = p.orderBy()
	p.limits(q)
	return q
}

func (p *parser) commonTable() CommonTable {
	t := CommonTable{Name: p.ident()}
	if p.at("(") {
		t.Columns = p.idents()
	}
	p.expect("AS")
	t.Query = parenthesized(p, p.query)
	return t
}

func (p *parser) setOperations(operand func() QueryBody, operators ...string) QueryBody {
	left := operand()
	for {
		op := &SetOp{Pos: p.pos(), Left: left}
		if op.Op = p.acceptAny(operators...); op.Op == "" {
			return left
		}
		op.All = p.acceptAny("ALL", "DISTINCT") == "ALL"
		op.Right = operand()
		left = op
		p.grow()
	}
}

func (p *parser) queryPrimary() QueryBody {
	defer p.leave(p.enter())
	pos := p.pos()
	switch {
	case p.at("("):
		return parenthesized(p, p.query)
	case p.accept("VALUES"):
		return &Values{pos, list(p, p.valuesRow)}
	case p.accept("TABLE"):
		return &Select{Pos: pos, Items: []SelectItem{{Expr: &Star{Pos: pos}}}, From: p.table()}
	}
	return p.selectBody()
}

func (p *parser) valuesRow() []Expr {
	e := p.expr()
	if row, ok := e.(*Call); ok && row.Name == "ROW" {
		return row.Args
	}
	return []Expr{e}
}

func (p *parser) selectBody() *Select {
	s := &Select{Pos: p.pos()}
	p.expect("SELECT")
	s.Hints = p.hints()
	s.Distinct = p.acceptAny("DISTINCT", "ALL") == "DISTINCT"
	s.Items = list(p, p.selectItem)
	if p.accept("FROM") {
		s.From = p.from()
	}
	s.Where = p.condition("WHERE")
	if p.acceptClause("GROUP BY") {
		outer := p.inGroupBy
		p.inGroupBy = true
		s.GroupBy = list(p, p.expr)
		p.inGroupBy = outer
	}
	s.Having = p.condition("HAVING")
	if p.accept("WINDOW") {
		s.Windows = list(p, p.namedWindow)
	}
	s.Qualify = p.condition("QUALIFY")
	return s
}

func (p *parser) condition(keyword string) Expr {
	if p.accept(keyword) {
		return p.expr()
	}
	return nil
}

func (p *parser) selectItem() SelectItem {
	if pos := p.pos(); p.accept("*") {
		return SelectItem{Expr: &Star{Pos: pos}}
	}
	item := SelectItem{Expr: p.expr()}
	if _, star := item.Expr.(*Star); !star {
		item.Alias = p.alias()
	}
	return item
}

func (p *parser) alias() Ident {
	if p.accept("AS") {
		return p.ident()
	}
	if !p.atIdent() {
		return Ident{}
	}
	p.afterAlias = p.next + 1
	return p.ident()
}

func (p *parser) namedWindow() NamedWindow {
	name := p.ident()
	p.expect("AS")
	return NamedWindow{name, p.window()}
}

func (p *parser) orderBy() []OrderItem {
	if !p.acceptClause("ORDER BY") {
		return nil
	}
	return list(p, p.orderItem)
}

func (p *parser) orderItem() OrderItem {
	item := OrderItem{Expr: p.expr()}
	item.Desc = p.acceptAny("ASC", "DESC") == "DESC"
	if p.accept("NULLS") {
		item.Nulls = NullsLast
		if p.expectAny("FIRST", "LAST") == "FIRST" {
			item.Nulls = NullsFirst
		}
	}
	return item
}

func (p *parser) limits(q *Query) {
	if p.accept("LIMIT") && !p.accept("ALL") {
		q.Limit = p.rowCount()
	}
	if p.accept("OFFSET") {
		q.Offset = p.rowCount()
		p.acceptAny("ROWS", "ROW")
	}
	if q.Limit != nil {
		return
	}
	if p.accept("LIMIT") {
		q.Limit = p.rowCount()
	} else if p.accept("FETCH") {
		p.expectAny("FIRST", "NEXT")
		q.Limit = &Literal{p.pos(), IntegerLiteral, "1"}
		if p.peek(0).kind == numberToken {
			q.Limit = p.rowCount()
		}
		p.expectAny("ROWS", "ROW")
		p.expect("ONLY")
	}
}

func (p *parser) rowCount() Expr {
	if p.peek(0).kind != numberToken {
		p.unexpected("a number of rows")
	}
	count := p.number(p.pos(), "")
	if count.Kind != IntegerLiteral {
		p.fail(count, "a number of rows must be a whole number")
	}
	return count
}
