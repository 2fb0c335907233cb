package syntax

import "github.com/runnel-sql/runnel/types"

var typeWords = []string{
	"STRING", "BOOLEAN", "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT", "FLOAT", "REAL", "DOUBLE", "DECIMAL", "DEC",
	"NUMERIC", "CHAR", "CHARACTER", "VARCHAR", "BINARY", "VARBINARY", "BYTES", "DATE", "TIME", "TIMESTAMP",
	"TIMESTAMP_LTZ", "INTERVAL", "ARRAY", "MAP", "MULTISET", "ROW",
}

// foreignTypes says what to write for the type names of other databases.
var foreignTypes = map[string]string{
	"TEXT": "STRING", "NVARCHAR": "STRING", "UUID": "STRING", "JSON": "STRING", "LONG": "BIGINT", "BOOL": "BOOLEAN",
	"DATETIME": "TIMESTAMP", "TIMESTAMPTZ": "TIMESTAMP_LTZ", "STRUCT": "ROW", "BLOB": "BYTES", "NUMBER": "DECIMAL",
}

// ParseType parses text that is one type, such as ARRAY<INT NOT NULL>.
func ParseType(name, text string) (types.Type, error) {
	p := newParser(name, text)
	t := p.dataType()
	if !p.atEnd() {
		p.unexpected("the end of the type")
	}
	return t, p.err
}

func (p *parser) typeName() *TypeName {
	pos := p.pos()
	return &TypeName{pos, p.dataType()}
}

func (p *parser) dataType() types.Type {
	defer p.leave(p.enter())
	t := p.baseType()
	for {
		t.NotNull = p.acceptAny("NOT NULL", "NULL") == "NOT NULL"
		switch p.acceptAny("ARRAY", "MULTISET") {
		case "ARRAY":
			t = types.ArrayOf(t)
		case "MULTISET":
			t = types.MultisetOf(t)
		default:
			return t
		}
		p.grow()
	}
}

func (p *parser) baseType() types.Type {
	p.refuse("RAW", "VARIANT", "STRUCTURED")
	word := p.acceptAny(typeWords...)
	if word == "" {
		if ours, ok := foreignTypes[p.peek(0).key]; ok {
			p.fail(p.pos(), "there is no type %s; write %s", p.peek(0).key, ours)
		}
		p.unexpected("a type")
	}
	switch word {
	case "CHAR", "CHARACTER":
		return p.stringType(types.Char, types.Varchar)
	case "BINARY":
		return p.stringType(types.Binary, types.Varbinary)
	case "VARCHAR":
		return p.stringType(types.Varchar, types.Varchar)
	case "VARBINARY":
		return p.stringType(types.Varbinary, types.Varbinary)
	case "DECIMAL", "DEC", "NUMERIC":
		return p.decimalType()
	case "TIME", "TIMESTAMP", "TIMESTAMP_LTZ":
		return p.timeType(word)
	case "INTERVAL":
		return types.Of(p.intervalQualifier()[0].kind)
	case "ARRAY", "MULTISET", "MAP":
		return p.collectionType(word)
	case "ROW":
		return p.rowType()
	case "DOUBLE":
		p.accept("PRECISION")
	}
	return types.Of(plainKinds[word])
}

var plainKinds = map[string]types.Kind{
	"STRING": types.Varchar, "BYTES": types.Varbinary, "BOOLEAN": types.Boolean, "TINYINT": types.TinyInt,
	"SMALLINT": types.SmallInt, "INT": types.Int, "INTEGER": types.Int, "BIGINT": types.BigInt,
	"FLOAT": types.Float, "REAL": types.Float, "DOUBLE": types.Double, "DATE": types.Date,
}

func (p *parser) stringType(kind, varying types.Kind) types.Type {
	if p.accept("VARYING") {
		kind = varying
	}
	return p.sized(kind, "a length", 1, types.MaxLength)
}

// sized parses an optional length or precision in parentheses.
func (p *parser) sized(kind types.Kind, what string, least, most int) types.Type {
	if !p.at("(") {
		return types.Of(kind)
	}
	return types.Sized(kind, parenthesized(p, func() int { return p.integer(what, least, most) }))
}

func (p *parser) decimalType() types.Type {
	t := types.Of(types.Decimal)
	if p.accept("(") {
		t.Precision = p.integer("a DECIMAL's precision", 1, types.MaxDecimalPrecision)
		if p.accept(",") {
			t.Scale = p.integer("this DECIMAL's scale", 0, t.Precision)
		}
		p.expect(")")
	}
	return t
}

func (p *parser) timeType(word string) types.Type {
	kind := types.Timestamp
	if word == "TIME" {
		kind = types.Time
	}
	t := p.sized(kind, "the number of fraction digits", 0, types.MaxTimePrecision)
	if p.at("WITH TIME ZONE") {
		p.fail(p.pos(), "WITH TIME ZONE is not supported; use TIMESTAMP_LTZ")
	}
	if word == "TIMESTAMP_LTZ" || kind == types.Timestamp && p.accept("WITH LOCAL TIME ZONE") {
		t.Kind = types.TimestampLTZ
	} else {
		p.acceptClause("WITHOUT TIME ZONE")
	}
	return t
}

func (p *parser) collectionType(word string) types.Type {
	p.expect("<")
	t := p.dataType()
	switch word {
	case "ARRAY":
		t = types.ArrayOf(t)
	case "MULTISET":
		t = types.MultisetOf(t)
	default:
		p.expect(",")
		t = types.MapOf(t, p.dataType())
	}
	p.expect(">")
	return t
}

func (p *parser) rowType() types.Type {
	closer := ")"
	if !p.accept("(") {
		p.expect("<")
		closer = ">"
	}
	seen := map[string]bool{}
	fields := list(p, func() types.Field {
		name := p.ident()
		if seen[name.Name] {
			p.fail(name, "this ROW already has a field %q", name.Name)
		}
		seen[name.Name] = true
		field := types.Field{Name: name.Name, Type: p.dataType()}
		if p.accept("COMMENT") || p.peek(0).kind == stringToken {
			p.text()
		}
		return field
	})
	p.expect(closer)
	return types.RowOf(fields...)
}
