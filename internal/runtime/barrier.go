package runtime

import (
	"context"
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
)

// Snapshot is all that a barrier takes but the operators' records. Checkpoints store it as JSON.
type Snapshot struct {
	Number int64                `json:"number"`
	Nodes  map[string]NodeState `json:"nodes"`
}

// NodeState is a node's part of a snapshot.
type NodeState struct {
	// Finished is true of a source or operator that has delivered its last row. Its records are void.
	Finished bool `json:"finished,omitempty"`
	// Watermark is that of a keyed node's input, and Output that of its output.
	Watermark int64                 `json:"watermark"`
	Output    int64                 `json:"output"`
	Splits    map[string]SplitState `json:"splits,omitempty"`
	Pending   [][]byte              `json:"pending,omitempty"`
}

// SplitState is how far a split has been read.
type SplitState struct {
	Position []byte `json:"position,omitempty"`
	Done     bool   `json:"done,omitempty"`
	// Watermarks are by the ID of the Watermark node.
	Watermarks map[string]int64 `json:"watermarks,omitempty"`
}

// of may be called on nil.
func (s *Snapshot) of(node *Node) NodeState {
	if s != nil {
		if saved, ok := s.Nodes[node.ID]; ok {
			return saved
		}
	}
	return NodeState{Watermark: operator.StartOfTime, Output: operator.StartOfTime}
}

// Barrier says what to do while the job stands still.
type Barrier struct {
	Number int64
	// Last is true once Run has returned.
	Last bool
	// Save, if not nil, receives the records that have changed since the last barrier that had it.
	Save func(node *Node, record *state.Record) error
	// Also, if not nil, is called before rows move again.
	Also func() error
}

// Barrier holds the job still between chunks and takes a snapshot. Calls of it and of Commit alternate.
func (e *Execution) Barrier(barrier Barrier) (*Snapshot, error) {
	e.gate.Lock()
	defer e.gate.Unlock()
	if e.ctx.Err() != nil {
		return nil, context.Cause(e.ctx)
	}
	snapshot := &Snapshot{Number: barrier.Number, Nodes: map[string]NodeState{}}
	err := e.guard(func() error {
		for _, s := range e.sources {
			snapshot.Nodes[s.node.ID] = s.snapshot()
		}
		err := e.eachStage(func(s *stage) (err error) {
			snapshot.Nodes[s.node.ID], err = s.snapshot(barrier)
			return err
		})
		if err != nil || barrier.Also == nil {
			return err
		}
		return barrier.Also()
	})
	return snapshot, err
}

func (s *source) snapshot() NodeState {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := NodeState{Finished: s.finished, Splits: map[string]SplitState{}}
	if !s.e.Resumable {
		return saved
	}
	for id, sp := range s.known {
		watermarks := map[string]int64{}
		for i, t := range s.eventTimes {
			watermarks[t.node.ID] = sp.watermarks[i]
		}
		saved.Splits[id] = SplitState{Position: sp.currentPosition(true), Done: sp.done, Watermarks: watermarks}
	}
	return saved
}

func (s *stage) snapshot(barrier Barrier) (saved NodeState, err error) {
	saved = NodeState{Finished: s.finished, Watermark: s.watermark.Load(), Output: s.clock.time.Load()}
	if s.node.Sink != nil {
		saved.Pending, err = s.prepare(barrier.Number, barrier.Last)
		return saved, err
	}
	if s.finished || barrier.Save == nil {
		return saved, nil
	}
	for _, p := range s.partitions {
		if err := p.store.Changes(func(record *state.Record) error { return barrier.Save(s.node, record) }); err != nil {
			return saved, err
		}
	}
	return saved, nil
}

// Restore gives a keyed node one of its stored records, in the order that state.Store.Restore asks for.
func (e *Execution) Restore(node *Node, record *state.Record) error {
	s := e.stages[node]
	return e.guard(func() error { return s.partitions[s.partitionOf[record.Group]].store.Restore(record) })
}

// Commit publishes the output of a snapshot that has become durable.
func (e *Execution) Commit(snapshot *Snapshot) error {
	err := e.guard(func() error {
		return e.eachStage(func(s *stage) error {
			if s.writing == nil {
				return nil
			}
			return s.writing.Commit(e.ctx, snapshot.Number, snapshot.of(s.node).Pending)
		})
	})
	if err == nil && e.Resumable {
		e.acknowledge(snapshot)
	}
	return err
}

func (e *Execution) acknowledge(snapshot *Snapshot) {
	for _, s := range e.sources {
		acknowledging, ok := s.reading.(connector.Acknowledging)
		if !ok {
			continue
		}
		positions := map[string][]byte{}
		for id, saved := range snapshot.of(s.node).Splits {
			if saved.Position != nil {
				positions[id] = saved.Position
			}
		}
		if err := acknowledging.Acknowledge(e.ctx, positions); err != nil {
			e.Notify(fmt.Sprintf("%s: %v", s.node.Name, err))
		}
	}
}
