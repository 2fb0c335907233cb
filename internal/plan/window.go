package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/types"
)

// WindowKind is a way to cut time into windows.
type WindowKind uint8

// The kinds of window.
const (
	Tumble WindowKind = iota
	Hop
	Cumulate
	Session
)

// String returns the name of the kind's table function.
func (k WindowKind) String() string { return [...]string{"TUMBLE", "HOP", "CUMULATE", "SESSION"}[k] }

// Window defines windows. Lengths are microseconds.
type Window struct {
	Kind WindowKind
	// Size is the length of a window, the greatest length of CUMULATE, or the gap of SESSION.
	Size int64
	// Slide is the slide of HOP or the step of CUMULATE; for TUMBLE it equals Size. The Size of HOP
	// need not be a multiple of it.
	Slide  int64
	Offset int64
	// Zoned is true over a TIMESTAMP_LTZ: the windows' bounds are then on the job's wall clock.
	Zoned bool
	// Processing is true over processing time.
	Processing bool
}

// Columns returns window_start, window_end and window_time.
func (w Window) Columns() []Column {
	bound := types.Sized(types.Timestamp, 3).Required()
	instant := Column{Name: "window_time", Type: bound, Time: EventTime, Edge: WindowTime, Window: w}
	if w.Zoned {
		instant.Type.Kind = types.TimestampLTZ
	}
	if w.Processing {
		instant.Time = ProcessingTime
	}
	return []Column{
		{Name: "window_start", Type: bound, Edge: WindowStart, Window: w},
		{Name: "window_end", Type: bound, Edge: WindowEnd, Window: w},
		instant,
	}
}

// Attached says that rows carry their window in two columns, so a result for it is final once the
// watermark has reached the window's end.
type Attached struct {
	Window     Window
	Start, End int
}

// WindowTable gives each row once for each window that holds the timestamp in its column Time.
// Its columns are the input's, then window_start and window_end, which are TIMESTAMP(3), and
// window_time, which is 1 ms before the end, and a TIMESTAMP_LTZ(3) if the window is Zoned.
type WindowTable struct {
	Base
	Input  Node
	Window Window
	Time   int
	// PartitionBy is set only for SESSION.
	PartitionBy []int
}

// WindowAggregate gives one final row for each group and window. Its columns are Keys, then Calls,
// then the three that a WindowTable adds. Sessions are formed per group.
type WindowAggregate struct {
	Base
	Input  Node
	Window Window
	// Time is the column that decides a row's windows. It is -1 if Attached is set.
	Time int
	// Attached is set if each input row is in one window already. Keys do not repeat its columns.
	Attached *Attached
	Keys     []int
	Calls    []Call
}

// Inputs returns Input.
func (n *WindowTable) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *WindowAggregate) Inputs() []Node { return []Node{n.Input} }

func (n *WindowTable) withInputs(in []Node) Node     { c := *n; c.Input = in[0]; return &c }
func (n *WindowAggregate) withInputs(in []Node) Node { c := *n; c.Input = in[0]; return &c }

func (n *WindowTable) derive() []Column {
	if n.Window.Kind == Session {
		return slices.Concat(plain(n.Input.Columns()), n.Window.Columns())
	}
	return slices.Concat(unwindowed(n.Input.Columns()), n.Window.Columns())
}

func (n *WindowAggregate) derive() []Column {
	return slices.Concat(plain(Pick(n.Input.Columns(), n.Keys)), resultsOf(n.Calls), n.Window.Columns())
}
