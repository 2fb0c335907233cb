// Package job runs the statements of a script so that they survive crashes: it takes and restores
// checkpoints, restarts after passing faults, and keeps dead letters.
//
// Exactly-once rests on one order. A barrier takes positions, state and pending output together;
// the manifest makes them durable at one stroke; only then is output published. Whatever a crash
// interrupts, the next run finishes the commit that the manifest names and discards the rest.
package job

import (
	"errors"
	"sync"
	"time"

	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/option"
)

// ErrStopped means that a job was told to stop before its input ended. A streaming INSERT has then
// taken a checkpoint and published its output.
var ErrStopped = errors.New("stopped")

// Job is one statement.
type Job struct {
	Graph    *runtime.Graph
	Settings option.Values
	// Insert numbers the script's INSERTs and statement sets from 1. It is 0 for a SELECT, which keeps
	// no progress and is not restarted.
	Insert int

	// mu guards what follows.
	mu       sync.Mutex
	attempt  *attempt
	progress Progress
}

// Progress is how far a job has come since it last started.
type Progress struct {
	runtime.Progress
	// Letters counts the rows that were set aside, in earlier runs too.
	Letters  LetterCounts `json:"letters"`
	Restarts int          `json:"restarts"`
	// Checkpoint is the number of the last checkpoint, and CheckpointTime when it became durable.
	Checkpoint      int64     `json:"checkpoint"`
	CheckpointTime  time.Time `json:"checkpointTime,omitzero"`
	CheckpointBytes int64     `json:"checkpointBytes"`
	// Fault is why the job is waiting to restart.
	Fault string `json:"fault,omitempty"`
	// Skipped is true of an INSERT that had finished in an earlier run.
	Skipped bool `json:"skipped,omitempty"`
}

// Progress may be called at any time.
func (j *Job) Progress() Progress {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.refresh()
	return j.progress
}

func (j *Job) refresh() {
	if j.attempt != nil {
		j.progress.Progress, j.progress.Letters = j.attempt.execution.Progress(), j.attempt.letters.counted()
	}
}

// Nodes describes the sources, keyed operators and sinks while the job runs.
func (j *Job) Nodes() []runtime.NodeStatus {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.attempt == nil {
		return nil
	}
	return j.attempt.execution.Status()
}

func (j *Job) note(change func(p *Progress)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.progress)
}

func (j *Job) setAttempt(a *attempt) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.refresh()
	j.attempt = a
}

func (j *Job) currentAttempt() *attempt {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.attempt
}

func (j *Job) bounded() bool {
	for _, node := range j.Graph.Nodes {
		if node.Source != nil && !node.Source.Source.Bounded() {
			return false
		}
	}
	return true
}
