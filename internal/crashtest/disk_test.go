package crashtest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
)

// The job reads the first half of its input and is stopped, then resumes and reads the rest. So the
// faults fall on a checkpoint with state, on its commit, on the resumption and on the end.
func TestEachDiskFaultIsReportedAndLosesNothing(t *testing.T) {
	in := newInput(200)
	whole := newHalves(t, in)
	check(t, whole.finish(&disk.Faulty{}))
	want := outputOf(whole.to)
	if len(want) < len(in["orders"]) {
		t.Fatalf("an undisturbed run gave only %d rows", len(want))
	}
	for _, lasting := range []bool{false, true} {
		t.Run(fmt.Sprint("lasting=", lasting), func(t *testing.T) {
			t.Parallel()
			for n := int64(1); ; n++ {
				h, faulty := newHalves(t, in), &watchedDisk{Faulty: &disk.Faulty{FailAt: n, Lasting: lasting}}
				err := h.begin(faulty)
				if errors.Is(err, job.ErrStopped) {
					err = h.finish(faulty)
				}
				switch {
				case errors.Is(err, syscall.ENOSPC):
					check(t, h.finish(&disk.Faulty{}))
				case err != nil:
					t.Fatalf("fault %d: %v", n, err)
				case faulty.Failed() && !faulty.removalFailed.Load():
					t.Errorf("fault %d was not reported", n)
				}
				wantFinished(t, h.to, want, fmt.Sprintf("fault %d: %v", n, err))
				if !faulty.Failed() {
					if !h.resumed.Load() {
						t.Error("the job did not resume from a checkpoint")
					}
					t.Logf("%d operations failed in turn", n-1)
					return
				}
			}
		})
	}
}

// watchedDisk notes the one fault that a job may keep quiet about: that rubbish could not be removed.
type watchedDisk struct {
	*disk.Faulty
	removalFailed atomic.Bool
}

func (d *watchedDisk) Remove(path string) error {
	err := d.Faulty.Remove(path)
	if errors.Is(err, syscall.ENOSPC) {
		d.removalFailed.Store(true)
	}
	return err
}

// halves is a job in this process whose input comes in two parts.
type halves struct {
	t        *testing.T
	in       input
	from, to folder
	home     job.Home
	// firstRows is how many records the first part has.
	firstRows int64
	resumed   atomic.Bool
}

func newHalves(t *testing.T, in input) *halves {
	h := &halves{t: t, in: in, from: newFolder(t, "json"), to: newFolder(t, "json"), home: job.Home(t.TempDir())}
	for table, records := range in {
		h.from.add(table, 0, records[:len(records)/2])
		h.firstRows += int64(len(records) / 2)
	}
	return h
}

// begin watches the folders, and stops once it has read what they hold.
func (h *halves) begin(fsys disk.FS) error {
	watched := h.from
	watched.extra = ", 'source.monitor-interval' = '1 h'"
	stop, ended := make(chan struct{}), make(chan struct{})
	defer close(ended)
	return h.run(fsys, watched, stop, func(task *engine.Task) {
		go func() {
			for task.Progress().RowsRead < h.firstRows {
				select {
				case <-ended:
					return
				case <-time.After(time.Millisecond):
				}
			}
			close(stop)
		}()
	})
}

func (h *halves) finish(fsys disk.FS) error {
	for table, records := range h.in {
		h.from.add(table, 1, records[len(records)/2:])
	}
	return h.run(fsys, h.from, nil, func(*engine.Task) {})
}

func (h *halves) run(fsys disk.FS, from folder, stop <-chan struct{}, started func(*engine.Task)) error {
	ctx := disk.With(h.t.Context(), fsys)
	statements, err := syntax.Parse("", newScript(from, h.to))
	check(h.t, err)
	settings := option.Values{
		"pipeline.name": "halves", "parallelism.default": "2", "execution.checkpointing.interval": "1 h", "restart-strategy.type": "none",
	}
	script, err := engine.NewSession(connector.Registry{}, settings).Prepare(ctx, statements...)
	check(h.t, err)
	notify := func(message string) {
		if strings.HasPrefix(message, resuming) {
			h.resumed.Store(true)
		}
	}
	return script.Run(ctx, engine.Host{
		Options: job.Options{Home: h.home, Stop: stop, Stdout: io.Discard, Notify: notify},
		Started: started, Ended: func(*engine.Task, error) {},
	})
}
