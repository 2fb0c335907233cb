// Package rank orders rows: Top-N, deduplication, ORDER BY and LIMIT.
package rank

import (
	"time"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
)

// Function is a way to number rows.
type Function uint8

// ROW_NUMBER, RANK and DENSE_RANK.
const (
	RowNumber Function = iota
	Gapped
	Dense
)

// Release says when the rows of a key are emitted.
type Release uint8

// Only Continuously takes rows back.
const (
	// Continuously emits what each batch changes.
	Continuously Release = iota
	// AtEnd waits for the end of the input.
	AtEnd
	// AtWindowEnd waits until the window that ends at the Time column closes.
	AtWindowEnd
	// AtEventTime, for the first row by the Time column, waits until the watermark reaches it.
	AtEventTime
	// AtOnce, with no OrderBy, passes on the first row to arrive.
	AtOnce
)

// Spec describes a Top-N: the rows of each key whose number is from First to Last.
type Spec struct {
	Columns     []types.Type
	Keys        []int
	OrderBy     []state.Order
	Function    Function
	First, Last int64
	// Numbered adds the number as a last column.
	Numbered bool
	// LaterWins, for the single best row of an insert-only input, prefers the later of two that tie.
	LaterWins bool
	// Retracts is false for an insert-only input.
	Retracts bool

	Release Release
	Time    int
	// Zone, for AtWindowEnd, is set if the watermark is an instant and has to be moved to the wall clock.
	Zone *time.Location
}

// New returns an instance of a Top-N.
func New(spec *Spec, ctx *operator.Context) operator.Keyed {
	if spec.Function == RowNumber && spec.First == 1 && spec.Last == 1 && !spec.Retracts {
		return newBest(spec, ctx)
	}
	return newTopN(spec, ctx)
}
