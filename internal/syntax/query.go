package syntax

// Query is [WITH ...] body [ORDER BY ...] [LIMIT ...] [OFFSET ...]. It is also a Statement.
type Query struct {
	Pos
	With    []CommonTable
	Body    QueryBody
	OrderBy []OrderItem
	Limit   Expr // of LIMIT or FETCH, or nil
	Offset  Expr // or nil
}

// CommonTable is an entry of WITH.
type CommonTable struct {
	Name    Ident
	Columns []Ident
	Query   *Query
}

// QueryBody is *Select, *SetOp, *Values, or a *Query in parentheses. TABLE t becomes SELECT * FROM t.
type QueryBody interface {
	Node
	queryBody()
}

// Select is one SELECT. Clauses left out are nil.
type Select struct {
	Pos
	Hints    []Hint
	Distinct bool
	Items    []SelectItem
	From     TableExpr
	Where    Expr
	GroupBy  []Expr // GROUP BY () is one "ROW" Call with no arguments
	Having   Expr
	Windows  []NamedWindow
	Qualify  Expr
}

// SelectItem is an expression, or a *Star, and its optional alias.
type SelectItem struct {
	Expr  Expr
	Alias Ident
}

// NamedWindow is an entry of a WINDOW clause.
type NamedWindow struct {
	Name   Ident
	Window *Window
}

// SetOp combines two queries.
type SetOp struct {
	Pos
	Op          string // "UNION", "INTERSECT" or "EXCEPT"
	All         bool
	Left, Right QueryBody
}

// Values is VALUES (...), (...).
type Values struct {
	Pos
	Rows [][]Expr
}

// Hint is an entry of /*+ ... */: NAME, NAME(a, b) or NAME('k' = 'v').
type Hint struct {
	Pos
	Name    string // in upper case
	Args    []string
	Options []Option
}

// Option is 'key' = 'value'. Its position is the key's.
type Option struct {
	Pos
	Key, Value string
}

// TableExpr is a part of FROM: *Table, *Derived, *TableFunction, *Unnest, *Join, *MatchRecognize,
// or *Aliased around one of them.
type TableExpr interface {
	Node
	tableExpr()
}

// Table names a table, a view or an entry of WITH.
type Table struct {
	Pos
	Name  *Name
	Hints []Hint
	AsOf  Expr // FOR SYSTEM_TIME AS OF, or nil
}

// Derived is [LATERAL] (query).
type Derived struct {
	Pos
	Lateral bool
	Query   *Query
}

// TableFunction is [LATERAL] TABLE(f(...)), or f(...) alone. Window functions such as TUMBLE are among them.
type TableFunction struct {
	Pos
	Lateral bool
	Call    *Call
}

// Unnest is UNNEST(...) [WITH ORDINALITY].
type Unnest struct {
	Pos
	Args       []Expr
	Ordinality bool
}

// Aliased is table AS alias [(columns)].
type Aliased struct {
	Pos
	Table   TableExpr
	Alias   Ident
	Columns []Ident
}

// JoinKind is the kind of a Join.
type JoinKind uint8

// The kinds of join. A comma is a CrossJoin, and joins group from the left.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	CrossJoin
)

// Join joins two tables. At most one of Natural, On and Using is set.
type Join struct {
	Pos
	Kind        JoinKind
	Left, Right TableExpr
	Natural     bool
	On          Expr
	Using       []Ident
}

// SkipKind is the strategy of AFTER MATCH SKIP.
type SkipKind uint8

// The strategies. SkipToNextRow is the default.
const (
	SkipToNextRow SkipKind = iota
	SkipPastLastRow
	SkipToFirst
	SkipToLast
)

// MatchRecognize is Input MATCH_RECOGNIZE (...).
type MatchRecognize struct {
	Pos
	Input       TableExpr
	PartitionBy []Expr
	OrderBy     []OrderItem
	Measures    []SelectItem
	AllRows     bool
	Skip        SkipKind
	SkipTo      Ident // the variable of SkipToFirst and SkipToLast
	Pattern     []PatternTerm
	Within      *Interval    // or nil
	Define      []SelectItem // Alias is the variable and Expr its condition
}

// Unlimited is the Max of a PatternTerm that may repeat without end.
const Unlimited = -1

// PatternTerm is a pattern variable and how often it repeats. The parser refuses groups,
// alternatives and permutations, which Flink lacks too.
type PatternTerm struct {
	Variable  Ident
	Min, Max  int
	Reluctant bool
}

func (*Query) queryBody()  {}
func (*Select) queryBody() {}
func (*SetOp) queryBody()  {}
func (*Values) queryBody() {}

func (*Table) tableExpr()          {}
func (*Derived) tableExpr()        {}
func (*TableFunction) tableExpr()  {}
func (*Unnest) tableExpr()         {}
func (*Aliased) tableExpr()        {}
func (*Join) tableExpr()           {}
func (*MatchRecognize) tableExpr() {}
