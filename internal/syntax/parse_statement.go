package syntax

import "strings"

var statementWords = []string{
	"SELECT", "WITH", "VALUES", "TABLE", "INSERT", "CREATE", "REPLACE", "DROP", "ALTER", "EXECUTE", "BEGIN", "SET",
	"RESET", "USE", "SHOW", "DESCRIBE", "DESC", "EXPLAIN",
}

func (p *parser) script() []Statement {
	var statements []Statement
	for !p.atEnd() {
		if p.accept(";") {
			continue
		}
		p.height = 0
		statements = append(statements, p.statement())
		if !p.atEnd() && !p.accept(";") {
			p.unexpected(`";"`)
		}
	}
	return statements
}

func (p *parser) statement() Statement {
	pos := p.pos()
	if p.at("(") || p.startsQuery(p.next) {
		return p.query()
	}
	switch p.acceptAny(statementWords...) {
	case "INSERT":
		return p.insert(pos)
	case "CREATE":
		return p.create(pos)
	case "REPLACE":
		p.expect("TABLE")
		return p.createTable(&CreateTable{Pos: pos, Replace: true})
	case "DROP":
		return p.drop(pos)
	case "ALTER":
		return p.alter(pos)
	case "EXECUTE":
		p.refuse("PLAN")
		return p.runnable()
	case "BEGIN":
		p.expect("STATEMENT SET ;")
		return p.statementSet(pos)
	case "SET":
		return p.set(pos)
	case "RESET":
		return p.reset(pos)
	case "USE":
		p.refuse("MODULES")
		return &Use{Pos: pos, Catalog: p.accept("CATALOG"), Name: p.name()}
	case "SHOW":
		return p.show(pos)
	case "DESCRIBE", "DESC":
		p.refuse("CATALOG", "FUNCTION", "JOB", "MODEL")
		p.accept("EXTENDED")
		return &Describe{pos, p.name()}
	case "EXPLAIN":
		return p.explain(pos)
	}
	p.refuse("UPDATE", "DELETE", "MERGE", "TRUNCATE", "ANALYZE", "CALL", "LOAD MODULE", "UNLOAD MODULE", "ADD JAR",
		"REMOVE JAR", "STOP JOB", "COMPILE")
	p.unexpected("a statement")
	return nil
}

// runnable parses what EXECUTE and EXPLAIN apply to.
func (p *parser) runnable() Statement {
	pos := p.pos()
	switch {
	case p.acceptClause("STATEMENT SET BEGIN"):
		return p.statementSet(pos)
	case p.accept("INSERT"):
		return p.insert(pos)
	}
	return p.query()
}

func (p *parser) explain(pos Pos) *Explain {
	if !p.acceptClause("PLAN FOR") {
		// There is one form of plan, whatever details are asked for.
		for p.acceptAny("ESTIMATED_COST", "CHANGELOG_MODE", "JSON_EXECUTION_PLAN", "PLAN_ADVICE") != "" && p.accept(",") {
			continue
		}
	}
	if start := p.pos(); p.accept("CREATE") {
		create, _ := p.create(start).(*CreateTable)
		if create == nil || create.As == nil {
			p.fail(start, "this statement runs no query, so there is nothing to explain")
		}
		return &Explain{pos, create}
	}
	p.accept("EXECUTE")
	return &Explain{pos, p.runnable()}
}

func (p *parser) insert(pos Pos) *Insert {
	in := &Insert{Pos: pos, Overwrite: p.expectAny("INTO", "OVERWRITE") == "OVERWRITE"}
	p.accept("TABLE")
	in.Table = p.name()
	in.Hints = p.hints()
	for range 2 { // the two clauses may come in either order
		if in.Partition == nil && p.accept("PARTITION") {
			in.Partition = parenthesizedList(p, p.partitionValue)
		}
		if in.Columns == nil && p.at("(") && !p.queryInParentheses(0) {
			in.Columns = p.idents()
		}
	}
	in.Query = p.query()
	return in
}

func (p *parser) partitionValue() SelectItem {
	column := p.ident()
	p.expect("=")
	return SelectItem{p.expr(), column}
}

func (p *parser) statementSet(pos Pos) *StatementSet {
	set := &StatementSet{Pos: pos}
	for {
		start := p.pos()
		if p.expectAny("INSERT", "END") != "INSERT" {
			break
		}
		set.Inserts = append(set.Inserts, p.insert(start))
		if !p.at("END") {
			p.expect(";")
		}
	}
	if len(set.Inserts) == 0 {
		p.fail(pos, "a statement set needs at least one INSERT")
	}
	return set
}

func (p *parser) atStatementEnd() bool { return p.atEnd() || p.at(";") }

func (p *parser) set(pos Pos) *Set {
	if p.atStatementEnd() {
		return &Set{Option{Pos: pos}}
	}
	s := &Set{Option{Pos: p.pos()}}
	s.Key = p.settingText()
	if s.Key == "" {
		p.fail(s, "a key cannot be empty")
	}
	p.expect("=")
	s.Value = p.settingText()
	return s
}

func (p *parser) reset(pos Pos) *Reset {
	if p.atStatementEnd() {
		return &Reset{Pos: pos}
	}
	return &Reset{Pos: p.pos(), Key: p.settingText()}
}

// settingText parses a key or value of SET, which older scripts leave unquoted.
func (p *parser) settingText() string {
	start := p.pos()
	if kind := p.peek(0).kind; kind != wordToken && kind != numberToken {
		return p.text()
	}
	for p.advance(); !p.atStatementEnd() && !p.at("="); p.advance() {
		if t := p.peek(0); t.kind > symbolToken || strings.Contains(p.source.Text[p.tokens[p.next-1].end:t.start], "\n") {
			break
		}
	}
	return p.textFrom(start)
}

func (p *parser) show(pos Pos) *Show {
	p.refuse("JOBS", "JARS", "MODULES", "FULL MODULES", "PARTITIONS", "PROCEDURES", "MODELS", "CREATE CATALOG")
	s := &Show{Pos: pos, What: p.expectAny("TABLES", "VIEWS", "COLUMNS", "DATABASES", "CATALOGS", "FUNCTIONS",
		"USER FUNCTIONS", "CURRENT CATALOG", "CURRENT DATABASE", "CREATE TABLE", "CREATE VIEW")}
	switch s.What {
	case "CURRENT CATALOG", "CURRENT DATABASE":
		return s
	case "CREATE TABLE", "CREATE VIEW":
		s.Name = p.name()
		return s
	case "COLUMNS":
		p.expectAny("FROM", "IN")
		s.Name = p.name()
	case "CATALOGS":
	default:
		if p.acceptAny("FROM", "IN") != "" {
			s.Name = p.name()
		}
	}
	if operator := p.acceptAny("LIKE", "ILIKE", "NOT LIKE", "NOT ILIKE"); operator != "" {
		s.Like = &ShowFilter{p.text(), strings.HasPrefix(operator, "NOT"), strings.HasSuffix(operator, "ILIKE")}
	}
	return s
}
