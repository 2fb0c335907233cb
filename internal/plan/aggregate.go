package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

// NoFilter is the Filter of a Call that has none.
const NoFilter = -1

// Call is a call of an aggregate or window function.
type Call struct {
	// Name is in upper case.
	Name string
	// Function is nil for the functions that only OVER has: ROW_NUMBER, RANK, DENSE_RANK,
	// PERCENT_RANK, CUME_DIST, NTILE(n), and LAG and LEAD, which always have the arguments value,
	// offset (a constant BIGINT) and default.
	Function *aggregate.Function
	// Args are input columns that have the types that the function asks for.
	Args []int
	// Constants has for each of Args its value, or nil if that is not constant.
	Constants []*expr.Literal
	// Filter is a BOOLEAN input column that must be TRUE for a row to count, or NoFilter.
	Filter   int
	Distinct bool
	// IgnoreNulls is IGNORE NULLS or ABSENT ON NULL.
	IgnoreNulls bool
	Type        types.Type
}

// Aggregate has a row for each group. Its columns are Keys, then Calls; either may be empty.
// With no Keys it has one row even for no input, in batch mode.
type Aggregate struct {
	Base
	Input Node
	Keys  []int
	Calls []Call
}

// Inputs returns Input.
func (n *Aggregate) Inputs() []Node { return []Node{n.Input} }

func (n *Aggregate) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }

func (n *Aggregate) derive() []Column {
	return slices.Concat(plain(Pick(n.Input.Columns(), n.Keys)), resultsOf(n.Calls))
}

func resultsOf(calls []Call) []Column {
	columns := make([]Column, len(calls))
	for i, call := range calls {
		columns[i] = Column{Name: call.Name, Type: call.Type}
	}
	return columns
}
