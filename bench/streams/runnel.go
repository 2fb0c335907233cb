package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/internal/harness"
	"github.com/runnel-sql/runnel/internal/job"
)

// runnel returns the command that runs a script in a new home.
func (b *bench) runnel(ctx context.Context, script string) (*exec.Cmd, job.Home, error) {
	home, err := os.MkdirTemp(b.dir, "home")
	command := exec.CommandContext(ctx, b.binary, "run", "--output", "jsonl", "--set", "pipeline.name=bench", "-")
	command.Stdin, command.Env = strings.NewReader(script), append(os.Environ(), "RUNNEL_HOME="+home)
	return command, job.Home(home), err
}

// runToEnd returns the rows that a script prints, and the CPU time of the whole process.
func (b *bench) runToEnd(ctx context.Context, script string) (rows []string, cpu time.Duration, err error) {
	command, _, err := b.runnel(ctx, script)
	if err != nil {
		return nil, 0, err
	}
	printed, err := harness.Output(command)
	if err != nil {
		return nil, 0, err
	}
	return strings.Split(printed, "\n"), command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}

// beside runs an endless script for as long as work takes. If the job fails, work's context ends.
func (b *bench) beside(ctx context.Context, script string, work func(context.Context, job.Home) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	command, home, err := b.runnel(ctx, script)
	if err != nil {
		return err
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, err := harness.Output(command)
		cancel(errors.Join(errors.New("the job ended"), err))
	}()
	if err = work(ctx, home); ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	cancel(nil)
	<-ended
	return err
}

// sample is what a job said of its INSERT, and when.
type sample struct {
	job.Progress
	time time.Time
}

// await returns the first of a job's reports that is wanted.
func await(ctx context.Context, home job.Home, wanted func(sample) bool) (sample, error) {
	for {
		if info, err := home.Find("bench"); err == nil && len(info.Status.Inserts) > 0 {
			if s := (sample{info.Status.Inserts[0].Progress, info.Status.Time}); wanted(s) {
				return s, nil
			}
		}
		select {
		case <-ctx.Done():
			return sample{}, ctx.Err()
		case <-time.After(250 * time.Millisecond):
		}
	}
}
