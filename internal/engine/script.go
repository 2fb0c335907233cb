package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/runnel-sql/runnel/internal/bug"
	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/vector"
)

// Script is statements that have been planned. It runs once.
type Script struct{ tasks []*Task }

// Task is a statement that runs a job, prints rows, or both.
type Task struct {
	// Job is nil if the rows are known already.
	*job.Job
	// Title says what the statement does, such as "INSERT INTO trips".
	Title string

	pos     syntax.Pos
	roots   []plan.Node
	endless bool

	// result is nil for an INSERT. Its rows come to sink, or else are rows.
	result *Result
	sink   *resultSink
	rows   *vector.Batch
}

// Host is where a script runs. Its functions are called from several goroutines.
type Host struct {
	job.Options
	// Print is called before each result's first row.
	Print func(Result) (Printer, error)
	// Started and Ended, which may be nil, are called around each job.
	Started func(*Task)
	Ended   func(*Task, error)
}

// Empty reports whether there is nothing to run or print.
func (s *Script) Empty() bool { return len(s.tasks) == 0 }

// Explain returns the plan of each job.
func (s *Script) Explain() string {
	var plans []string
	for _, task := range s.tasks {
		if task.Job != nil {
			plans = append(plans, task.explain())
		}
	}
	return strings.Join(plans, "\n")
}

func (t *Task) explain() string {
	mode := "streaming"
	if t.Graph.Batch {
		mode = "batch"
	} else if updates(t.Graph) {
		mode = "streaming, updating"
	}
	return fmt.Sprintf("-- %s at %s (%s)\n%s\n", t.Title, t.pos.Place(), mode, strings.TrimSuffix(plan.Explain(t.roots...), "\n"))
}

// Run runs the statements in order. A bounded one ends before the next starts, and unbounded ones run
// side by side. When one fails, the others are stopped. The error is job.ErrStopped if streams were
// stopped cleanly on request.
func (s *Script) Run(ctx context.Context, host Host) error {
	r := &run{Host: host}
	stopping, stop := context.WithCancel(context.Background())
	defer stop()
	options := host.Options
	options.Stop, r.stop = stopping.Done(), stop
	r.jobs = job.NewScript(options)
	go func() {
		select {
		case <-host.Stop:
			stop()
		case <-stopping.Done():
		}
	}()

	var streams sync.WaitGroup
	for _, task := range s.tasks {
		if r.outcome() != nil {
			break
		}
		if task.endless {
			streams.Go(func() { r.task(ctx, task) })
		} else {
			r.task(ctx, task)
		}
	}
	streams.Wait()
	err := r.outcome()
	return cmp.Or(r.failure, r.jobs.Close(err == nil), err)
}

// run is one run of a Script.
type run struct {
	Host
	jobs *job.Script
	stop func()

	mu      sync.Mutex // guards the rest
	failure error
	stopped bool
}

func (r *run) outcome() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil && r.stopped {
		return job.ErrStopped
	}
	return r.failure
}

func (r *run) task(ctx context.Context, t *Task) {
	reported := t.Job != nil && r.Started != nil
	if reported {
		r.Started(t)
	}
	err := bug.Catch(func() error { return r.perform(ctx, t) })
	if errors.Is(err, job.ErrStopped) && t.Graph.Batch {
		err = fmt.Errorf("%s at %s was stopped before its end", t.Title, t.pos.Place())
		if t.Insert > 0 {
			err = fmt.Errorf("%w, and has published nothing", err)
		}
	}
	r.record(err)
	if reported {
		r.Ended(t, err)
	}
}

func (r *run) record(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(err, job.ErrStopped) {
		r.stopped = true
	} else if err != nil {
		r.failure = cmp.Or(r.failure, err)
		r.stop()
	}
}

func (r *run) perform(ctx context.Context, t *Task) error {
	if t.result == nil {
		return r.jobs.Run(ctx, t.Job)
	}
	printer, err := r.Print(*t.result)
	if err != nil {
		return err
	}
	if t.Job == nil {
		err = printer.Print(t.rows)
	} else {
		t.sink.printer = printer
		err = r.jobs.Run(ctx, t.Job)
	}
	return cmp.Or(err, printer.Close(err == nil))
}
