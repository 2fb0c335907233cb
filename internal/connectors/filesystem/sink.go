package filesystem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
)

const inProgressSuffix = ".inprogress"

type sink struct {
	location
	// success is nil if no success files are written.
	success *successRule
	// overwrite is true for INSERT OVERWRITE, whose PARTITION clause has the fixed values.
	overwrite bool
	fixed     map[string]string
}

func newSink(table *connector.Table) (connector.Sink, error) {
	l, err := locate(table)
	switch {
	case err != nil:
		return nil, err
	case l.format.NewFileEncoder == nil:
		return nil, formatOption.Errorf("the format '%s' cannot write files", l.format.Name)
	case strings.ContainsAny(l.path, "*?"):
		return nil, pathOption.Errorf("a glob cannot be written to; give a folder")
	case len(l.stored(l.Columns)) == 0:
		return nil, errors.New("every column is a partition key, so the files would hold nothing")
	}
	l.path = filepath.Clean(l.path)
	success, err := newSuccessRule(l)
	if err != nil {
		return nil, err
	}
	return &sink{location: l, success: success}, l.format.CheckSinkConfig(l.formatConfig())
}

func (s *sink) Accepts() connector.Changes { return s.format.Changes }
func (s *sink) ExactlyOnce() bool          { return true }

func (s *sink) Overwrite(partition map[string]string) connector.Sink {
	overwriting := *s
	overwriting.overwrite, overwriting.fixed = true, partition
	return &overwriting
}

func (s *sink) Open(ctx context.Context, load connector.Load) (connector.Writing, error) {
	w := &writing{
		sink: s, load: load, disk: disk.From(ctx),
		prefix: "part-" + load.ID + "_",
		run:    strconv.FormatInt(time.Now().UnixMicro(), 36),
	}
	if err := w.checkTarget(); err != nil {
		return nil, err
	}
	if err := w.recover(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// writing names its files PREFIX RUN-WRITER-NUMBER.EXTENSION, which sort in the order written.
type writing struct {
	*sink
	load   connector.Load
	disk   disk.FS
	prefix string
	// run keeps names apart even when a job goes back to an earlier checkpoint.
	run     string
	writers []*writer
	ledger  ledger

	mu sync.Mutex // guards the rest
	// existing is the deepest of the table's folder and those above it that Close must leave.
	existing string
	// doomed says that a Prepare has failed, so that its checkpoint can never be committed.
	doomed  bool
	failure int64
}

func (w *writing) checkTarget() error {
	for w.existing = w.path; w.existing != filepath.Dir(w.existing); w.existing = filepath.Dir(w.existing) {
		if _, err := w.disk.Stat(w.existing); err == nil {
			break
		}
	}
	if info, err := w.disk.Stat(w.existing); err == nil && !info.IsDir() {
		return fmt.Errorf("cannot write into %s, because %s is a file; the path of a table that is written is a folder", w.path, w.existing)
	}
	if !w.overwrite {
		return nil
	}
	if !w.load.Batch {
		return errors.New("INSERT OVERWRITE needs bounded input and a job that is not forced to stream")
	}
	if holdsWorkingDir(w.path) {
		return fmt.Errorf("INSERT OVERWRITE would empty %s, which holds the working directory; give the table a folder of its own", w.path)
	}
	return nil
}

func holdsWorkingDir(folder string) bool {
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	var below fs.FileInfo
	for path := "."; ; path = filepath.Join(path, "..") {
		above, err := os.Stat(path)
		if err != nil || os.SameFile(above, below) {
			return false
		}
		if below = above; os.SameFile(above, info) {
			return true
		}
	}
}

func (w *writing) NewWriter(index int) (connector.Writer, error) {
	created, err := newWriter(w, index)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writers = append(w.writers, created)
	return created, nil
}

// hiddenPath returns where a file, given relative to the table's folder, is until it is published.
func (w *writing) hiddenPath(file string) string {
	folder, name := filepath.Split(file)
	return filepath.Join(w.path, folder, "."+name+inProgressSuffix)
}

// sweep discards the job's unpublished files in a folder and the partitions below it.
func (w *writing) sweep(folder string, depth int) error {
	entries, err := w.disk.List(filepath.Join(w.path, folder))
	if err != nil {
		return disk.IgnoreMissing(err)
	}
	for _, entry := range entries {
		name, inProgress := strings.CutSuffix(entry.Name(), inProgressSuffix)
		switch {
		case inProgress && strings.HasPrefix(name, "."+w.prefix):
			err = w.discard(filepath.Join(folder, name[1:]))
		case entry.IsDir() && depth < len(w.PartitionKeys) && strings.Contains(entry.Name(), "="):
			err = w.sweep(filepath.Join(folder, entry.Name()), depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// discard removes an unpublished file, and the partition folders that this leaves empty.
func (w *writing) discard(file string) error {
	path := w.hiddenPath(file)
	if err := disk.IgnoreMissing(w.disk.Remove(path)); err != nil {
		return err
	}
	w.removeEmptyFolders(filepath.Dir(path), w.path)
	return nil
}

// removeEmptyFolders works upwards from a folder to just below another.
func (w *writing) removeEmptyFolders(from, above string) {
	for from != above && disk.IgnoreMissing(w.disk.Remove(from)) == nil {
		from = filepath.Dir(from)
	}
}

func (w *writing) doom(checkpoint int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.doomed, w.failure = true, checkpoint
}

func (w *writing) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for _, each := range w.writers {
		files := each.unprepared
		if w.doomed && each.preparedFor == w.failure {
			files = slices.Concat(files, each.prepared)
		}
		for _, file := range files {
			errs = append(errs, w.discard(file))
		}
	}
	w.removeEmptyFolders(w.path, w.existing)
	return errors.Join(errs...)
}
