// Package over computes window functions: aggregates over a frame of each row's partition, ranks,
// LAG and LEAD.
//
// A few cursors move through a partition's rows, in order and never back: the current
// row, the two ends of the frame, and one for each LAG or LEAD. So each row enters and leaves
// the accumulators once, whatever the size of the frame.
package over

import (
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
)

// Mode says when a row's results are computed.
type Mode uint8

// In EventTime and ProcessingTime, OrderBy starts with such a time, ascending, and LooksAhead is false.
const (
	// AtEnd waits for the end of the input.
	AtEnd Mode = iota
	// EventTime waits until the watermark reaches the row.
	EventTime
	// ProcessingTime takes rows as they come.
	ProcessingTime
	// Updating emits results at once and revises them. It is the only mode that takes retractions.
	Updating
)

// Function is a kind of window function.
type Function uint8

// The window functions. Neighbour is LAG or LEAD.
const (
	Aggregate Function = iota
	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile
	Neighbour
)

// Call is a use of a window function.
type Call struct {
	Function Function
	Type     types.Type
	// Aggregate is set for that function.
	Aggregate aggregate.Call
	// N is the number of tiles, or how far after the current row the neighbour is.
	N int64
	// Value is the column that is read of the neighbour, and Default that of the current row if it has none.
	Value, Default int
}

// Bound is one end of a frame, relative to the current row.
type Bound struct {
	Unbounded bool
	// Offset is negative for PRECEDING. It counts rows, or the units in which the one sort key is
	// stored. For a sort key of floats, Distance is set instead.
	Offset   int64
	Distance float64
}

// Frame says which rows the aggregates cover.
type Frame struct {
	// Rows is false for RANGE.
	Rows       bool
	Start, End Bound
}

// Spec describes window functions that share a window. Their results follow the input's columns.
type Spec struct {
	Columns []types.Type
	Keys    []int
	OrderBy []state.Order
	Frame   Frame
	Calls   []Call
	Mode    Mode
}

// LooksAhead reports whether a row's results depend on rows that sort after it.
func (s *Spec) LooksAhead() bool {
	for _, call := range s.Calls {
		switch end := s.Frame.End; call.Function {
		case Aggregate:
			if end.Unbounded || end.Offset > 0 || end.Distance > 0 {
				return true
			}
		case Neighbour:
			if call.N > 0 {
				return true
			}
		case PercentRank, CumeDist, Ntile:
			return true
		}
	}
	return false
}

func (s *Spec) aggregates() aggregate.Spec {
	spec := aggregate.Spec{Input: s.Columns, Retracts: !s.Frame.Start.Unbounded, Slides: !s.Frame.Start.Unbounded}
	for _, call := range s.Calls {
		if call.Function == Aggregate {
			spec.Calls = append(spec.Calls, call.Aggregate)
		}
	}
	return spec
}

func (s *Spec) results() []types.Type {
	results := make([]types.Type, len(s.Calls))
	for i, call := range s.Calls {
		results[i] = call.Type
	}
	return results
}
