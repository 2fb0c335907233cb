package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/types"
)

// SortKey orders rows by a column.
type SortKey struct {
	Column     int
	Descending bool
	// NullsFirst puts NULL first in the result, whichever the direction.
	NullsFirst bool
}

// NoLimit is the Limit of a Sort that passes every row.
const NoLimit = -1

// Sort is ORDER BY, OFFSET and LIMIT. Its columns are its input's.
// In streaming mode OrderBy is empty or starts with a time attribute, ascending; ORDER BY with
// LIMIT becomes a Rank there.
type Sort struct {
	Base
	Input         Node
	OrderBy       []SortKey
	Offset, Limit int64
}

// RankFunction is a way to number rows.
type RankFunction uint8

// The rank functions.
const (
	RowNumber RankFunction = iota
	GappedRank
	DenseRank
)

// String returns the function's name in SQL.
func (f RankFunction) String() string { return [...]string{"ROW_NUMBER", "RANK", "DENSE_RANK"}[f] }

// Rank passes the rows whose number within their partition is from First to Last. Of rows that
// tie, the earlier to arrive comes first. Its columns are its input's, then if Numbered a BIGINT.
type Rank struct {
	Base
	Input       Node
	Function    RankFunction
	PartitionBy []int
	OrderBy     []SortKey
	First, Last int64
	Numbered    bool
	// Deduplicate is set if Last is 1 and OrderBy is one time attribute of this kind. If that is
	// descending, the later of two rows that tie wins.
	Deduplicate TimeKind
	// Attached is set for a window Top-N, in streaming mode. Its columns are among PartitionBy.
	Attached *Attached
}

// FrameBoundKind is the form of one end of a Frame.
type FrameBoundKind uint8

// The forms of a FrameBound, in the order of the rows that they reach.
const (
	UnboundedPreceding FrameBoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameBound is one end of a Frame.
type FrameBound struct {
	Kind FrameBoundKind
	// Offset is set for Preceding and Following. It counts rows, or for RANGE the units in which
	// the one sort key is stored: microseconds, days, or the last digit of a DECIMAL. For a FLOAT or
	// DOUBLE key, Distance is set instead.
	Offset   int64
	Distance float64
}

// Frame says which rows of its partition a row's aggregates cover.
type Frame struct {
	// Rows is false for RANGE.
	Rows       bool
	Start, End FrameBound
}

// Over computes window functions that share a window. Its columns are its input's, then Calls.
type Over struct {
	Base
	Input       Node
	PartitionBy []int
	OrderBy     []SortKey
	// Time is set if OrderBy starts with a time attribute, ascending.
	Time TimeKind
	// Frame is always filled in. Ranking functions, LAG and LEAD ignore it.
	Frame Frame
	Calls []Call
}

// Inputs returns Input.
func (n *Sort) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Rank) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Over) Inputs() []Node { return []Node{n.Input} }

func (n *Sort) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }
func (n *Rank) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }
func (n *Over) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }

func (n *Sort) derive() []Column { return n.Input.Columns() }

func (n *Rank) derive() []Column {
	columns := n.Input.Columns()
	switch {
	case n.Attached != nil:
	case n.Deduplicate != NotTime:
		columns = unwindowed(columns)
	default:
		columns = plain(columns)
	}
	if !n.Numbered {
		return columns
	}
	return slices.Concat(columns, []Column{{Name: "$rank", Type: types.Of(types.BigInt).Required()}})
}

func (n *Over) derive() []Column { return slices.Concat(n.Input.Columns(), resultsOf(n.Calls)) }
