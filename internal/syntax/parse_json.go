package syntax

import "github.com/runnel-sql/runnel/types"

// jsonArguments parses the arguments of a SQL/JSON function that has clauses. For others it returns nil.
func (p *parser) jsonArguments(name string) []Expr {
	switch name {
	case "JSON_EXISTS":
		args := p.jsonInputAndPath()
		onError := &Keyword{p.pos(), "FALSE"}
		if word := p.acceptAny("TRUE", "FALSE", "UNKNOWN", "ERROR"); word != "" {
			onError.Word = word
			p.expect("ON ERROR")
		}
		return append(args, onError)
	case "JSON_VALUE":
		args := append(p.jsonInputAndPath(), p.returning())
		onEmpty, onError := p.jsonBehaviors("NULL", "ERROR", "DEFAULT")
		return append(args, onEmpty.word, onEmpty.value, onError.word, onError.value)
	case "JSON_QUERY":
		args := append(p.jsonInputAndPath(), p.returning(), p.wrapper())
		onEmpty, onError := p.jsonBehaviors("NULL", "ERROR", "EMPTY ARRAY", "EMPTY OBJECT")
		return append(args, onEmpty.word, onError.word)
	case "JSON_OBJECT", "JSON_OBJECTAGG":
		return p.jsonMembers(p.jsonPair, "NULL ON NULL", "ABSENT ON NULL")
	case "JSON_ARRAY", "JSON_ARRAYAGG":
		return p.jsonMembers(func() []Expr { return []Expr{p.expr()} }, "ABSENT ON NULL", "NULL ON NULL")
	}
	return nil
}

func (p *parser) jsonInputAndPath() []Expr {
	input := p.expr()
	p.expect(",")
	return []Expr{input, p.expr()}
}

func (p *parser) returning() *TypeName {
	if p.accept("RETURNING") {
		return p.typeName()
	}
	return &TypeName{p.pos(), types.Of(types.Varchar)}
}

func (p *parser) wrapper() *Keyword {
	k := &Keyword{p.pos(), "WITHOUT"}
	switch p.acceptAny("WITHOUT", "WITH") {
	case "":
		return k
	case "WITH":
		k = p.keywordOr("UNCONDITIONAL", "CONDITIONAL")
	}
	p.accept("ARRAY")
	p.expect("WRAPPER")
	return k
}

type jsonBehavior struct {
	word  *Keyword
	value Expr
}

func (p *parser) jsonBehaviors(choices ...string) (onEmpty, onError jsonBehavior) {
	null := &Literal{Pos: p.pos(), Kind: NullLiteral}
	onEmpty = jsonBehavior{&Keyword{p.pos(), "NULL"}, null}
	onError = onEmpty
	for {
		b := jsonBehavior{&Keyword{Pos: p.pos()}, null}
		switch b.word.Word = p.acceptAny(choices...); b.word.Word {
		case "":
			return onEmpty, onError
		case "DEFAULT":
			b.value = p.expr()
		}
		p.expect("ON")
		if p.expectAny("EMPTY", "ERROR") == "EMPTY" {
			onEmpty = b
		} else {
			onError = b
		}
	}
}

// jsonMembers parses a constructor's members and its ON NULL clause, whose first form is the default.
func (p *parser) jsonMembers(member func() []Expr, onNull ...string) []Expr {
	args := []Expr{nil}
	if !p.at(")") && !p.at("NULL ON NULL") && !p.at("ABSENT ON NULL") {
		for _, parts := range list(p, member) {
			args = append(args, parts...)
		}
	}
	args[0] = p.keywordOr(onNull...)
	return args
}

func (p *parser) jsonPair() []Expr {
	if !p.at("KEY VALUE") {
		p.accept("KEY")
	}
	key := p.expr()
	p.expectAny("VALUE", ":", ",")
	return []Expr{key, p.expr()}
}
