package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/gofrs/flock"

	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/disk"
)

const manifestName = "manifest"

// ErrRunning means that another process is running the job.
var ErrRunning = errors.New("the job is already running")

// manifest is all that is known of a script's progress.
type manifest struct {
	Identity
	// Savepoint is where the job started from. The same command does not go back to it after a crash.
	Savepoint string         `json:"savepoint,omitempty"`
	Inserts   map[int]insert `json:"inserts"`
}

// folder is a job's stored progress, locked against other processes.
type folder struct {
	identity Identity
	fsys     disk.FS
	dir      string
	lock     *flock.Flock

	// mu guards manifest, which is replaced and never changed, and unsaved.
	mu       sync.Mutex
	manifest manifest
	unsaved  bool
}

// start says what becomes of earlier progress.
type start struct {
	fresh     bool
	savepoint string
	notify    func(message string)
}

func (h Home) lockFolder(ctx context.Context, id Identity) (*folder, error) {
	f := &folder{identity: id, fsys: disk.From(ctx), dir: h.job(id.Key), lock: flock.New(h.lock(id.Key))}
	f.manifest = manifest{Identity: id, Inserts: map[int]insert{}}
	if err := disk.MkdirAll(f.fsys, h.jobs()); err != nil {
		return nil, fmt.Errorf("cannot keep the job's progress (RUNNEL_HOME chooses where): %w", err)
	}
	// `runnel job list` takes the lock for an instant, to see whether it is free.
	ctx, cancel := context.WithTimeout(ctx, 3*pollInterval)
	defer cancel()
	if _, err := f.lock.TryLockContext(ctx, pollInterval/10); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w in another process; stop it with `runnel job stop %s`", ErrRunning, id.Key)
	} else if err != nil {
		return nil, err
	}
	return f, nil
}

func (h Home) openFolder(ctx context.Context, id Identity, how start) (*folder, error) {
	h.sweepUnnamed(ctx)
	f, err := h.lockFolder(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := f.begin(how); err != nil {
		return nil, errors.Join(err, f.lock.Unlock())
	}
	return f, nil
}

// sweepUnnamed removes what killed jobs with no name have left, since nothing can resume them.
func (h Home) sweepUnnamed(ctx context.Context) {
	entries, _ := os.ReadDir(h.jobs())
	for _, entry := range entries {
		key := entry.Name()
		if matched, _ := filepath.Match("."+unnamed+"-????????????", key); matched && !h.isRunning(key) {
			_ = disk.RemoveAll(disk.From(ctx), h.job(key))
			_ = os.Remove(h.lock(key))
		}
	}
}

func (h Home) isRunning(key string) bool {
	lock := flock.New(h.lock(key), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

func (f *folder) begin(how start) error {
	switch err := f.load(); {
	case errors.Is(err, checkpoint.ErrDamaged) && how.fresh:
		how.notify(fmt.Sprintf("%v; starting over, and whatever the job has written remains", err))
		if err := f.forget(); err != nil {
			return err
		}
	case err != nil:
		return withWayOn(err)
	}
	if how.savepoint != "" {
		return f.adopt(how)
	}
	if !how.fresh || len(f.manifest.Inserts) == 0 {
		return nil
	}
	for number, in := range f.manifest.Inserts {
		in.Superseded = true
		f.manifest.Inserts[number] = in
	}
	return f.write(f.manifest)
}

func withWayOn(err error) error {
	if errors.Is(err, checkpoint.ErrDamaged) {
		return fmt.Errorf("%w\nRestore the folder from a backup, start from a savepoint, or start over with --fresh, which writes all output again", err)
	}
	return err
}

func (f *folder) load() error {
	var stored manifest
	err := checkpoint.ReadManifest(f.fsys, filepath.Join(f.dir, manifestName), &stored)
	if err == nil {
		f.manifest.Savepoint, f.manifest.Inserts = stored.Savepoint, stored.Inserts
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The manifest comes before every folder of an INSERT, and goes with them.
	if entries, _ := f.fsys.List(f.dir); slices.ContainsFunc(entries, fs.DirEntry.IsDir) {
		return fmt.Errorf("%w: %s has no manifest", checkpoint.ErrDamaged, f.dir)
	}
	return nil
}

func (f *folder) insertDir(number int) string { return filepath.Join(f.dir, strconv.Itoa(number)) }

func (f *folder) insert(number int) (insert, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	in, ok := f.manifest.Inserts[number]
	return in, ok
}

// save makes an INSERT's progress durable.
func (f *folder) save(number int, in insert) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.write(f.with(number, in))
}

// saveLater notes progress that a crash may lose without harm. It spares a script's last INSERT the
// writes that would be forgotten at once.
func (f *folder) saveLater(number int, in insert) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.manifest, f.unsaved = f.with(number, in), true
}

func (f *folder) with(number int, in insert) manifest {
	changed := f.manifest
	changed.Inserts = maps.Clone(changed.Inserts)
	changed.Inserts[number] = in
	return changed
}

func (f *folder) write(m manifest) error {
	err := disk.MkdirAll(f.fsys, f.dir)
	if err == nil {
		err = checkpoint.WriteManifest(f.fsys, filepath.Join(f.dir, manifestName), m)
	}
	if err != nil {
		return fmt.Errorf("cannot write the checkpoint: %w", err)
	}
	f.manifest, f.unsaved = m, false
	return nil
}

// forget removes the folder at one stroke, so that no crash leaves a part of it.
func (f *folder) forget() error {
	trash := filepath.Join(filepath.Dir(f.dir), "."+f.identity.Key+".forgotten")
	if err := disk.RemoveAll(f.fsys, trash); err != nil {
		return err
	}
	if err := f.fsys.Rename(f.dir, trash); err != nil {
		return disk.IgnoreMissing(err)
	}
	// The script has succeeded: to report a fault now would invite a second run, and its duplicates.
	_ = disk.RemoveAll(f.fsys, trash)
	return nil
}

func (f *folder) close(forget bool) error {
	var err error
	if forget || f.identity.Name == "" {
		err = f.forget()
	}
	if f.unsaved && f.identity.Name != "" && (!forget || err != nil) {
		err = errors.Join(err, f.write(f.manifest))
	}
	// The lock of a named job stays, as another process may have it open.
	err = errors.Join(err, f.lock.Unlock())
	if f.identity.Name == "" {
		_ = os.Remove(f.lock.Path())
	}
	return err
}
