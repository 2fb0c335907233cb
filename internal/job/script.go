package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/memory"
)

// Options says how to run a script.
type Options struct {
	Home Home
	// Path is the script's file, or "" if it has none.
	Path string
	// Fresh, ResetState and Savepoint are the flags of `runnel run`.
	Fresh, ResetState bool
	Savepoint         string

	// Stop is closed to stop the script's jobs cleanly. Ending their context abandons them, like a crash.
	Stop <-chan struct{}
	// Stdout and Notify are used from many goroutines at once. Each Write must be atomic.
	Stdout io.Writer
	Notify func(message string)
}

// Script is one run of a script. It touches the disk only once an INSERT runs.
type Script struct {
	Options
	// stopped ends when Stop is closed or `runnel job stop` asks.
	stopped context.Context
	stop    context.CancelFunc

	// mu guards what follows.
	mu      sync.Mutex
	folder  *folder
	control *control
	inserts []*Job
	budgets map[int64]*memory.Budget
	failure error
}

// NewScript begins a run. Close it afterwards.
func NewScript(options Options) *Script {
	s := &Script{Options: options, budgets: map[int64]*memory.Budget{}}
	s.stopped, s.stop = context.WithCancel(context.Background())
	go func() {
		select {
		case <-s.Stop:
			s.stop()
		case <-s.stopped.Done():
		}
	}()
	return s
}

// Run runs a job to its end, or until it is stopped, for which it returns ErrStopped. Several may run
// at once. connector.IsTransient is true of the error if an outside system stayed down.
func (s *Script) Run(ctx context.Context, j *Job) error {
	err := s.run(ctx, j)
	if err != nil && !errors.Is(err, ErrStopped) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure = cmp.Or(s.failure, err)
	}
	return err
}

func (s *Script) run(ctx context.Context, j *Job) error {
	if s.isStopped() {
		return ErrStopped
	}
	if j.Insert == 0 {
		return s.newAttempt(ctx, j, nil, newInsert(nil)).run()
	}
	f, err := s.join(ctx, j)
	if err != nil {
		return err
	}
	if err := s.reconcile(ctx, j, f); err != nil || j.Progress().Skipped {
		return err
	}
	s.warnOfWeakGuarantees(j, f)
	return s.runWithRestarts(ctx, j, f)
}

func (s *Script) isStopped() bool {
	select {
	case <-s.Stop:
		return true
	default:
		return s.stopped.Err() != nil
	}
}

// join opens the script's folder for its first INSERT, whose settings name the job.
func (s *Script) join(ctx context.Context, j *Job) (*folder, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.folder == nil {
		id, err := identify(config.Name.Get(j.Settings), s.Path)
		if err != nil {
			return nil, err
		}
		savepoint := cmp.Or(s.Savepoint, config.SavepointPath.Get(j.Settings))
		if s.folder, err = s.Home.openFolder(ctx, id, start{s.Fresh, savepoint, s.Notify}); err != nil {
			return nil, err
		}
		if id.Name != "" {
			s.control = s.startControl()
		}
	}
	s.inserts = append(s.inserts, j)
	return s.folder, nil
}

func (s *Script) warnOfWeakGuarantees(j *Job, f *folder) {
	if j.Graph.Batch {
		return
	}
	if f.identity.Name == "" && !j.bounded() {
		s.Notify("this job has no name and no script file, so it cannot resume; name it with SET 'pipeline.name' = '...'")
	}
	for _, node := range j.Graph.Nodes {
		if node.Sink != nil && !node.Sink.Sink.ExactlyOnce() {
			s.Notify(node.Name + " is written at least once: after a crash or restart, rows may repeat")
		}
	}
}

// budget is shared by the jobs that run side by side.
func (s *Script) budget(j *Job) *memory.Budget {
	s.mu.Lock()
	defer s.mu.Unlock()
	limit := config.MemoryLimit.Get(j.Settings)
	if s.budgets[limit] == nil {
		s.budgets[limit] = memory.NewBudget(cmp.Or(limit, memory.DefaultLimit()), s.Home.spill())
	}
	return s.budgets[limit]
}

// Close ends the run. If the script has run to its end, its progress is forgotten.
func (s *Script) Close(ranToEnd bool) error {
	s.stop()
	if s.control != nil {
		s.control.close()
	}
	if s.folder == nil {
		return nil
	}
	if ranToEnd {
		for number, in := range s.folder.manifest.Inserts {
			if in.hasPending() {
				s.Notify(fmt.Sprintf("INSERT %d of an earlier run is no longer in the script; the output of its last checkpoint may be unpublished", number))
			}
		}
	}
	return s.folder.close(ranToEnd)
}
