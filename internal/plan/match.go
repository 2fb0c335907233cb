package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// Match is MATCH_RECOGNIZE with one row per match. Its columns are PartitionBy, then Measures.
// The expressions of Pattern and Measures refer to Operands as their columns.
// Rules treat it as reading all of its input's columns, and never move them.
type Match struct {
	Base
	Input       Node
	PartitionBy []int
	// OrderBy starts with a timestamp, ascending, which is a time attribute of the kind Time.
	OrderBy []SortKey
	Time    TimeKind
	Pattern []Variable
	// Within, if not zero, is the microseconds that a match must be shorter than.
	Within int64
	Skip   syntax.SkipKind
	// SkipTo is the variable of SkipToFirst and SkipToLast.
	SkipTo   int
	Operands []Operand
	Measures []Measure
}

// Variable is a pattern variable and how often it repeats. Max may be syntax.Unlimited.
type Variable struct {
	Name     string
	Min, Max int
	// Greedy keeps the later variables from any row that satisfies Condition.
	Greedy bool
	// Condition is nil if every row satisfies it.
	Condition expr.Expr
}

// AnyVariable stands for all the rows of a match.
const AnyVariable = -1

// Operand is a value taken from the rows that a variable has matched so far.
type Operand struct {
	Type     types.Type
	Variable int
	// Call, if set, aggregates those rows. Its columns are Args, which are over the input.
	Call *Call
	Args []expr.Expr
	// MatchTime is set for MATCH_ROWTIME.
	MatchTime bool
	// Otherwise the value is Column of the row that lies Offset rows before the last of them, or with
	// First that many after the first.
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
