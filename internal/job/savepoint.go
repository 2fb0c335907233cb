package job

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/checkpoint"
	"github.com/runnel-sql/runnel/internal/disk"
)

// A savepoint is a copy of a job's folder in which no output is pending.

func (s *Script) savepoint(target string) error {
	s.mu.Lock()
	inserts := slices.Clone(s.inserts)
	s.mu.Unlock()
	for _, j := range inserts {
		a := j.currentAttempt()
		if a == nil {
			continue
		}
		if j.Graph.Batch {
			return errors.New("the job is running a batch, which has no checkpoints")
		}
		// No later checkpoint may remove files while they are copied.
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.ended {
			return errors.New("the job is stopping; try again when it has")
		}
		if err := a.checkpoint(false); err != nil {
			a.execution.Fail(err)
			return err
		}
	}
	return s.folder.export(target)
}

func (f *folder) export(target string) error {
	f.mu.Lock()
	m := f.manifest
	f.mu.Unlock()
	if m.hasPending() {
		return errors.New("the job has output to publish; run it again first")
	}
	if entries, err := f.fsys.List(target); len(entries) > 0 {
		return fmt.Errorf("%s is not empty", target)
	} else if disk.IgnoreMissing(err) != nil {
		return err
	}
	return copyProgress(f.fsys, m, f.dir, target)
}

func (m manifest) hasPending() bool {
	for _, in := range m.Inserts {
		if in.hasPending() {
			return true
		}
	}
	return false
}

// adopt replaces the job's progress with a savepoint's.
func (f *folder) adopt(how start) error {
	source, err := filepath.Abs(how.savepoint)
	if err != nil || f.manifest.Savepoint == source && !how.fresh {
		return err
	}
	var saved manifest
	if err := checkpoint.ReadManifest(f.fsys, filepath.Join(source, manifestName), &saved); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a savepoint: it has no manifest", how.savepoint)
	} else if err != nil {
		return err
	}
	if f.manifest.hasPending() {
		return errors.New("the job has output to publish; run it once without the savepoint first")
	}
	saved.Identity, saved.Savepoint = f.identity, source
	for number, in := range saved.Inserts {
		in.ID = randomID() // The job that it was taken from may still use the old one.
		saved.Inserts[number] = in
	}
	staged := filepath.Join(filepath.Dir(f.dir), "."+f.identity.Key+".staged")
	if err := disk.RemoveAll(f.fsys, staged); err != nil {
		return err
	}
	if err := copyProgress(f.fsys, saved, source, staged); err != nil {
		return err
	}
	if err := f.forget(); err != nil {
		return err
	}
	how.notify("starting from the savepoint " + how.savepoint + "; output written since it was taken remains")
	f.manifest = saved
	return errors.Join(f.fsys.Rename(staged, f.dir), f.fsys.SyncDir(filepath.Dir(f.dir)))
}

// copyProgress writes the manifest last, so that a copy with one is whole.
func copyProgress(fsys disk.FS, m manifest, from, to string) error {
	if err := disk.MkdirAll(fsys, to); err != nil {
		return err
	}
	for number, in := range m.Inserts {
		var names []string
		for _, segment := range in.Records.Segments {
			names = append(names, segment.Name)
		}
		for id, node := range in.Nodes {
			if _, err := fsys.Stat(filepath.Join(from, strconv.Itoa(number), id)); err == nil && node.Role == sourceRole {
				names = append(names, id)
			}
		}
		for _, name := range names {
			name = filepath.Join(strconv.Itoa(number), name)
			if !filepath.IsLocal(name) {
				return fmt.Errorf("%w: %s names the file %s", checkpoint.ErrDamaged, from, name)
			}
			if err := copyTree(fsys, filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return err
			}
		}
	}
	return checkpoint.WriteManifest(fsys, filepath.Join(to, manifestName), m)
}

func copyTree(fsys disk.FS, from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := to + path[len(from):]
		if err := disk.MkdirAll(fsys, filepath.Dir(target)); err != nil {
			return err
		}
		return disk.WriteFileWith(fsys, target, func(w io.Writer) error {
			file, err := fsys.Open(path)
			if err != nil {
				return err
			}
			_, err = io.Copy(w, file)
			return errors.Join(err, file.Close())
		})
	})
}
