// Package join pairs the rows of two inputs.
//
// Regular, window and interval joins are one symmetric hash join: each input stores its rows under
// their key and probes those of the other. They differ only in when a stored row can no longer
// match. The temporal join shares its storage and its output.
package join

import (
	"time"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

// The inputs of a join.
const (
	left  = 0
	right = 1
)

// Spec describes a join. Keep and Condition number the left input's columns, then the right's.
type Spec struct {
	Inputs [2]Input
	// NullSafe says for each key whether NULL matches NULL.
	NullSafe []bool
	// Condition, if not nil, must also hold for a pair whose keys match.
	Condition *Condition
	// Keep lists the output columns.
	Keep []int
	// Semi and Anti give no pairs, but the left rows that have a match, or that have none.
	Semi, Anti bool

	// Final holds back a row without a match until none can come, rather than emit it and take it
	// back. Window and Interval imply it.
	Final bool
	// Lookup joins a left row with the right rows of the moment, and never revises the result.
	Lookup bool
	// At most one of Window and Interval is set.
	Window   *Window
	Interval *Interval
}

// Input describes one input of a join.
type Input struct {
	Columns []types.Type
	Keys    []int
	// Outer pads the rows of this input that have no match.
	Outer bool
	// Retracts is false for an insert-only input.
	Retracts bool
	// Time is the column of the window's end in a window join, and of the time in an interval or
	// temporal join.
	Time int
}

// Condition is a test of pairs.
type Condition struct {
	// Columns are those that it reads. Test numbers them from zero.
	Columns []int
	Test    expr.Expr
	Env     expr.Env
}

// Window says that rows match only within a window, whose end is among the keys.
type Window struct {
	// Zone is set if the watermark is an instant, and so has to be moved to the wall clock.
	Zone *time.Location
}

// Interval says that Lower <= left time - right time <= Upper for every match.
type Interval struct {
	Lower, Upper int64
	// Processing is true if the times are processing times.
	Processing bool
}

// exists reports whether the join only asks if a left row has a match.
func (s *Spec) exists() bool { return s.Semi || s.Anti }

// locate returns the input that a column of both belongs to, and its index there.
func (s *Spec) locate(column int) (input, index int) {
	if width := len(s.Inputs[left].Columns); column >= width {
		return right, column - width
	}
	return left, column
}
