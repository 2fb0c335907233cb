package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/job"
)

const (
	progressInterval = 250 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// console is the standard output of a run, and reports on its statements. On a terminal it keeps
// a progress line below whatever else is written.
type console struct {
	stdout, stderr io.Writer
	terminal       bool // stderr is one
	done           chan struct{}

	mu      sync.Mutex // guards the streams and the rest
	running []running
	showing bool // the progress line
}

type running struct {
	task  *engine.Task
	since time.Time
}

func newConsole(stdout, stderr io.Writer) *console {
	c := &console{stdout: stdout, stderr: stderr, terminal: isTerminal(stderr), done: make(chan struct{})}
	if c.terminal && os.Getenv("TERM") != "dumb" {
		go c.showProgress()
	}
	return c
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (c *console) close() { close(c.done) }

// Write writes to standard output, atomically.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.eraseProgress()
	return c.stdout.Write(p)
}

func (c *console) notify(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.eraseProgress()
	fmt.Fprintln(c.stderr, message)
}

func (c *console) eraseProgress() {
	if c.showing {
		fmt.Fprint(c.stderr, eraseLine)
		c.showing = false
	}
}

func (c *console) started(task *engine.Task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = append(c.running, running{task, time.Now()})
}

func (c *console) ended(task *engine.Task, err error) {
	c.mu.Lock()
	at := slices.IndexFunc(c.running, func(r running) bool { return r.task == task })
	elapsed := time.Since(c.running[at].since)
	c.running = slices.Delete(c.running, at, at+1)
	c.eraseProgress()
	c.mu.Unlock()

	progress, stopped := task.Progress(), errors.Is(err, job.ErrStopped)
	// In a log, the rows of a SELECT are summary enough.
	if (err == nil || stopped) && !progress.Skipped && (c.terminal || task.Insert > 0) {
		c.notify(summary(task.Title, progress, elapsed, stopped))
	}
}

func (c *console) showProgress() {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.done:
			return
		case <-ticker.C:
			c.drawProgress()
		}
	}
}

func (c *console) drawProgress() {
	c.mu.Lock()
	tasks := slices.Clone(c.running)
	c.mu.Unlock()
	// A job may hold its own lock while it notifies, so it is asked without ours.
	parts := make([]string, len(tasks))
	for i, r := range tasks {
		parts[i] = progressText(r.task.Title, r.task.Progress(), time.Since(r.since))
	}
	line := strings.Join(parts, " | ")
	if width, _, err := term.GetSize(int(c.stderr.(*os.File).Fd())); err == nil && width > 1 {
		line = runewidth.Truncate(line, width-1, "") // a line that wraps cannot be erased
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.showing = len(c.running) > 0; c.showing {
		fmt.Fprint(c.stderr, eraseLine+line)
	}
}
