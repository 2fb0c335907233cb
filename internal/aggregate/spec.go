package aggregate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/types"
)

// NoFilter is the Filter of a call that takes every row.
const NoFilter = -1

// Call is a use of a function on columns of the input, which have the types that Resolve asked for.
type Call struct {
	Function *Function
	Args     []int
	Distinct bool
	// Filter is a BOOLEAN column, or NoFilter.
	Filter int
	// IgnoreNulls is IGNORE NULLS or ABSENT ON NULL.
	IgnoreNulls bool
	Type        types.Type
}

// Spec is a list of calls over one input.
type Spec struct {
	Input []types.Type
	Calls []Call
	// Retracts says that rows may be taken back, which makes some calls keep every value.
	Retracts bool
	// Slides says that every row is retracted in its turn, as from a sliding frame, so that errors of
	// rounding must not build up. Such entries cannot be merged.
	Slides bool
	// Lasting promises that no entry is merged, reset or deleted, except when it is empty or expires.
	Lasting bool
}

// Ordered reports whether the results depend on the order of the rows.
func (s Spec) Ordered() bool {
	return slices.ContainsFunc(s.Calls, func(c Call) bool { return c.Function.Ordered })
}

// Signature spells out what decides the meaning of stored entries. It numbers columns in the order
// of their use, as their places in the input do not matter.
func (s Spec) Signature() string {
	var used []int
	name := func(column int) string {
		if !slices.Contains(used, column) {
			used = append(used, column)
		}
		return fmt.Sprintf("$%d %s", slices.Index(used, column), s.Input[column].Nullable())
	}
	calls := make([]string, len(s.Calls))
	for i, call := range s.Calls {
		var parts []string
		if call.Distinct {
			parts = append(parts, "DISTINCT")
		}
		for _, arg := range call.Args {
			parts = append(parts, name(arg))
		}
		if call.IgnoreNulls {
			parts = append(parts, "IGNORE NULLS")
		}
		if call.Filter != NoFilter {
			parts = append(parts, "FILTER", name(call.Filter))
		}
		calls[i] = call.Function.Name + "(" + strings.Join(parts, " ") + ")"
	}
	return "[" + strings.Join(calls, ", ") + "]"
}

// Results returns the type of each call.
func (s Spec) Results() []types.Type {
	results := make([]types.Type, len(s.Calls))
	for i, call := range s.Calls {
		results[i] = call.Type
	}
	return results
}
