package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/option"
)

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func wantMessage(t *testing.T, got error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got == nil || !strings.Contains(got.Error(), part) {
			t.Fatalf("got %v, want an error with %q", got, part)
		}
	}
}

func TestAStoppedJobResumesAtAnotherParallelismAndThenIsForgotten(t *testing.T) {
	w := newWorld(t, 90)
	for _, parallelism := range []string{"1", "3", "2"} {
		w.settings["parallelism.default"] = parallelism
		wantError(t, w.runUntil(t.Context(), 20, Options{}), ErrStopped)
	}
	if len(w.output()) == 0 {
		t.Error("stopping published nothing")
	}
	wantError(t, w.run(t.Context(), Options{}), nil)
	w.wantEveryRowOnce("after resuming")
	w.wantNotice("resuming from checkpoint 3")
	if jobs, err := w.home.List(); len(jobs) != 0 || err != nil {
		t.Errorf("the finished job is still listed: %v, %v", jobs, err)
	}
}

func TestEveryDiskFaultIsReportedAndLosesNothing(t *testing.T) {
	for _, lasting := range []bool{false, true} {
		for n := int64(1); ; n++ {
			w, faulty := newWorld(t, 30), &disk.Faulty{FailAt: n, Lasting: lasting}
			w.rows[0][1], w.rows[0][14], w.settings["runnel.on-error"] = -1, -2, "dead-letter"
			ctx := disk.With(t.Context(), faulty)
			err := w.runUntil(ctx, 12, Options{})
			if errors.Is(err, ErrStopped) {
				err = w.run(ctx, Options{})
			}
			if err != nil {
				wantError(t, err, syscall.ENOSPC)
				wantError(t, w.run(t.Context(), Options{}), nil)
			}
			w.wantEveryRowOnce(fmt.Sprint("fault ", n, " lasting ", lasting))
			if texts := w.letterTexts(); !slices.Equal(texts, []string{"-1", "-2"}) {
				t.Fatalf("fault %d: dead letters %q", n, texts)
			}
			if !faulty.Failed() {
				break
			}
		}
	}
}

func (w *world) letterTexts() (texts []string) {
	job, err := w.home.Find("test")
	wantError(w.t, err, nil)
	wantError(w.t, w.home.Letters(job, func(l Letter) error { texts = append(texts, l.Text); return nil }), nil)
	slices.Sort(texts)
	return texts
}

func TestPassingFaultsRestartFromTheLastCheckpoint(t *testing.T) {
	w := newWorld(t, 400)
	w.settings["execution.checkpointing.interval"], w.settings["restart-strategy.type"] = "1 ms", "fixed-delay"
	w.settings["restart-strategy.fixed-delay.delay"], w.settings["restart-strategy.fixed-delay.attempts"] = "0", "3"
	w.onRead = func(reads int) error {
		if time.Sleep(100 * time.Microsecond); reads%100 == 0 && reads <= 300 {
			return connector.Transient(errors.New("down"))
		}
		return nil
	}
	wantError(t, w.run(t.Context(), Options{}), nil)
	w.wantEveryRowOnce("after restarts")
	w.wantNotice("down; restarting")
}

func TestRestartStrategies(t *testing.T) {
	for name, c := range map[string]struct {
		strategy restartStrategy
		seconds  []int
		want     string
	}{
		"none":            {restartStrategy{settings: option.Values{"restart-strategy.type": "none"}}, []int{0}, "stop"},
		"fixed":           {restartStrategy{settings: option.Values{"restart-strategy.type": "fixed-delay"}}, []int{0, 9999}, "1s stop"},
		"rate":            {restartStrategy{settings: option.Values{"restart-strategy.type": "failure-rate"}}, []int{0, 61, 62}, "1s 1s stop"},
		"default":         {restartStrategy{settings: option.Values{}}, []int{0, 1, 2, 3, 9999}, "1s 1.5s 2.25s 3.375s 1s"},
		"watched default": {restartStrategy{settings: option.Values{}, watched: true}, []int{0, 1, 2, 3}, "1s 1.5s 2.25s stop"},
	} {
		c.strategy.settings["restart-strategy.exponential-delay.jitter-factor"] = "0"
		var got []string
		for _, second := range c.seconds {
			if delay, again := c.strategy.after(time.Unix(int64(second), 0)); again {
				got = append(got, delay.String())
			} else {
				got = append(got, "stop")
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestABadRecordStopsTheJobUntilItIsSetAside(t *testing.T) {
	w := newWorld(t, 20)
	w.rows[1][3] = -5
	wantMessage(t, w.run(t.Context(), Options{}), "in: negative", "'runnel.on-error' = 'dead-letter'")
	if job, _ := w.home.Find("test"); len(w.output()) != 0 || job.State != Failed {
		t.Errorf("the job is %s, and published %v", job.State, w.output())
	}
	w.settings["runnel.on-error"] = "dead-letter"
	wantError(t, w.run(t.Context(), Options{}), nil)
	w.wantEveryRowOnce("with dead letters")
	w.wantNotice("set aside: 1 failed")
}

func TestAJobStopsWhenMostRowsFail(t *testing.T) {
	w := newWorld(t, 0)
	w.rows[0], w.settings["runnel.on-error"] = []int64{1, -1, -2}, "dead-letter"
	wantMessage(t, w.run(t.Context(), Options{}), "most rows fail (2 of 3)")
}

func TestAChangedJobIsRefusedWithBothWaysOn(t *testing.T) {
	for _, c := range []struct {
		options Options
		rows    int
	}{{Options{ResetState: true}, 30}, {Options{Fresh: true}, 39}} {
		w := newWorld(t, 30)
		w.signature = "COUNT(*)"
		wantError(t, w.runUntil(t.Context(), 10, Options{}), ErrStopped)
		w.signature = "SUM(n)"
		wantMessage(t, w.run(t.Context(), Options{}), "was: COUNT(*)", "now: SUM(n)", "--reset-state", "--fresh")
		wantError(t, w.run(t.Context(), c.options), nil)
		rows := 0
		for _, count := range w.output() {
			rows += count
		}
		if rows != c.rows || w.output()["0#1"] != 2 {
			t.Errorf("%+v: %d rows: %v", c.options, rows, w.output())
		}
	}
}

func TestADamagedCheckpointIsRefused(t *testing.T) {
	for _, pattern := range []string{"manifest", "1/*.state"} {
		for _, damage := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 30) }} {
			w := newWorld(t, 30)
			wantError(t, w.runUntil(t.Context(), 10, Options{}), ErrStopped)
			files, _ := filepath.Glob(filepath.Join(w.home.jobs(), "*", pattern))
			wantError(t, damage(files[0]), nil)
			wantError(t, w.run(t.Context(), Options{}), checkpoint.ErrDamaged)
			if len(w.output()) != 9 {
				t.Errorf("%s: the output changed: %v", pattern, w.output())
			}
			wantError(t, w.run(t.Context(), Options{Fresh: true}), nil)
		}
	}
}

func TestARunningJobIsExclusiveAndTakesOrders(t *testing.T) {
	w, ended, savepoint := newWorld(t, 40), make(chan error, 1), filepath.Join(t.TempDir(), "saved")
	var waiting atomic.Bool
	w.onRead = func(reads int) error {
		if waiting.Store(reads > 15); reads > 15 {
			return connector.ErrCaughtUp
		}
		return nil
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { ended <- w.run(ctx, Options{}) }()
	eventually(t, "the job wait", waiting.Load)
	wantError(t, w.run(ctx, Options{}), ErrRunning)
	job, err := w.home.Find("test")
	wantError(t, err, nil)
	wantError(t, w.home.Forget(ctx, job), ErrRunning)
	wantError(t, w.home.Savepoint(ctx, job, savepoint), nil)
	wantMessage(t, w.home.Savepoint(ctx, job, savepoint), "not empty")
	wantError(t, w.home.Stop(ctx, job), nil)
	wantError(t, <-ended, ErrStopped)

	w.home = Home(t.TempDir())
	wantError(t, w.runUntil(ctx, 8, Options{Savepoint: savepoint}), ErrStopped)
	wantError(t, w.run(ctx, Options{Savepoint: savepoint}), nil)
	w.wantEveryRowOnce("from a savepoint")
}

func TestAFinishedInsertIsNotRunAgain(t *testing.T) {
	w := newWorld(t, 10)
	script := NewScript(Options{Home: w.home, Notify: func(string) {}})
	wantError(t, script.Run(t.Context(), &Job{Graph: w.graph(), Settings: w.settings, Insert: 1}), nil)
	wantError(t, script.Close(false), nil)
	wantError(t, w.run(t.Context(), Options{}), nil)
	w.wantEveryRowOnce("after the second run")
	w.wantNotice("not run again")
}

func TestAStopDoesNotWaitForASourceThatIsNotAnswering(t *testing.T) {
	w, stop := newWorld(t, 10), make(chan struct{})
	w.onOpen = func(ctx context.Context) error {
		close(stop)
		<-ctx.Done()
		return ctx.Err()
	}
	wantError(t, w.run(t.Context(), Options{Stop: stop}), ErrStopped)
	w.onOpen = nil
	wantError(t, w.run(t.Context(), Options{}), nil)
	w.wantEveryRowOnce("after the stop")
}

func TestResetStateSaysWhichEndedInputsAnEmptiedOperatorLoses(t *testing.T) {
	w := newWorld(t, 0)
	old := newInsert(w.graph())
	old.Snapshot = &runtime.Snapshot{Number: 1, Nodes: map[string]runtime.NodeState{"in": {Finished: true}}}
	w.signature = "changed"
	script := &Script{Options: Options{ResetState: true, Notify: func(message string) { w.notices = append(w.notices, message) }}}
	_, err := script.carryOver(&Job{Graph: w.graph()}, old, newInsert(w.graph()))
	wantError(t, err, nil)
	w.wantNotice("in had ended and is not read again, so count goes on without its rows")
}
