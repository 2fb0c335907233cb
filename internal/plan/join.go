package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
)

// JoinKind says which rows a join gives.
type JoinKind uint8

// The kinds of join. Semi gives the left rows that have a match, and Anti those that have none.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
	Semi
	Anti
)

func (k JoinKind) String() string {
	return [...]string{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"}[k]
}

// PadsLeft reports whether the left columns are NULL for a right row with no match.
func (k JoinKind) PadsLeft() bool { return k == Right || k == Full }

// PadsRight reports whether the right columns are NULL for a left row with no match.
func (k JoinKind) PadsRight() bool { return k == Left || k == Full }

// JoinKey pairs a column of the left input with one of the right whose values are stored alike.
type JoinKey struct {
	Left, Right int
	// NullSafe makes NULL match NULL.
	NullSafe bool
}

// Pairing says which rows of two inputs match, and what is passed on of them.
// Condition and Keep refer to the left input's columns followed by the right's.
type Pairing struct {
	Left, Right Node
	// Keys may be empty.
	Keys []JoinKey
	// Condition must also be TRUE. It is nil if there is none, and is evaluated only for pairs
	// whose keys match.
	Condition expr.Expr
	// Keep lists the output columns, in ascending order.
	Keep []int
}

// Inputs returns Left and Right.
func (p *Pairing) Inputs() []Node { return []Node{p.Left, p.Right} }

// Both returns the columns that Condition and Keep refer to.
func (p *Pairing) Both() []Column { return slices.Concat(p.Left.Columns(), p.Right.Columns()) }

func (p *Pairing) output(kind JoinKind) []Column {
	both := p.Both()
	for i := range both {
		if left := i < Width(p.Left); left && kind.PadsLeft() || !left && kind.PadsRight() {
			both[i].Type.NotNull = false
		}
	}
	return Pick(both, p.Keep)
}

// Join joins two inputs. At most one of Interval and Windows is set, the latter only in
// streaming mode. They say when rows can be dropped and results are final: Keys and Condition
// imply them.
type Join struct {
	Base
	Pairing
	Kind JoinKind
	// NullAware marks the Anti join of NOT IN, which has one key and no Condition: a NULL on either
	// side matches every row of the other.
	NullAware bool
	Interval  *Interval
	// Windows are those of the left and the right input. Their bounds are among Keys.
	Windows *[2]Attached
}

// Interval says that Lower <= left time - right time <= Upper, in microseconds, for every match.
type Interval struct {
	Time TimeKind
	// LeftTime is a column of the left input, and RightTime one of the right.
	LeftTime, RightTime int
	Lower, Upper        int64
}

// TemporalJoin joins each left row with the version of a right row that holds at the left row's time.
// It needs every change to Right, in batch mode too. A row that adds replaces the version with its
// VersionKey, even in an insert-only stream.
type TemporalJoin struct {
	Base
	Pairing
	// Outer keeps the left rows that have no match.
	Outer bool
	// Time is ProcessingTime if the latest rows are meant. RightTime is then -1, and VersionKey may be empty.
	Time TimeKind
	// LeftTime is a column of the left input, and RightTime one of the right.
	LeftTime, RightTime int
	// VersionKey are the columns of the right input that identify a row. In event time they are
	// exactly the Right columns of Keys, in the same order.
	VersionKey []int
}

func (n *Join) withInputs(in []Node) Node { c := *n; c.Left, c.Right = in[0], in[1]; return &c }

func (n *TemporalJoin) withInputs(in []Node) Node { c := *n; c.Left, c.Right = in[0], in[1]; return &c }

func (n *Join) derive() []Column {
	if n.Interval == nil && n.Windows == nil {
		return plain(n.output(n.Kind))
	}
	return n.output(n.Kind)
}

// Kind returns Left or Inner.
func (n *TemporalJoin) Kind() JoinKind {
	if n.Outer {
		return Left
	}
	return Inner
}

func (n *TemporalJoin) derive() []Column {
	columns := n.output(n.Kind())
	for i, source := range n.Keep {
		if source >= Width(n.Left) {
			columns[i] = columns[i].plain()
		}
	}
	return columns
}
