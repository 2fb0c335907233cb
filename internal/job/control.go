package job

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/runnel-sql/runnel/internal/runtime"
)

// A running job and `runnel job` talk through small files in the job's folder, which need no port
// and have the folder's permissions. None of them has to outlive a crash.
const (
	statusName       = "status.json"
	stopName         = "stop.request"
	savepointRequest = "savepoint.request"
	savepointReply   = "savepoint.reply"

	pollInterval   = 100 * time.Millisecond
	pollsPerStatus = 5
)

// Status is what a job last said of itself.
type Status struct {
	Time    time.Time `json:"time"`
	Process int       `json:"process"`
	// Failure is the error that ended the last run.
	Failure string         `json:"failure,omitempty"`
	Inserts []InsertStatus `json:"inserts"`
}

// InsertStatus is the part of a Status about one INSERT.
type InsertStatus struct {
	Number   int                  `json:"number"`
	Progress Progress             `json:"progress"`
	Nodes    []runtime.NodeStatus `json:"nodes,omitempty"`
}

// control answers for a running script.
type control struct {
	script     *Script
	dir        string
	quit, done chan struct{}
}

func (s *Script) startControl() *control {
	c := &control{script: s, dir: s.folder.dir, quit: make(chan struct{}), done: make(chan struct{})}
	for _, stale := range []string{statusName, stopName, savepointRequest, savepointReply} {
		_ = os.Remove(filepath.Join(c.dir, stale))
	}
	go c.serve()
	return c
}

func (c *control) serve() {
	defer close(c.done)
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for polls := 0; ; polls++ {
		select {
		case <-c.quit:
			return
		case <-ticker.C:
		}
		var target string
		if readMessage(c.dir, savepointRequest, &target) {
			reply := ""
			if err := c.script.savepoint(target); err != nil {
				reply = err.Error()
			}
			_ = putMessage(c.dir, savepointReply, reply)
			_ = os.Remove(filepath.Join(c.dir, savepointRequest))
		}
		if takeMessage(c.dir, stopName, new(bool)) {
			c.script.stop()
		}
		if polls%pollsPerStatus == 0 {
			c.report()
		}
	}
}

func (c *control) report() {
	status := Status{Time: time.Now(), Process: os.Getpid()}
	c.script.mu.Lock()
	inserts := slices.Clone(c.script.inserts)
	if c.script.failure != nil {
		status.Failure = c.script.failure.Error()
	}
	c.script.mu.Unlock()
	for _, j := range inserts {
		status.Inserts = append(status.Inserts, InsertStatus{j.Insert, j.Progress(), j.Nodes()})
	}
	// A job must not fail for want of its status.
	_ = putMessage(c.dir, statusName, status)
}

func (c *control) close() {
	close(c.quit)
	<-c.done
	c.report()
}

func putMessage(dir, name string, message any) error {
	content, err := json.Marshal(message)
	temporary := filepath.Join(dir, "."+name)
	if err := errors.Join(err, os.WriteFile(temporary, content, 0o600)); err != nil {
		return err
	}
	return os.Rename(temporary, filepath.Join(dir, name))
}

func readMessage(dir, name string, message any) bool {
	content, err := os.ReadFile(filepath.Join(dir, name))
	return err == nil && json.Unmarshal(content, message) == nil
}

func takeMessage(dir, name string, message any) bool {
	return readMessage(dir, name, message) && os.Remove(filepath.Join(dir, name)) == nil
}
