package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// Match is MATCH_RECOGNIZE with one row per match. Its columns are PartitionBy, then Measures.
// The expressions of Variables and Measures refer to Operands as their columns.
// Rules treat it as reading all of its input's columns, and never move them.
type Match struct {
	Base
	Input       Node
	PartitionBy []int
	// OrderBy starts with a timestamp, ascending, which is a time attribute of the kind Time.
	OrderBy   []SortKey
	Time      TimeKind
	Variables []Variable
	Pattern   []PatternTerm
	// Within is the greatest length of a match in microseconds, or 0.
	Within int64
	Skip   syntax.SkipKind
	// SkipTo is the variable of SkipToFirst and SkipToLast.
	SkipTo   int
	Operands []Operand
	Measures []Measure
}

// Variable is a pattern variable. Condition is nil if every row satisfies it.
type Variable struct {
	Name      string
	Condition expr.Expr
}

// PatternTerm is a variable and how often it repeats. Max may be syntax.Unlimited.
type PatternTerm struct {
	Variable, Min, Max int
	Reluctant          bool
}

// AnyVariable stands for all the rows of a match.
const AnyVariable = -1

// Operand is a value taken from the rows that a variable has matched so far.
type Operand struct {
	Type     types.Type
	Variable int
	// Call, if set, aggregates those rows. Otherwise the value is Column of the row that lies
	// Offset rows before the last of them, or with First that many after the first.
	Call   *Call
	Column int
	First  bool
	Offset int
}

// Measure is an output column of a Match. Time is set for MATCH_ROWTIME and MATCH_PROCTIME.
type Measure struct {
	Name string
	Expr expr.Expr
	Time TimeKind
}

// Inputs returns Input.
func (n *Match) Inputs() []Node { return []Node{n.Input} }

func (n *Match) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }

func (n *Match) derive() []Column {
	columns := slices.Grow(plain(Pick(n.Input.Columns(), n.PartitionBy)), len(n.Measures))
	for _, m := range n.Measures {
		columns = append(columns, Column{Name: m.Name, Type: m.Expr.Type(), Time: m.Time})
	}
	return columns
}
