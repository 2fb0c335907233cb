package runtime

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bug"
	"github.com/runnel-sql/runnel/internal/memory"
	"github.com/runnel-sql/runnel/vector"
)

// Options says how to run a graph. The functions are called from many goroutines at once.
type Options struct {
	Parallelism int
	BatchRows   int
	StateTTL    time.Duration
	Budget      *memory.Budget
	// Zone is the job's time zone.
	Zone *time.Location

	// Resumable is true if snapshots will be stored. From is the one to resume from, or nil.
	Resumable bool
	From      *Snapshot
	// Place gives a source's or sink's connector.Load.ID and its private folder.
	Place func(node *Node) (id, dir string)

	Reject func(node *Node, record *connector.BadRecord) error
	Late   func(node *Node, b *vector.Batch, rows []int32) error
	Notify func(message string)
	Stdout io.Writer
}

// Execution is one attempt at running a graph. After any error it can only be closed.
type Execution struct {
	Options
	graph     *Graph
	consumers map[*Node][]edge
	sources   []*source
	stages    map[*Node]*stage

	// ctx ends with the first failure, which is its cause.
	ctx  context.Context
	fail context.CancelCauseFunc
	// gate is shared by whoever moves rows, and taken whole by a barrier.
	gate     sync.RWMutex
	stopping atomic.Bool
}

type edge struct {
	to    *Node
	input int
}

// New makes the operators of a graph, and touches nothing outside. Call Restore for each stored
// record, then Open, then Run.
func New(ctx context.Context, graph *Graph, options Options) (*Execution, error) {
	e := &Execution{Options: options, graph: graph, consumers: map[*Node][]edge{}, stages: map[*Node]*stage{}}
	e.ctx, e.fail = context.WithCancelCause(ctx)
	for _, node := range graph.Nodes {
		for i, input := range node.Inputs {
			e.consumers[input.From] = append(e.consumers[input.From], edge{node, i})
		}
		switch {
		case node.Source != nil:
			e.sources = append(e.sources, newSource(e, node))
		case node.Keyed != nil, node.Sink != nil:
			e.stages[node] = newStage(e, node)
		}
	}
	if err := e.guard(e.wire); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Open opens the sources and then the sinks, so that a missing input leaves no trace in an output.
func (e *Execution) Open() error {
	return e.guard(func() error {
		for _, s := range e.sources {
			if err := s.open(); err != nil {
				return err
			}
		}
		return e.eachStage((*stage).open)
	})
}

// Run returns when the inputs have ended, after Stop, or with the first failure.
func (e *Execution) Run() error {
	done, ticked := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ticked)
		_ = e.guard(func() error { return e.keepTime(done) })
	}()
	_ = e.guard(e.readSources)
	close(done)
	<-ticked
	return context.Cause(e.ctx)
}

func (e *Execution) readSources() error {
	var first, rest []*source
	for _, s := range e.sources {
		switch {
		case s.finished:
			if err := e.moving(s.end); err != nil {
				return err
			}
		case s.goesFirst():
			first = append(first, s)
		default:
			rest = append(rest, s)
		}
	}
	slices.SortStableFunc(first, func(a, b *source) int { return cmp.Compare(a.size.Load(), b.size.Load()) })
	for _, s := range first {
		if err := s.run(); err != nil {
			return err
		}
	}
	return e.inParallel(len(rest), len(rest), func(i int) error { return rest[i].run() })
}

// Stop makes Run return once the chunks in hand are done, with the inputs left open.
func (e *Execution) Stop() {
	e.stopping.Store(true)
	e.wakeSources()
}

// Fail ends the execution with an error from outside it.
func (e *Execution) Fail(err error) { e.fail(err) }

// Finished reports whether every input has ended. Call it after Run.
func (e *Execution) Finished() bool {
	return !slices.ContainsFunc(e.sources, func(s *source) bool { return !s.finished })
}

// Close releases everything, and discards output that no barrier has prepared.
func (e *Execution) Close() error {
	var errs []error
	for _, s := range e.sources {
		errs = append(errs, s.close())
	}
	for _, s := range e.stages {
		errs = append(errs, s.close())
	}
	e.fail(context.Canceled)
	return errors.Join(errs...)
}

func (e *Execution) wakeSources() {
	for _, s := range e.sources {
		s.wake()
	}
}

func (e *Execution) eachStage(do func(*stage) error) error {
	for _, node := range e.graph.Nodes {
		if s := e.stages[node]; s != nil {
			if err := do(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// moving runs work that moves rows or watermarks, which no barrier may see half done.
func (e *Execution) moving(work func() error) error {
	e.gate.RLock()
	defer e.gate.RUnlock()
	return e.guard(work)
}

// guard fails the execution if work fails or panics.
func (e *Execution) guard(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case memory.Failure:
			err = cause.Err
		default:
			err = bug.Recovered(cause)
		}
		if err != nil {
			e.fail(err)
			e.wakeSources()
		}
	}()
	return work()
}

// inParallel does n pieces of work, at most limit at once, and waits for them all.
func (e *Execution) inParallel(n, limit int, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(max(limit, 1))
	for i := range n {
		group.Go(func() error { return e.guard(func() error { return work(i) }) })
	}
	return group.Wait()
}
