package syntax

import (
	"strings"

	"github.com/runnel-sql/runnel/types"
)

// Expr is an expression: *Name, *Star, *Literal, *Interval, *Keyword, *TypeName, *Field, *Call,
// *Case, *Subquery, or, as the argument of a table function, *TableArg.
type Expr interface {
	Node
	expr()
}

// Ident is one identifier, without its quotes. Identifiers are case-sensitive.
// Where one is optional, an empty Name means that it is absent.
type Ident struct {
	Pos
	Name string
}

// Name is a dotted path: a column, a nested field, a table or a database. The functions that SQL
// writes without parentheses (CURRENT_DATE, LOCALTIME and so on) are a Call instead.
type Name struct {
	Pos
	Parts []Ident
}

// Strings returns the parts' names.
func (n *Name) Strings() []string { return Names(n.Parts) }

// String joins the parts with dots.
func (n *Name) String() string { return strings.Join(n.Strings(), ".") }

// Names returns the identifiers' names.
func Names(idents []Ident) []string {
	names := make([]string, len(idents))
	for i, id := range idents {
		names[i] = id.Name
	}
	return names
}

// Star is * or a.b.*, as a select item or as an argument, as in COUNT(*).
type Star struct {
	Pos
	Qualifier []Ident
}

// LiteralKind tells how a literal was written.
type LiteralKind uint8

// The kinds of literal, each with what Literal.Value then holds.
const (
	NullLiteral         LiteralKind = iota // ""
	BooleanLiteral                         // "TRUE", "FALSE" or "UNKNOWN"
	IntegerLiteral                         // digits; "-" leads if a unary minus stood right before the number
	DecimalLiteral                         // as above, with a point
	DoubleLiteral                          // as above, with an exponent
	StringLiteral                          // the text, escapes resolved
	BinaryLiteral                          // the bytes of X'..'
	DateLiteral                            // the text in quotes, unchecked
	TimeLiteral                            // the same
	TimestampLiteral                       // the same
	TimestampLTZLiteral                    // the same, of TIMESTAMP WITH LOCAL TIME ZONE '..'
)

// Literal is a constant.
type Literal struct {
	Pos
	Kind  LiteralKind
	Value string
}

// Interval is an interval literal, already checked and evaluated.
type Interval struct {
	Pos
	Kind  types.Kind // IntervalYearMonth or IntervalDayTime
	Value int64      // months or milliseconds
	// From and To are the units as written, in the singular. They are equal in INTERVAL '5' MINUTE.
	From, To string
}

// Keyword is a word that is an argument of a Call, in upper case: a time unit, BOTH, "NULL ON NULL".
type Keyword struct {
	Pos
	Word string
}

// TypeName is a type that is an argument of a Call.
type TypeName struct {
	Pos
	Type types.Type
}

// Field is (expr).name or expr[i].name. A path of plain identifiers is a Name.
type Field struct {
	Pos
	Of   Expr
	Name string
}

// Call applies a function, an operator or a piece of special syntax. Name is in upper case.
// Below, K is a *Keyword, T a *TypeName and Q a *Subquery.
//
//	"+" "-" "*" "/" "%" "||"        a, b; unary minus is "NEGATE" and unary plus is dropped
//	"=" "<>" "<" "<=" ">" ">="      a, b; != is "<>"
//	"AND" "OR"                      two or more operands
//	"NOT"                           a; it also wraps the next six for NOT IN, NOT LIKE and so on
//	"IN"                            a, values...
//	"IN QUERY"                      a, Q
//	"BETWEEN" "BETWEEN SYMMETRIC"   a, low, high
//	"LIKE" "SIMILAR TO"             a, pattern [, escape]
//	"SOME" "ALL"                    a, K(comparison operator), Q; ANY is "SOME"
//	"EXISTS"                        Q
//	"IS [NOT] NULL|TRUE|FALSE"      a; IS UNKNOWN is "IS NULL"
//	"IS [NOT] DISTINCT FROM"        a, b
//	"IS JSON"                       a, K(VALUE|OBJECT|ARRAY|SCALAR); "NOT" wraps it for IS NOT JSON
//	"OVERLAPS"                      start1, end1, start2, end2
//	"ITEM"                          a, index: a[index]
//	"ROW" "ARRAY" "MAP"             the elements; (a, b) is "ROW", and so is () in GROUP BY
//	"CAST" "TRY_CAST"               a, T
//	"EXTRACT"                       K(unit), a
//	"FLOOR" "CEIL"                  a [, K(unit)]; CEILING is "CEIL"
//	"TIMESTAMPADD" "TIMESTAMPDIFF"  K(unit), a, b
//	"TIME DIFFERENCE"               K(unit), b, a for (a - b) unit
//	"TRIM"                          K(BOTH|LEADING|TRAILING), characters (' ' if left out), a
//	"POSITION"                      needle, haystack [, from]
//	"SUBSTRING"                     a, from [, length]
//	"OVERLAY"                       a, replacement, from [, length]
//	"JSON_EXISTS"                   a, path, K(TRUE|FALSE|UNKNOWN|ERROR) on error
//	"JSON_VALUE"                    a, path, T, K(NULL|ERROR|DEFAULT) on empty, its default or NULL,
//	                                K(NULL|ERROR|DEFAULT) on error, its default or NULL
//	"JSON_QUERY"                    a, path, T, K(WITHOUT|CONDITIONAL|UNCONDITIONAL) wrapper,
//	                                K(NULL|ERROR|EMPTY ARRAY|EMPTY OBJECT) on empty, the same on error
//	"JSON_OBJECT" "JSON_OBJECTAGG"  K(NULL ON NULL|ABSENT ON NULL), key, value, ...
//	"JSON_ARRAY" "JSON_ARRAYAGG"    K(NULL ON NULL|ABSENT ON NULL), values...
//	"ROLLUP" "CUBE" "GROUPING SETS" the elements, in GROUP BY
//	"DESCRIPTOR"                    a *Name for each column
//	"RUNNING" "FINAL"               a, in MATCH_RECOGNIZE
//	"CURRENT_DATE" and its kin      none, or a precision
//
// Clauses left out are filled in with their defaults. A time unit is singular and has no SQL_TSI_ prefix.
type Call struct {
	Pos
	Name string
	Args []Expr
	// ArgNames is nil, or holds for each argument the name before its =>, or "".
	ArgNames    []string
	Distinct    bool
	IgnoreNulls bool
	Filter      Expr        // FILTER (WHERE ...), or nil
	WithinGroup []OrderItem // WITHIN GROUP (ORDER BY ...)
	Over        *Window     // nil unless this is a window function
}

// Case is CASE [Operand] WHEN ... END. Operand and Else may be nil.
type Case struct {
	Pos
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is a branch of a Case. WHEN a, b THEN c becomes two branches.
type When struct{ When, Then Expr }

// Subquery is a query in an expression: a scalar, unless Call says otherwise.
type Subquery struct {
	Pos
	Query *Query
}

// TableArg is TABLE t [PARTITION BY ...] or TABLE (query), as the argument of a table function.
// A bare (query) there is a Subquery, unless PARTITION BY follows it.
type TableArg struct {
	Pos
	Table       TableExpr
	PartitionBy []Expr
}

// Window is what follows OVER, or defines a name in a WINDOW clause.
type Window struct {
	Pos
	Base        Ident // the named window that this one is, or extends
	PartitionBy []Expr
	OrderBy     []OrderItem
	Frame       *Frame // nil if not written
}

// Frame is ROWS or RANGE BETWEEN Start AND End. An End left out is CurrentRow.
type Frame struct {
	Pos
	Rows       bool
	Start, End Bound
}

// BoundKind is the form of one end of a Frame.
type BoundKind uint8

// The forms of a Bound, in the order of the rows that they reach.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a Frame. Preceding and Following have an Offset.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// NullOrder tells where ORDER BY puts NULL.
type NullOrder uint8

// The places of NULL.
const (
	NullsDefault NullOrder = iota
	NullsFirst
	NullsLast
)

// OrderItem is a key of ORDER BY.
type OrderItem struct {
	Expr  Expr
	Desc  bool
	Nulls NullOrder
}

func (*Name) expr()     {}
func (*Star) expr()     {}
func (*Literal) expr()  {}
func (*Interval) expr() {}
func (*Keyword) expr()  {}
func (*TypeName) expr() {}
func (*Field) expr()    {}
func (*Call) expr()     {}
func (*Case) expr()     {}
func (*Subquery) expr() {}
func (*TableArg) expr() {}
