package job

import (
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/state"
)

// checkpoint takes one and publishes its output. The caller holds a.mu. last is true once Run has returned.
func (a *attempt) checkpoint(last bool) (err error) {
	next := a.stored
	next.Finished = last && a.execution.Finished()
	barrier := runtime.Barrier{Number: 1, Last: last}
	if next.Snapshot != nil {
		barrier.Number = next.Snapshot.Number + 1
	}
	barrier.Also = func() (err error) {
		next.Letters, err = a.letters.prepare(next.Finished)
		return err
	}
	if a.options.Resumable {
		barrier.Save = func(node *runtime.Node, record *state.Record) error { return a.log.Add(node.ID, record) }
	}
	if next.Snapshot, err = a.execution.Barrier(barrier); err != nil {
		return err
	}
	next.Time = time.Now()
	if err := a.store(next); err != nil {
		return err
	}
	if err := a.execution.Commit(next.Snapshot); err != nil {
		return err
	}
	if err := a.letters.commit(next.Letters); err != nil {
		return err
	}
	if err := a.noteCommit(); err != nil || a.log == nil || next.Finished {
		return err
	}
	if !last {
		a.log.Compact()
	}
	return a.log.Sweep()
}

func (a *attempt) store(next insert) error {
	switch {
	case a.folder == nil:
	case next.Finished:
		next.Records = checkpoint.Contents{}
	default:
		for id, node := range next.Snapshot.Nodes {
			if node.Finished {
				a.log.Forget(id)
			}
		}
		if err := a.log.Flush(); err != nil {
			return fmt.Errorf("cannot write the checkpoint: %w", err)
		}
		next.Records = a.log.Clone()
	}
	if err := a.save(next); err != nil {
		return err
	}
	a.job.note(func(p *Progress) {
		p.Checkpoint, p.CheckpointTime, p.CheckpointBytes = next.Snapshot.Number, next.Time, next.Records.Bytes()
	})
	return nil
}

// noteCommit records that the pending output is published, so that users may move or delete it.
func (a *attempt) noteCommit() error {
	if !a.stored.hasPending() {
		return nil
	}
	return a.save(a.stored.committed())
}

func (a *attempt) save(next insert) error {
	switch {
	case a.folder == nil:
	case next.Finished && !next.hasPending():
		a.folder.saveLater(a.job.Insert, next)
	default:
		if err := a.folder.save(a.job.Insert, next); err != nil {
			return err
		}
	}
	a.stored = next
	return nil
}
