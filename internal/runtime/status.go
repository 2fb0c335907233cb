package runtime

import (
	"cmp"
	"slices"

	"github.com/runnel-sql/runnel/internal/operator"
)

// Progress is how far an execution has come.
type Progress struct {
	RowsRead    int64 `json:"rowsRead"`
	RowsWritten int64 `json:"rowsWritten"`
	// Done is the share of the input that has been read, or -1 if that is unbounded or of unknown size.
	Done float64 `json:"done"`
}

// Progress may be called at any time, and is cheap.
func (e *Execution) Progress() Progress {
	var progress Progress
	var size, read int64
	sized := true
	for _, s := range e.sources {
		progress.RowsRead += s.rows.Load()
		size, read = size+s.size.Load(), read+s.sizeRead.Load()
		sized = sized && s.node.Source.Source.Bounded()
	}
	for _, s := range e.stages {
		if s.node.Sink != nil {
			progress.RowsWritten += s.rows.Load()
		}
	}
	if progress.Done = -1; sized && size > 0 {
		progress.Done = min(1, float64(read)/float64(size))
	}
	return progress
}

// NodeStatus is the present state of a source, a keyed node or a sink. Times are microseconds, and
// nil where there is none yet.
type NodeStatus struct {
	Name string `json:"name"`
	// Rows counts those that a source has read, or another node has been given.
	Rows       int64  `json:"rows"`
	StateBytes int64  `json:"stateBytes,omitempty"`
	Watermark  *int64 `json:"watermark,omitempty"`
	// WaitsFor is the watermark that the node's earliest window or timer needs.
	WaitsFor *int64 `json:"waitsFor,omitempty"`
	// Splits lists the active splits of a source with watermarks, the one that holds it back first.
	Splits []SplitStatus `json:"splits,omitempty"`
}

// SplitStatus is the present state of a split.
type SplitStatus struct {
	ID        string `json:"id"`
	Watermark *int64 `json:"watermark,omitempty"`
	Idle      bool   `json:"idle,omitempty"`
}

// Status describes the nodes, without waiting for busy ones. Call it between Open and Close.
func (e *Execution) Status() []NodeStatus {
	var nodes []NodeStatus
	for _, s := range e.sources {
		nodes = append(nodes, s.status())
	}
	_ = e.eachStage(func(s *stage) error {
		nodes = append(nodes, s.status())
		return nil
	})
	return nodes
}

func knownTime(time int64) *int64 {
	if time == operator.StartOfTime || time == operator.EndOfTime {
		return nil
	}
	return &time
}

func (s *source) status() NodeStatus {
	status := NodeStatus{Name: s.node.Name, Rows: s.rows.Load()}
	if len(s.eventTimes) == 0 {
		return status
	}
	status.Watermark = knownTime(s.eventTimes[0].clock.time.Load())
	s.mu.Lock()
	defer s.mu.Unlock()
	holding := func(sp *split) int64 {
		if sp.idle {
			return operator.EndOfTime
		}
		return sp.watermark()
	}
	byHolding := func(a, b *split) int { return cmp.Compare(holding(a), holding(b)) }
	for _, sp := range slices.SortedStableFunc(slices.Values(s.active), byHolding) {
		status.Splits = append(status.Splits, SplitStatus{sp.ID, knownTime(sp.watermark()), sp.idle})
	}
	return status
}

func (s *stage) status() NodeStatus {
	status := NodeStatus{Name: s.node.Name, Rows: s.rows.Load(), Watermark: knownTime(s.watermark.Load())}
	earliest := operator.EndOfTime
	for _, p := range s.partitions {
		if p.store != nil {
			status.StateBytes += p.store.Size()
			earliest = min(earliest, p.nextTimer.Load())
		}
	}
	status.WaitsFor = knownTime(earliest)
	return status
}
