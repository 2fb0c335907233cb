package syntax

import "slices"

// precedence is how tightly an operator binds.
type precedence int

const (
	noOperator precedence = iota
	orPrecedence
	andPrecedence
	notPrecedence
	isPrecedence
	comparePrecedence
	predicatePrecedence // IN, BETWEEN, LIKE
	sumPrecedence
	productPrecedence
	signPrecedence
)

func call(pos Pos, name string, args ...Expr) *Call { return &Call{Pos: pos, Name: name, Args: args} }

func negateIf(not bool, c *Call) *Call {
	if not {
		return call(c.Pos, "NOT", c)
	}
	return c
}

func (p *parser) expr() Expr { return p.exprAbove(noOperator) }

// exprAbove parses an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor precedence) Expr {
	defer p.leave(p.enter())
	left := p.prefixed()
	for level := p.infixPrecedence(); level > floor; level = p.infixPrecedence() {
		left = p.infix(left, level)
		p.grow()
	}
	return left
}

func (p *parser) infixPrecedence() precedence {
	switch p.peek(0).key {
	case "OR":
		return orPrecedence
	case "AND":
		return andPrecedence
	case "IS":
		if p.at("IS DISTINCT") || p.at("IS NOT DISTINCT") {
			return comparePrecedence
		}
		return isPrecedence
	case "=", "<>", "!=", "<", "<=", ">", ">=":
		return comparePrecedence
	case "IN", "BETWEEN", "LIKE", "SIMILAR", "OVERLAPS":
		return predicatePrecedence
	case "NOT":
		// NOT NULL ON NULL and the like belong to the caller.
		if p.peek(1).key != "NULL" {
			return predicatePrecedence
		}
	case "+", "-":
		return sumPrecedence
	case "*", "/", "%", "||":
		return productPrecedence
	}
	return noOperator
}

func (p *parser) infix(left Expr, level precedence) Expr {
	pos, operator := p.pos(), p.peek(0).key
	switch {
	case level == orPrecedence || level == andPrecedence:
		c := call(pos, operator, left)
		for p.accept(operator) {
			c.Args = append(c.Args, p.exprAbove(level))
		}
		return c
	case operator == "IS":
		return p.isTest(left)
	case level == predicatePrecedence:
		not := p.accept("NOT")
		return negateIf(not, p.predicate(pos, left))
	case operator == "!=":
		operator = "<>"
	}
	p.advance()
	if level == comparePrecedence && p.queryInParentheses(1) {
		if quantifier := p.acceptAny("ALL", "SOME", "ANY"); quantifier != "" {
			if quantifier == "ANY" {
				quantifier = "SOME"
			}
			return call(pos, quantifier, left, &Keyword{pos, operator}, p.subquery())
		}
	}
	return call(pos, operator, left, p.exprAbove(level))
}

func (p *parser) isTest(left Expr) Expr {
	pos := p.pos()
	p.expect("IS")
	name := "IS "
	not := p.accept("NOT")
	if not {
		name = "IS NOT "
	}
	switch test := p.expectAny("NULL", "TRUE", "FALSE", "UNKNOWN", "DISTINCT FROM", "JSON"); test {
	case "UNKNOWN":
		return call(pos, name+"NULL", left)
	case "DISTINCT FROM":
		return call(pos, name+test, left, p.exprAbove(comparePrecedence))
	case "JSON":
		return negateIf(not, call(pos, "IS JSON", left, p.keywordOr("VALUE", "OBJECT", "ARRAY", "SCALAR")))
	default:
		return call(pos, name+test, left)
	}
}

// keywordOr takes one of the phrases, or else stands in the first of them.
func (p *parser) keywordOr(phrases ...string) *Keyword {
	k := &Keyword{p.pos(), phrases[0]}
	if phrase := p.acceptAny(phrases...); phrase != "" {
		k.Word = phrase
	}
	return k
}

func (p *parser) predicate(pos Pos, left Expr) *Call {
	c := call(pos, p.expectAny("IN", "BETWEEN", "LIKE", "SIMILAR TO", "OVERLAPS"), left)
	switch c.Name {
	case "IN":
		if p.queryInParentheses(0) {
			return call(pos, "IN QUERY", left, p.subquery())
		}
		c.Args = append(c.Args, parenthesizedList(p, p.expr)...)
	case "BETWEEN":
		if p.acceptAny("SYMMETRIC", "ASYMMETRIC") == "SYMMETRIC" {
			c.Name = "BETWEEN SYMMETRIC"
		}
		c.Args = append(c.Args, p.exprAbove(predicatePrecedence))
		p.expect("AND")
		c.Args = append(c.Args, p.exprAbove(predicatePrecedence))
	case "OVERLAPS":
		c.Args = slices.Concat(p.period(left), p.period(p.exprAbove(predicatePrecedence)))
	default:
		c.Args = append(c.Args, p.exprAbove(predicatePrecedence))
		if p.accept("ESCAPE") {
			c.Args = append(c.Args, p.exprAbove(predicatePrecedence))
		}
	}
	return c
}

func (p *parser) period(e Expr) []Expr {
	if c, ok := e.(*Call); ok && (c.Name == "ROW" || c.Name == "PERIOD") && len(c.Args) == 2 {
		return c.Args
	}
	p.fail(e, "OVERLAPS compares two pairs, each (start, end) or (start, interval)")
	return nil
}

func (p *parser) prefixed() Expr {
	pos := p.pos()
	switch p.peek(0).key {
	case "NOT":
		p.advance()
		return call(pos, "NOT", p.exprAbove(notPrecedence))
	case "+":
		p.advance()
		return p.exprAbove(signPrecedence)
	case "-":
		p.advance()
		if p.peek(0).kind == numberToken {
			return p.number(pos, "-")
		}
		return call(pos, "NEGATE", p.exprAbove(signPrecedence))
	}
	return p.suffixed(p.primary())
}

func (p *parser) suffixed(e Expr) Expr {
	for {
		pos := p.pos()
		switch {
		case p.accept("["):
			e = call(pos, "ITEM", e, p.expr())
			p.expect("]")
		case p.accept("."):
			field := p.anyIdent()
			e = &Field{field.Pos, e, field.Name}
		default:
			return e
		}
		p.grow()
	}
}

func (p *parser) primary() Expr {
	if e := p.literal(); e != nil {
		return e
	}
	pos, key, following := p.pos(), p.peek(0).key, p.peek(1)
	switch key {
	case "(":
		return p.group()
	case "CASE":
		return p.caseExpr()
	case "EXISTS":
		if following.key == "(" {
			p.advance()
			return call(pos, key, p.subquery())
		}
	case "ARRAY", "MAP":
		if following.key == "[" {
			return p.collection()
		}
	case "GROUPING":
		if p.accept("GROUPING SETS") {
			return call(pos, "GROUPING SETS", parenthesizedList(p, p.expr)...)
		}
	case "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP":
		if following.key != "(" {
			p.advance()
			return call(pos, key)
		}
	case "RUNNING", "FINAL":
		if following.kind == wordToken && !isReserved(following.key) && p.peek(2).key == "(" {
			p.advance()
			return call(pos, key, p.exprAbove(signPrecedence))
		}
	case "LEFT", "RIGHT":
		if following.key == "(" {
			p.advance()
			return p.functionCall(pos, key)
		}
	}
	return p.reference()
}

// reference parses a name, a qualified star or a function call.
func (p *parser) reference() Expr {
	if !p.atIdent() {
		p.unexpected("an expression")
	}
	n := p.name()
	switch {
	case p.at("("):
		return p.functionCall(n.Pos, n.String())
	case p.accept(". *"):
		return &Star{n.Pos, n.Parts}
	}
	return n
}

// group parses what starts with a parenthesis: a subquery, a row or a single expression.
func (p *parser) group() Expr {
	pos := p.pos()
	if p.queryInParentheses(0) {
		return p.subquery()
	}
	if p.inGroupBy && p.accept("( )") {
		return call(pos, "ROW")
	}
	items := parenthesizedList(p, p.expr)
	if len(items) == 1 {
		return p.timeDifference(items[0])
	}
	return call(pos, "ROW", items...)
}

func (p *parser) subquery() *Subquery {
	pos := p.pos()
	return &Subquery{pos, parenthesized(p, p.query)}
}

func (p *parser) collection() Expr {
	c := call(p.pos(), p.peek(0).key)
	p.advance()
	p.expect("[")
	if !p.at("]") {
		c.Args = list(p, p.expr)
	}
	p.expect("]")
	return c
}

func (p *parser) caseExpr() Expr {
	c := &Case{Pos: p.pos()}
	p.expect("CASE")
	if !p.at("WHEN") {
		c.Operand = p.expr()
	}
	p.expect("WHEN")
	for more := true; more; more = p.accept("WHEN") {
		conditions := []Expr{p.expr()}
		if c.Operand != nil && p.accept(",") {
			conditions = append(conditions, list(p, p.expr)...)
		}
		p.expect("THEN")
		result := p.expr()
		for _, condition := range conditions {
			c.Whens = append(c.Whens, When{condition, result})
		}
	}
	if p.accept("ELSE") {
		c.Else = p.expr()
	}
	p.expect("END")
	return c
}
