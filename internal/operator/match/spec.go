// Package match finds row patterns: MATCH_RECOGNIZE.
//
// A pattern is a sequence of variables, each with a count, and a match has no gaps. So an attempt
// at a match is only the positions at which its variables' rows start, and all the attempts of a
// partition share one list of rows.
//
// As in Flink, a greedy variable gives no row back, and of the attempts from one row the first
// to finish wins. A match waits until no attempt from an earlier row is open.
package match

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// Spec describes a pattern, and the row that each match gives.
type Spec struct {
	Env     expr.Env
	Columns []types.Type
	Keys    []int
	// OrderBy starts with a timestamp, ascending. With ProcessingTime, rows do not wait for a watermark.
	OrderBy        []state.Order
	ProcessingTime bool
	Pattern        []Variable
	// Within, if not zero, is the time that a match must be shorter than.
	Within int64
	Skip   syntax.SkipKind
	// SkipTo is the variable of SkipToFirst and SkipToLast.
	SkipTo int
	// Operands are the columns that conditions and Outputs refer to.
	Operands []Operand
	Outputs  []expr.Expr
}

// Variable is a part of a pattern.
type Variable struct {
	Name     string
	Min, Max int
	// Greedy keeps the next variable, which must be a required one, from any row that satisfies Condition.
	Greedy bool
	// Condition is nil if every row satisfies it.
	Condition expr.Expr
}

// AnyVariable stands for all the rows of a match.
const AnyVariable = -1

// Operand is a value taken from the rows of a variable. In a condition, they include the row
// that is being tested.
type Operand struct {
	Type     types.Type
	Variable int
	// Aggregate, if set, aggregates Args of those rows.
	Aggregate *aggregate.Call
	Args      []expr.Expr
	// MatchTime asks for the time at which the match became certain.
	MatchTime bool
	// Otherwise the value is Column of the row that lies Offset rows before the last of them, or with
	// First that many after the first.
	Column int
	First  bool
	Offset int
}
