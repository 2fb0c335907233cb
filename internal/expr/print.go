package expr

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// longestText bounds a printed call: views that reuse their columns can make a tree whose text
// is exponentially larger than the script.
const longestText = 4096

func (c *Column) String() string {
	if c.Name == "" {
		return "$" + strconv.Itoa(c.Index)
	}
	return c.Name
}

func (l *Literal) String() string { return valueText(l.Value, 0) }
func (s *Symbol) String() string  { return s.Word }
func (t *TypeArg) String() string { return t.Of.String() }
func (f *Field) String() string   { return printed(f) }
func (c *Call) String() string    { return printed(c) }

// valueText spells a value as a SQL literal.
func valueText(v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return "NULL"
	}
	text := string(display.Append(nil, v, row, nil))
	switch k := v.Type.Kind; {
	case k.IsText():
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case k.IsBinary():
		return fmt.Sprintf("X'%X'", v.Bytes(row))
	case k == types.Date, k == types.Time, k.IsTimestamp():
		return k.String() + " '" + text + "'"
	case k.IsInterval():
		return "INTERVAL '" + text + "'"
	}
	return text
}

// precedence is how tightly an operator binds, or 0 for what is written as a function.
func precedence(e Expr) int {
	c, ok := e.(*Call)
	if !ok {
		return 0
	}
	switch c.Name {
	case "OR":
		return 1
	case "AND":
		return 2
	case "NOT":
		return 3
	case "=", "<>", "<", "<=", ">", ">=", "IN", "LIKE", "SIMILAR TO":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "%", "||":
		return 6
	case "NEGATE":
		return 7
	}
	if strings.HasPrefix(c.Name, "IS ") {
		return 4
	}
	return 0
}

type printer struct{ strings.Builder }

func printed(e Expr) string {
	var p printer
	p.operand(e, 0)
	if p.Len() > longestText {
		return strings.ToValidUTF8(p.String()[:longestText], "") + "..."
	}
	return p.String()
}

func (p *printer) text(s string) { p.WriteString(s) }

// operand prints e, in parentheses unless it binds more tightly than outer.
func (p *printer) operand(e Expr, outer int) {
	if p.Len() > longestText {
		return
	}
	if own := precedence(e); own != 0 && own <= outer {
		p.text("(")
		defer p.text(")")
	}
	switch e := e.(type) {
	case *Field:
		p.operand(e.Of, tightest)
		p.text("." + e.Name)
	case *Call:
		p.call(e)
	default:
		p.text(e.String())
	}
}

const tightest = 8

func (p *printer) list(open string, args []Expr, separator, end string, outer int) {
	p.text(open)
	for i, arg := range args {
		if i > 0 {
			p.text(separator)
		}
		p.operand(arg, outer)
	}
	p.text(end)
}

func (p *printer) call(c *Call) {
	own := precedence(c)
	switch {
	case c.Name == "CAST", c.Name == "TRY_CAST":
		p.list(c.Name+"(", c.Args, "", " AS "+c.typ.Nullable().String()+")", 0)
	case c.Name == "CASE":
		p.text("CASE")
		for i := 0; i+1 < len(c.Args); i += 2 {
			p.list(" WHEN ", c.Args[i:i+2], " THEN ", "", 0)
		}
		p.list(" ELSE ", c.Args[len(c.Args)-1:], "", " END", 0)
	case c.Name == "ITEM":
		p.operand(c.Args[0], tightest)
		p.list("[", c.Args[1:], "", "]", 0)
	case c.Name == "ARRAY", c.Name == "MAP":
		p.list(c.Name+"[", c.Args, ", ", "]", 0)
	case c.Name == "IN":
		p.operand(c.Args[0], own)
		p.list(" IN (", c.Args[1:], ", ", ")", 0)
	case c.Name == "NEGATE":
		p.list("-", c.Args, "", "", own)
	case c.Name == "NOT":
		p.list("NOT ", c.Args, "", "", own)
	case own == 0:
		p.list(c.Name+"(", c.Args, ", ", ")", 0)
	case len(c.Args) == 1:
		p.list("", c.Args, "", " "+c.Name, own)
	case c.Name == "IS JSON":
		p.list("", c.Args, " IS JSON ", "", own)
	case own == 4 && len(c.Args) == 3:
		p.list("", c.Args[:2], " "+c.Name+" ", " ESCAPE ", own)
		p.operand(c.Args[2], own)
	default:
		p.list("", c.Args, " "+c.Name+" ", "", own)
	}
}
