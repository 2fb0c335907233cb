package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/runtime"
)

// insert is the stored progress of one INSERT.
type insert struct {
	// ID is new each time that the INSERT starts over.
	ID    string `json:"id"`
	Batch bool   `json:"batch,omitempty"`
	// Nodes has the sources, keyed operators and sinks, by their IDs.
	Nodes map[string]storedNode `json:"nodes"`

	// Snapshot is nil before the first checkpoint.
	Snapshot *runtime.Snapshot   `json:"snapshot,omitempty"`
	Time     time.Time           `json:"time,omitzero"`
	Records  checkpoint.Contents `json:"records"`
	Letters  letterState         `json:"letters"`
	// Finished is true if the input had ended at the checkpoint.
	Finished bool `json:"finished,omitempty"`
	// Superseded is true if --fresh has been given since, and only the pending commit is of use.
	Superseded bool `json:"superseded,omitempty"`
}

type storedNode struct {
	Role      string `json:"role"`
	Name      string `json:"name"`
	Signature string `json:"signature"`
}

// The roles of nodes.
const (
	sourceRole   = "source"
	operatorRole = "operator"
	sinkRole     = "sink"
)

func newInsert(graph *runtime.Graph) insert {
	in := insert{ID: randomID(), Nodes: map[string]storedNode{}}
	if graph == nil {
		return in
	}
	in.Batch = graph.Batch
	for _, node := range graph.Nodes {
		switch {
		case node.Source != nil:
			in.Nodes[node.ID] = storedNode{sourceRole, node.Name, node.Signature}
		case node.Keyed != nil:
			in.Nodes[node.ID] = storedNode{operatorRole, node.Name, node.Signature}
		case node.Sink != nil:
			in.Nodes[node.ID] = storedNode{sinkRole, node.Name, node.Signature}
		}
	}
	return in
}

func (in insert) hasPending() bool {
	pending := func(n runtime.NodeState) bool { return len(n.Pending) > 0 }
	return in.Letters.Pending != "" || in.Snapshot != nil && slices.ContainsFunc(slices.Collect(maps.Values(in.Snapshot.Nodes)), pending)
}

// editNodes gives the insert a snapshot of its own, and returns its nodes.
func (in *insert) editNodes() map[string]runtime.NodeState {
	in.Snapshot = &runtime.Snapshot{Number: in.Snapshot.Number, Nodes: maps.Clone(in.Snapshot.Nodes)}
	return in.Snapshot.Nodes
}

// committed returns the progress as it is once the pending output has been published.
func (in insert) committed() insert {
	if in.Letters.Pending = ""; in.Snapshot == nil {
		return in
	}
	nodes := in.editNodes()
	for id, node := range nodes {
		node.Pending = nil
		nodes[id] = node
	}
	return in
}

// reconcile decides what of an INSERT's stored progress holds for the job as it is now, and stores that.
func (s *Script) reconcile(ctx context.Context, j *Job, f *folder) error {
	now := newInsert(j.Graph)
	old, found := f.insert(j.Insert)
	switch {
	case !found:
		return f.save(j.Insert, now)
	case old.Superseded:
		return s.startOver(ctx, j, f, old, now)
	case old.Snapshot == nil:
		now.ID = old.ID // so that the sinks find what a crash left
		return f.save(j.Insert, now)
	}
	resumed, err := s.carryOver(j, old, now)
	if err != nil {
		return err
	}
	if !resumed.Finished {
		s.Notify(fmt.Sprintf("resuming from checkpoint %d of %s", old.Snapshot.Number, old.Time.Local().Format(time.DateTime)))
		return f.save(j.Insert, resumed)
	}
	s.Notify(fmt.Sprintf("the INSERT into %s finished in an earlier run, and is not run again (--fresh would)", old.sinks()))
	j.note(func(p *Progress) { p.Skipped = true })
	return s.finishCommit(ctx, j, f, old)
}

func (s *Script) finishCommit(ctx context.Context, j *Job, f *folder, in insert) error {
	if !in.hasPending() {
		return nil
	}
	if err := s.newAttempt(ctx, j, f, in).settle(); err != nil {
		return err
	}
	return f.save(j.Insert, in.committed())
}

func (s *Script) startOver(ctx context.Context, j *Job, f *folder, old, now insert) error {
	if err := s.newAttempt(ctx, j, f, old).settle(); err != nil {
		return err
	}
	if old.Snapshot != nil {
		s.Notify(fmt.Sprintf("starting over; what earlier runs wrote to %s remains", old.sinks()))
	}
	// The sinks' pending output goes with the folder, so its commit is recorded first.
	if err := f.save(j.Insert, old.committed()); err != nil {
		return err
	}
	if err := disk.RemoveAll(f.fsys, f.insertDir(j.Insert)); err != nil {
		return err
	}
	return f.save(j.Insert, now)
}

func (in insert) sinks() string {
	var names []string
	for _, node := range in.Nodes {
		if node.Role == sinkRole {
			names = append(names, fmt.Sprintf("%s (%s)", node.Name, node.Signature))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " and ")
}

// carryOver returns the old progress as it applies to the new nodes, or refuses.
func (s *Script) carryOver(j *Job, old, now insert) (insert, error) {
	changed, differences := compareNodes(old, now)
	if len(differences) > 0 && (!s.ResetState || old.Finished) {
		waysOn := "Run it with --reset-state to keep the source positions and empty the operators that changed, or with --fresh to start over"
		if old.Finished {
			waysOn = "It had finished. Run the script with --fresh to start over"
		}
		return old, errors.New("the INSERT differs from the one in its checkpoint:\n  " + strings.Join(differences, "\n  ") + "\n" + waysOn)
	}
	for _, node := range j.Graph.Nodes {
		for _, input := range node.Inputs {
			// An emptied operator would never take back the rows that it gave those after it.
			if changed[input.From.ID] && input.From.Changes != connector.InsertOnly && node.Sink == nil {
				changed[node.ID] = true
			}
		}
	}
	resumed := old
	resumed.Nodes, resumed.Batch, resumed.Records = now.Nodes, now.Batch, old.Records.Clone()
	nodes := resumed.editNodes()
	for _, id := range slices.Sorted(maps.Keys(changed)) {
		if len(nodes[id].Pending) > 0 {
			return old, fmt.Errorf("%s has output to publish; run the script once more as it was, or start over with --fresh", old.Nodes[id].Name)
		}
		if old.Nodes[id].Role == operatorRole {
			s.Notify("dropping the state of " + old.Nodes[id].Name)
		}
		delete(nodes, id)
		resumed.Records.Forget(id)
	}
	for _, node := range j.Graph.Nodes {
		if changed[node.ID] && node.Keyed != nil {
			s.warnOfEndedInputs(node, node, nodes)
		}
	}
	return resumed, nil
}

// warnOfEndedInputs speaks up for what an emptied operator will never see again, such as a join's reference table.
func (s *Script) warnOfEndedInputs(emptied, node *runtime.Node, stored map[string]runtime.NodeState) {
	for _, input := range node.Inputs {
		if from := input.From; stored[from.ID].Finished {
			s.Notify(fmt.Sprintf("%s had ended and is not read again, so %s goes on without its rows; --fresh would read it", from.Name, emptied.Name))
		} else if from.Keyed == nil {
			s.warnOfEndedInputs(emptied, from, stored)
		}
	}
}

// compareNodes returns the IDs of the nodes whose stored state does not hold, and says why.
func compareNodes(old, now insert) (changed map[string]bool, differences []string) {
	changed = map[string]bool{}
	if old.Batch != now.Batch && !old.Finished {
		differences = append(differences, "it ran as a stream, and would now run as a batch")
	}
	for _, id := range slices.Sorted(maps.Keys(old.Nodes)) {
		was := old.Nodes[id]
		switch is, kept := now.Nodes[id]; {
		case !kept:
			differences = append(differences, fmt.Sprintf("gone: %s %s (%s)", was.Role, was.Name, was.Signature))
		case is.Signature != was.Signature:
			differences = append(differences, fmt.Sprintf("changed: %s %s\n    was: %s\n    now: %s", is.Role, is.Name, was.Signature, is.Signature))
		default:
			continue
		}
		changed[id] = true
	}
	for _, id := range slices.Sorted(maps.Keys(now.Nodes)) {
		// A further sink needs no state.
		if _, had := old.Nodes[id]; !had && (now.Nodes[id].Role != sinkRole || len(differences) > 0 || old.Finished) {
			is := now.Nodes[id]
			changed[id], differences = true, append(differences, fmt.Sprintf("new: %s %s (%s)", is.Role, is.Name, is.Signature))
		}
	}
	return changed, differences
}
