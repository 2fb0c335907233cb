//go:build unix

package crashtest

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/harness"
)

var kills = flag.Int("kills", 30, "how many times to kill runnel, shared by the three kinds of job")

const (
	kindsOfJob = 3
	orders     = 60_000
	// patience is how long a run may take before it counts as hung.
	patience     = 3 * time.Minute
	exitTryLater = 75
)

func TestKillsChangeNothingFromFileToFile(t *testing.T) {
	from := newFolder(t, "json")
	newInput(orders).deal(from)
	newTrial(t, build(t), from, func() place { return newFolder(t, "json") }).run()
}

func build(t *testing.T) string {
	binary, err := harness.Build(t.TempDir())
	check(t, err)
	return binary
}

// trial runs one job over and over, each time through kills to its end.
type trial struct {
	*testing.T
	binary  string
	from    place
	newSink func() place
	random  *rand.Rand
	// outage, if not nil, takes a server down, calls during, and brings the server back.
	outage  func(during func())
	outages int

	quota                         int
	kills, resumes, outagesCaused int
}

func newTrial(t *testing.T, binary string, from place, newSink func() place) *trial {
	return &trial{
		T: t, binary: binary, from: from, newSink: newSink,
		random: rand.New(rand.NewPCG(*seed, 1)), quota: (*kills + kindsOfJob - 1) / kindsOfJob,
	}
}

func (t *trial) satisfied() bool {
	return t.kills >= t.quota && t.resumes > t.quota/4 && t.outagesCaused >= t.outages
}

func (t *trial) run() {
	undisturbed := t.newRound()
	undisturbed.wait(undisturbed.start())
	want := outputOf(undisturbed.to)
	if len(want) < orders {
		t.Fatalf("an undisturbed run gave only %d rows:\n%s", len(want), &undisturbed.history)
	}
	rounds := 0
	for ; !t.satisfied(); rounds++ {
		if rounds > 10+2*t.quota {
			t.Fatalf("after %d rounds, only %d runs were killed and %d resumed", rounds, t.kills, t.resumes)
		}
		r := t.newRound()
		r.runToEnd()
		wantFinished(t.T, r.to, want, r.history.String())
	}
	t.Logf("%d rounds of %d rows: %d kills, %d resumes from a checkpoint, %d outages", rounds, len(want), t.kills, t.resumes, t.outagesCaused)
}

// round is one life of the job, from empty sinks to its end.
type round struct {
	*trial
	dir     string
	to      place
	history strings.Builder
	// hadOutage is true once the job has a reason to give up on a server.
	hadOutage bool
}

func (t *trial) newRound() *round {
	r := &round{trial: t, dir: t.TempDir(), to: t.newSink()}
	check(t.T, os.WriteFile(filepath.Join(r.dir, "job.sql"), []byte(newScript(t.from, r.to)), 0o666))
	return r
}

func (r *round) runToEnd() {
	for runs := 0; runs < 200+r.quota; runs++ {
		p := r.start()
		if !r.satisfied() {
			r.disturb(p)
		}
		r.wait(p)
		// A script's last act is to forget its progress. If it is killed after that it has finished
		// all the same, and the same command would start it afresh.
		if r.manifest() == nil && len(r.to.rows(sinks[0])) > 0 {
			return
		}
	}
	r.Fatalf("the job does not end:\n%s", &r.history)
}

func (r *round) disturb(p *process) {
	r.awaitMoment(p)
	outageIsDue := r.outagesCaused < r.outages && r.kills >= r.quota*(2*r.outagesCaused+1)/(2*r.outages)
	// The job is held while the server shuts down, or it would be over by then.
	if outageIsDue && r.manifest() != nil && p.Process.Signal(syscall.SIGSTOP) == nil {
		fmt.Fprintln(&r.history, "outage")
		r.outage(func() { _ = p.Process.Signal(syscall.SIGCONT) })
		r.outagesCaused, r.hadOutage = r.outagesCaused+1, true
		r.awaitMoment(p)
	}
	signal := syscall.SIGKILL
	if r.random.IntN(6) == 0 {
		signal = syscall.SIGTERM
	}
	fmt.Fprintln(&r.history, "signal:", signal)
	_ = p.Process.Signal(signal) // It may have ended.
}

// awaitMoment waits for a few writes of the manifest, and then for 0.1 to 30 ms. The manifest is
// written before a restore, before a commit and after it, so on a machine of any speed the moments
// fall in all of those, in start-up, in processing and in checkpoints.
func (r *round) awaitMoment(p *process) {
	writes, delay := r.random.IntN(6), time.Duration(100e3*math.Pow(300, r.random.Float64()))
	fmt.Fprintf(&r.history, "waiting for %d writes and %s\n", writes, delay)
	for last := r.manifest(); writes > 0 && !p.endsWithin(200*time.Microsecond); {
		if now := r.manifest(); now != nil && (last == nil || !os.SameFile(now, last) || now.ModTime() != last.ModTime()) {
			last, writes = now, writes-1
		}
	}
	p.endsWithin(delay)
}

// manifest returns nil if the job has no stored progress.
func (r *round) manifest() os.FileInfo {
	paths, err := filepath.Glob(filepath.Join(r.dir, "jobs", "job-*", "manifest"))
	if check(r.T, err); len(paths) == 0 {
		return nil
	}
	info, _ := os.Stat(paths[0])
	return info
}

// process is one run of the command. Its stderr may be read once ended is closed.
type process struct {
	*exec.Cmd
	stderr  strings.Builder
	ended   chan struct{}
	timeout *time.Timer
}

func (r *round) start() *process {
	parallelism := []int{2, 2, 2, 1, 3, 4}[r.random.IntN(6)]
	fmt.Fprintln(&r.history, "--- run at parallelism", parallelism)
	p := &process{ended: make(chan struct{}), Cmd: exec.CommandContext(r.Context(), r.binary, "run", "job.sql",
		"--set", "execution.checkpointing.interval=3ms", "--set", fmt.Sprint("parallelism.default=", parallelism))}
	p.Dir, p.Env, p.Stderr = r.dir, append(os.Environ(), "RUNNEL_HOME="+r.dir), &p.stderr
	check(r.T, p.Start())
	p.timeout = time.AfterFunc(patience, func() { _ = p.Process.Signal(syscall.SIGQUIT) }) // which prints its stacks
	go func() {
		_ = p.Wait() // ProcessState says how it ended.
		close(p.ended)
	}()
	return p
}

func (p *process) endsWithin(d time.Duration) bool {
	select {
	case <-p.ended:
		return true
	case <-time.After(d):
		return false
	}
}

func (r *round) wait(p *process) {
	<-p.ended
	p.timeout.Stop()
	fmt.Fprintln(&r.history, p.stderr.String()+p.ProcessState.String())
	if strings.Contains(p.stderr.String(), resuming) {
		r.resumes++
	}
	status := p.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case status.Signaled() && status.Signal() == syscall.SIGKILL:
		r.kills++
	case status.Signaled() && status.Signal() == syscall.SIGTERM: // before it had begun, or after its end
	case status.ExitStatus() == exitTryLater && r.hadOutage:
	case status.ExitStatus() != 0:
		r.Fatalf("seed %d: the job failed:\n%s", *seed, &r.history)
	}
}
