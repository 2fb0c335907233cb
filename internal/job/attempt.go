package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/state"
)

// attempt runs a job once, from its last checkpoint.
type attempt struct {
	ctx    context.Context
	script *Script
	job    *Job
	// folder and log are nil for a SELECT.
	folder    *folder
	log       *checkpoint.Log
	options   runtime.Options
	execution *runtime.Execution
	letters   *letters
	// opened is true once the sources and sinks have answered.
	opened bool

	// mu is held for a checkpoint, and guards what follows.
	mu     sync.Mutex
	stored insert
	ended  bool
}

func (s *Script) newAttempt(ctx context.Context, j *Job, f *folder, stored insert) *attempt {
	a := &attempt{ctx: ctx, script: s, job: j, folder: f, stored: stored}
	letterKey := unnamed
	if f != nil {
		letterKey = f.identity.letterKey()
	} else if id, err := identify(config.Name.Get(j.Settings), s.Path); err == nil {
		letterKey = id.letterKey()
	}
	a.letters = &letters{
		fsys: disk.From(ctx), dir: s.Home.letters(letterKey), key: letterKey, id: stored.ID, state: stored.Letters,
		setAside: config.OnError.Get(j.Settings) == "dead-letter", notify: s.Notify,
		rowsRead: func() int64 { return a.execution.Progress().RowsRead },
	}
	a.options = runtime.Options{
		Parallelism: config.Workers(j.Settings), BatchRows: int(config.BatchRows.Get(j.Settings)),
		Budget: s.budget(j), Zone: config.Zone.Get(j.Settings),
		Resumable: f != nil && !j.Graph.Batch, From: stored.Snapshot, Place: a.place,
		Reject: a.letters.reject, Late: a.letters.late, Notify: s.Notify, Stdout: s.Stdout,
	}
	if !j.Graph.Batch {
		a.options.StateTTL = config.StateTTL.Get(j.Settings)
	}
	return a
}

func (a *attempt) place(node *runtime.Node) (id, dir string) {
	if a.folder != nil {
		dir = filepath.Join(a.folder.insertDir(a.job.Insert), node.ID)
	}
	return a.stored.ID + "-" + node.ID, dir
}

// settle finishes the stored commit and discards other pending output, without running the job.
func (a *attempt) settle() error {
	settled := map[string]bool{}
	for _, node := range a.job.Graph.Nodes {
		if node.Sink == nil || a.stored.Nodes[node.ID].Signature != node.Signature {
			continue
		}
		writing, err := node.Sink.Sink.Open(a.ctx, a.options.LoadOf(node, a.stored.Batch, a.stored.Snapshot))
		if err != nil {
			return err
		}
		if err := writing.Close(); err != nil {
			return err
		}
		settled[node.ID] = true
	}
	for id, node := range a.stored.Nodes {
		if !settled[id] && a.stored.Snapshot != nil && len(a.stored.Snapshot.Nodes[id].Pending) > 0 {
			a.script.Notify(fmt.Sprintf("%s (%s) is no longer written; the output of its last checkpoint may be unpublished", node.Name, node.Signature))
		}
	}
	return a.letters.recover()
}

func (a *attempt) run() (err error) {
	if a.execution, err = runtime.New(a.ctx, a.job.Graph, a.options); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, a.close()) }()
	if err := a.openUnlessStopped(); err != nil {
		return err
	}
	a.opened = true
	a.job.note(func(p *Progress) { p.Fault = "" })
	a.job.setAttempt(a)
	defer context.AfterFunc(a.script.stopped, a.execution.Stop)()

	done := make(chan struct{})
	var checkpoints sync.WaitGroup
	if !a.job.Graph.Batch {
		checkpoints.Go(func() { a.keepCheckpointing(done) })
	}
	err = a.execution.Run()
	close(done)
	checkpoints.Wait()
	return a.end(err)
}

// openUnlessStopped does not wait for a system that is not answering: with no row read, there is nothing to keep.
func (a *attempt) openUnlessStopped() error {
	release := context.AfterFunc(a.script.stopped, func() { a.execution.Fail(ErrStopped) })
	err := a.open()
	if !release() {
		return ErrStopped
	}
	return err
}

func (a *attempt) open() error {
	if a.folder != nil {
		a.log = checkpoint.Open(a.ctx, a.folder.insertDir(a.job.Insert), a.stored.Records)
		if err := a.restore(); err != nil {
			return withWayOn(err)
		}
		if err := a.letters.recover(); err != nil {
			return err
		}
	}
	if err := a.execution.Open(); err != nil {
		return err
	}
	return a.noteCommit()
}

func (a *attempt) restore() error {
	nodes := map[string]*runtime.Node{}
	for _, node := range a.job.Graph.Nodes {
		nodes[node.ID] = node
	}
	return a.log.Read(func(id string, record *state.Record) error {
		err := a.execution.Restore(nodes[id], record)
		if errors.Is(err, state.ErrMismatch) {
			return fmt.Errorf("%s: %w; start over with --fresh", nodes[id].Name, err)
		}
		return err
	})
}

func (a *attempt) keepCheckpointing(done <-chan struct{}) {
	interval := cmp.Or(config.CheckpointInterval.Get(a.job.Settings), config.CheckpointInterval.Get(nil))
	for {
		select {
		case <-done:
			return
		case <-time.After(interval):
		}
		a.mu.Lock()
		err := a.checkpoint(false)
		a.mu.Unlock()
		if err != nil {
			a.execution.Fail(err)
			return
		}
	}
}

// end takes the last checkpoint, unless the run failed or is a batch that was cut short.
func (a *attempt) end(err error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.ended = true
	finished := a.execution.Finished()
	if err == nil && (finished || !a.job.Graph.Batch) {
		err = a.checkpoint(true)
	}
	if err != nil {
		return err
	}
	a.letters.summarize()
	if !finished {
		return ErrStopped
	}
	return nil
}

func (a *attempt) close() error {
	a.job.setAttempt(nil)
	if a.log != nil {
		a.log.Close()
	}
	return errors.Join(a.execution.Close(), a.letters.close())
}
