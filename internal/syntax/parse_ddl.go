package syntax

func (p *parser) create(pos Pos) Statement {
	replace := p.acceptClause("OR REPLACE")
	temporary := p.accept("TEMPORARY")
	p.refuse("FUNCTION", "SYSTEM FUNCTION", "MATERIALIZED TABLE", "MODEL")
	switch {
	case replace:
		p.expect("TABLE")
	case temporary:
		if p.expectAny("TABLE", "VIEW") == "VIEW" {
			return p.createView(pos, true)
		}
	default:
		switch p.expectAny("TABLE", "VIEW", "DATABASE", "CATALOG") {
		case "VIEW":
			return p.createView(pos, false)
		case "DATABASE":
			return &CreateDatabase{Pos: pos, IfNotExists: p.ifNotExists(), Name: p.name(), Comment: p.comment(), Options: p.with()}
		case "CATALOG":
			return &CreateCatalog{Pos: pos, IfNotExists: p.ifNotExists(), Name: p.ident(), Comment: p.comment(), Options: p.with()}
		}
	}
	return p.createTable(&CreateTable{Pos: pos, Temporary: temporary, Replace: replace})
}

func (p *parser) ifNotExists() bool { return p.acceptClause("IF NOT EXISTS") }

func (p *parser) comment() string {
	if p.accept("COMMENT") {
		return p.text()
	}
	return ""
}

func (p *parser) with() []Option {
	if !p.accept("WITH") || p.accept("( )") {
		return nil
	}
	return parenthesizedList(p, p.option)
}

func (p *parser) option() Option {
	o := Option{Pos: p.pos()}
	o.Key = p.text()
	p.expect("=")
	o.Value = p.continuedText()
	return o
}

func (p *parser) createView(pos Pos, temporary bool) *CreateView {
	v := &CreateView{Pos: pos, Temporary: temporary, IfNotExists: p.ifNotExists(), Name: p.name()}
	if p.at("(") {
		v.Columns = p.idents()
	}
	v.Comment = p.comment()
	p.expect("AS")
	v.Query = p.query()
	v.Text = p.textFrom(v.Query.Pos)
	return v
}

func (p *parser) createTable(t *CreateTable) *CreateTable {
	t.IfNotExists = p.ifNotExists()
	t.Name = p.name()
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			p.tableElement(t)
		}
		if !p.accept(")") {
			p.unexpected(`"," or ")"`)
		}
	}
	t.Comment = p.comment()
	p.refuse("DISTRIBUTED")
	if p.acceptClause("PARTITIONED BY") {
		t.PartitionedBy = p.idents()
	}
	t.Options = p.with()
	if p.at("LIKE") {
		t.Like = p.like()
	} else if p.accept("AS") {
		t.As = p.query()
	}
	if t.Replace && t.As == nil {
		p.unexpected("AS and a query")
	}
	return t
}

func (p *parser) tableElement(t *CreateTable) {
	pos := p.pos()
	switch {
	case p.accept("WATERMARK FOR"):
		if t.Watermark != nil {
			p.fail(pos, "a table can have only one WATERMARK")
		}
		t.Watermark = &Watermark{Pos: pos, Column: p.name()}
		p.expect("AS")
		t.Watermark.Expr, t.Watermark.Text = p.exprAndText()
	case p.at("CONSTRAINT"), p.at("PRIMARY KEY"), p.at("UNIQUE ("):
		p.primaryKey(t, p.idents)
	default:
		if key := p.peek(1).key; key == "FOR" || key == "KEY" {
			p.unexpected("a column, WATERMARK or PRIMARY KEY")
		}
		t.Columns = append(t.Columns, p.column(t))
	}
}

func (p *parser) exprAndText() (Expr, string) {
	start := p.pos()
	e := p.expr()
	return e, p.textFrom(start)
}

func (p *parser) column(t *CreateTable) Column {
	c := Column{Name: p.ident()}
	if p.accept("AS") {
		c.Computed, c.ComputedText = p.exprAndText()
		c.Comment = p.comment()
		return c
	}
	c.Type = p.dataType()
	if p.accept("METADATA") {
		c.Metadata = c.Name.Name
		if p.accept("FROM") {
			if c.Metadata = p.text(); c.Metadata == "" {
				p.fail(c.Name, "the metadata key of %q is empty", c.Name.Name)
			}
		}
		c.Virtual = p.accept("VIRTUAL")
	} else if p.at("CONSTRAINT") || p.at("PRIMARY") || p.at("UNIQUE") {
		p.primaryKey(t, func() []Ident { return []Ident{c.Name} })
	}
	c.Comment = p.comment()
	return c
}

func (p *parser) primaryKey(t *CreateTable, columns func() []Ident) {
	if t.PrimaryKey != nil {
		p.fail(p.pos(), "a table can have only one PRIMARY KEY")
	}
	if p.accept("CONSTRAINT") {
		p.ident()
	}
	p.refuse("UNIQUE")
	p.expect("PRIMARY KEY")
	t.PrimaryKey = columns()
	if !p.acceptClause("NOT ENFORCED") {
		p.fail(p.pos(), "keys are trusted, not checked: add NOT ENFORCED to the PRIMARY KEY")
	}
}

func (p *parser) like() *Like {
	like := &Like{Pos: p.pos()}
	p.expect("LIKE")
	like.Table = p.name()
	if !p.accept("(") {
		return like
	}
	for !p.atEnd() && !p.at(")") {
		o := LikeOption{Pos: p.pos()}
		o.Strategy = p.expectAny("INCLUDING", "EXCLUDING", "OVERWRITING")
		o.Feature = p.expectAny("ALL", "CONSTRAINTS", "DISTRIBUTION", "GENERATED", "METADATA", "OPTIONS", "PARTITIONS", "WATERMARKS")
		like.Options = append(like.Options, o)
		p.accept(",")
	}
	p.expect(")")
	return like
}

func (p *parser) drop(pos Pos) *Drop {
	d := &Drop{Pos: pos, Temporary: p.accept("TEMPORARY")}
	p.refuse("FUNCTION", "SYSTEM FUNCTION", "MATERIALIZED TABLE", "MODEL")
	d.Kind = p.expectAny("TABLE", "VIEW", "DATABASE", "CATALOG")
	d.IfExists = p.acceptClause("IF EXISTS")
	d.Name = p.name()
	d.Cascade = d.Kind == "DATABASE" && p.acceptAny("CASCADE", "RESTRICT") == "CASCADE"
	return d
}

func (p *parser) alter(pos Pos) *AlterTable {
	if p.acceptAny("TABLE", "VIEW") == "" {
		p.fail(pos, "ALTER is supported for tables and views only")
	}
	a := &AlterTable{Pos: pos, IfExists: p.acceptClause("IF EXISTS"), Name: p.name()}
	switch p.acceptAny("RENAME TO", "SET", "RESET") {
	case "RENAME TO":
		a.RenameTo = p.name()
	case "SET":
		a.Set = parenthesizedList(p, p.option)
	case "RESET":
		a.Reset = parenthesizedList(p, func() Option { return Option{Pos: p.pos(), Key: p.text()} })
	default:
		p.fail(p.pos(), "ALTER supports RENAME TO, SET and RESET; for other changes, drop the table and create it again")
	}
	return a
}
