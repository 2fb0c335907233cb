package job

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/suggest"
)

// The states of a job.
const (
	Running = "running"
	// Stopped is also the state after a crash. The job resumes when it is run again.
	Stopped = "stopped"
	Failed  = "failed"
	Damaged = "damaged"
	// Ended is the state of a job of which only dead letters remain.
	Ended = "ended"
)

// Info describes a job.
type Info struct {
	Identity
	State          string    `json:"state"`
	CheckpointTime time.Time `json:"checkpointTime,omitzero"`
	LetterBytes    int64     `json:"deadLetterBytes"`
	Status         Status    `json:"status,omitzero"`
}

// List describes the jobs that have progress or dead letters.
func (h Home) List() ([]Info, error) {
	keys := map[string]bool{}
	for _, dir := range []string{h.jobs(), h.letterRoot()} {
		entries, err := os.ReadDir(dir)
		if disk.IgnoreMissing(err) != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				keys[entry.Name()] = true
			}
		}
	}
	var jobs []Info
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		jobs = append(jobs, h.describe(key))
	}
	return jobs, nil
}

func (h Home) describe(key string) Info {
	info := Info{Identity: Identity{Key: key}, State: Stopped, LetterBytes: sizeOfFiles(disk.OS, h.letters(key))}
	readMessage(h.job(key), statusName, &info.Status)
	var m manifest
	switch err := checkpoint.ReadManifest(disk.OS, filepath.Join(h.job(key), manifestName), &m); {
	case h.isRunning(key):
		info.State = Running
	case errors.Is(err, fs.ErrNotExist):
		info.State = Ended
	case err != nil:
		info.State, info.Status.Failure = Damaged, err.Error()
	case info.Status.Failure != "":
		info.State = Failed
	}
	info.Identity = cmp.Or(m.Identity, info.Identity)
	for _, in := range m.Inserts {
		if in.Time.After(info.CheckpointTime) {
			info.CheckpointTime = in.Time
		}
	}
	return info
}

// Find returns the job that has the given key, name or script.
func (h Home) Find(name string) (Info, error) {
	jobs, err := h.List()
	if err != nil {
		return Info{}, err
	}
	byName, _ := identify(name, "")
	byScript, _ := identify("", name)
	var names []string
	var found []Info
	for _, job := range jobs {
		if job.Key == name || job.Key == byName.Key || job.Key == byScript.Key {
			return job, nil
		}
		if job.Script != "" && job.Script == byScript.Script {
			found = append(found, job)
		}
		names = append(names, job.Key, job.Name)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		return Info{}, fmt.Errorf("several jobs run %s; name one by its id in `runnel job list`", name)
	}
	return Info{}, fmt.Errorf("there is no job %q%s", name, cmp.Or(suggest.Hint(name, names), "; see `runnel job list`"))
}

// Stop asks a running job to take a checkpoint and end, and waits until it has.
func (h Home) Stop(ctx context.Context, job Info) error {
	if job.State != Running {
		return fmt.Errorf("job %s is not running", job.Key)
	}
	if err := h.request(ctx, job, stopName, true, func() bool { return false }); err != nil {
		return err
	}
	if failure := h.describe(job.Key).Status.Failure; failure != "" {
		return fmt.Errorf("the job failed: %s", failure)
	}
	return nil
}

// Savepoint copies a job's progress to a new folder. A running job takes a checkpoint for it.
func (h Home) Savepoint(ctx context.Context, job Info, target string) error {
	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if job.State == Ended {
		return fmt.Errorf("job %s has ended, and has no progress to save", job.Key)
	}
	if job.State != Running {
		return h.withFolder(ctx, job, func(f *folder) error {
			if err := f.load(); err != nil {
				return err
			}
			return f.export(target)
		})
	}
	dir, reply := h.job(job.Key), "the job ended before it could take a savepoint"
	takeMessage(dir, savepointReply, new(string))
	answered := func() bool { return takeMessage(dir, savepointReply, &reply) }
	if err := h.request(ctx, job, savepointRequest, target, answered); err != nil || reply == "" {
		return err
	}
	return errors.New(reply)
}

// request asks a running job for something, and waits until it has answered or ended. It asks again
// if the request goes unanswered, as a job that is just starting discards those of earlier runs.
func (h Home) request(ctx context.Context, job Info, name string, message any, answered func() bool) error {
	dir := h.job(job.Key)
	if err := putMessage(dir, name, message); err != nil {
		return err
	}
	return await(ctx, func() bool {
		running, waiting := h.isRunning(job.Key), readMessage(dir, name, new(any))
		if answered() || !running {
			return true
		}
		if !waiting {
			_ = putMessage(dir, name, message)
		}
		return false
	})
}

// Forget removes the progress of a job that is not running, so that it starts afresh.
func (h Home) Forget(ctx context.Context, job Info) error {
	return h.withFolder(ctx, job, func(f *folder) error {
		if f.load() == nil && f.manifest.hasPending() {
			return errors.New("the job has output to publish; run it again, with --fresh if it should start over")
		}
		return f.forget()
	})
}

// ForgetLetters removes a job's dead letters.
func (h Home) ForgetLetters(job Info) error {
	files, err := h.letterFiles(job)
	for _, file := range files {
		err = errors.Join(err, os.Remove(file))
	}
	_ = os.Remove(h.letters(job.Key)) // It stays if a running job has letters in progress.
	return err
}

// Letters yields a job's dead letters, the oldest first.
func (h Home) Letters(job Info, yield func(Letter) error) error {
	files, err := h.letterFiles(job)
	if err != nil {
		return err
	}
	for _, path := range files {
		if err := readLetters(path, yield); err != nil {
			return err
		}
	}
	return nil
}

func (h Home) letterFiles(job Info) ([]string, error) {
	entries, err := os.ReadDir(h.letters(job.Key))
	var files []string
	written := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), letterSuffix) {
			path := filepath.Join(h.letters(job.Key), entry.Name())
			files, written[path] = append(files, path), info.ModTime()
		}
	}
	slices.SortStableFunc(files, func(a, b string) int { return written[a].Compare(written[b]) })
	return files, disk.IgnoreMissing(err)
}

func readLetters(path string, yield func(Letter) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for decoder := json.NewDecoder(bufio.NewReader(file)); ; {
		var letter Letter
		switch err := decoder.Decode(&letter); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case letter.Version > letterVersion:
			return fmt.Errorf("%s was written by a newer release of runnel", path)
		}
		if err := yield(letter); err != nil {
			return err
		}
	}
}

func (h Home) withFolder(ctx context.Context, job Info, use func(f *folder) error) error {
	f, err := h.lockFolder(ctx, job.Identity)
	if err != nil {
		return err
	}
	return errors.Join(use(f), f.lock.Unlock())
}

func await(ctx context.Context, happened func() bool) error {
	for !happened() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval / 4):
		}
	}
	return nil
}
