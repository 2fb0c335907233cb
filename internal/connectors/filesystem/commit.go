package filesystem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
)

const (
	storedVersion   = 1
	ledgerName      = "ledger"
	concurrentSyncs = 16
)

// prepared is a writer's pending output.
type prepared struct {
	// Files are relative to the table's folder, under the names that they are published with.
	Files     []string
	Watermark int64
}

// ledger is the commit's marker. Without it, a published file that its consumer has taken away
// could not be told from a pending one that was lost.
type ledger struct {
	ID        string
	Committed int64
	// Waiting has the partitions that still lack a success file, with the time, in microseconds,
	// that their delay counts from.
	Waiting map[string]int64
}

// recover finishes the commit that the job resumes from, and discards what came after it.
func (w *writing) recover() error {
	if err := w.loadLedger(); err != nil {
		return err
	}
	var err error
	switch {
	case w.ledger.Committed < w.load.Checkpoint:
		err = w.commit(w.load.Checkpoint, w.load.Pending)
	case w.ledger.Committed > w.load.Checkpoint: // The job has gone back, and will use the numbers again.
		err = w.saveLedger(w.load.Checkpoint)
	}
	if err != nil {
		return err
	}
	if err := w.sweep("", 0); err != nil {
		return err
	}
	return disk.MkdirAll(w.disk, w.path)
}

func (w *writing) loadLedger() error {
	if w.load.Dir != "" {
		if err := stored.ReadFile(w.disk, filepath.Join(w.load.Dir, ledgerName), storedVersion, &w.ledger); disk.IgnoreMissing(err) != nil {
			return err
		}
	}
	if w.ledger.ID != w.load.ID {
		w.ledger = ledger{ID: w.load.ID, Waiting: map[string]int64{}}
	}
	return nil
}

func (w *writing) saveLedger(checkpoint int64) error {
	if w.ledger.Committed = checkpoint; w.load.Dir == "" {
		return nil
	}
	return stored.WriteFile(w.disk, filepath.Join(w.load.Dir, ledgerName), storedVersion, w.ledger)
}

func (w *writing) Commit(_ context.Context, checkpoint int64, pending [][]byte) error {
	if checkpoint <= w.ledger.Committed {
		return nil
	}
	return w.commit(checkpoint, pending)
}

// commit can be repeated after a failure at any point.
func (w *writing) commit(checkpoint int64, pending [][]byte) error {
	files, watermark, err := decodePending(pending)
	if err != nil {
		return err
	}
	if err := w.publish(files); err != nil {
		return err
	}
	w.mu.Lock()
	w.existing = w.path // Even with no files, the table now exists.
	w.mu.Unlock()

	folders := w.foldersOf(files)
	if w.overwrite {
		if err := w.removeOthers(folders); err != nil {
			return err
		}
	}
	marked, err := w.markSuccess(folders, watermark)
	if err != nil || !marked && len(folders) == 0 {
		return err
	}
	return w.saveLedger(checkpoint)
}

// decodePending returns the writers' files and the least of their watermarks.
func decodePending(pending [][]byte) (files []string, watermark int64, err error) {
	watermark = math.MaxInt64
	for _, encoded := range pending {
		var p prepared
		if len(encoded) == 0 {
			continue
		}
		if err := stored.Decode(encoded, storedVersion, &p); err != nil {
			return nil, 0, fmt.Errorf("the list of pending files: %w", err)
		}
		files, watermark = append(files, p.Files...), min(watermark, p.Watermark)
	}
	return files, watermark, nil
}

// foldersOf returns the partitions that a commit concerns, relative to the table's folder.
// A batch concerns the one that its statement names even if it has no rows.
func (w *writing) foldersOf(files []string) []string {
	var folders []string
	for _, file := range files {
		folders = append(folders, filepath.Dir(file))
	}
	if len(files) == 0 && w.load.Batch && len(w.fixed) == len(w.PartitionKeys) {
		folder := "."
		for _, key := range w.PartitionKeys {
			folder = filepath.Join(folder, string(w.partitions.appendName(nil, key, []byte(w.fixed[key]))))
		}
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// publish gives the files their visible names. A batch that fails hides them again.
func (w *writing) publish(files []string) error {
	err := w.renameAll(files)
	if err != nil && w.load.Batch {
		for _, file := range files {
			_ = w.disk.Rename(filepath.Join(w.path, file), w.hiddenPath(file)) // Fails for those not reached.
		}
	}
	return err
}

func (w *writing) renameAll(files []string) error {
	for _, file := range files {
		visible := filepath.Join(w.path, file)
		err := w.disk.Rename(w.hiddenPath(file), visible)
		if errors.Is(err, fs.ErrNotExist) {
			if _, err = w.disk.Stat(visible); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("the pending file %s is missing, so its rows would be lost; put it back, "+
					"or make an empty file of that name to go on without them", w.hiddenPath(file))
			}
		}
		if err != nil {
			return err
		}
	}
	return w.syncFolders(files)
}

// syncFolders syncs the files' folders, and those above them up to the table's.
func (w *writing) syncFolders(files []string) error {
	folders := map[string]bool{}
	for _, file := range files {
		for folder := filepath.Dir(file); !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	return syncEach(slices.Collect(maps.Keys(folders)), func(folder string) error { return w.disk.SyncDir(filepath.Join(w.path, folder)) })
}

// syncEach runs several syncs at once, which lets the file system serve them together.
func syncEach(paths []string, sync func(path string) error) error {
	var syncs errgroup.Group
	syncs.SetLimit(concurrentSyncs)
	for _, path := range paths {
		syncs.Go(func() error { return sync(path) })
	}
	return syncs.Wait()
}

// removeOthers empties the partitions of all that is visible and that this job did not write.
func (w *writing) removeOthers(folders []string) error {
	for _, folder := range folders {
		folder = filepath.Join(w.path, folder)
		if err := disk.MkdirAll(w.disk, folder); err != nil {
			return err
		}
		entries, err := w.disk.List(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if name := entry.Name(); !w.isHidden(name) && !strings.HasPrefix(name, w.prefix) {
				if err := disk.RemoveAll(w.disk, filepath.Join(folder, name)); err != nil {
					return err
				}
			}
		}
		if err := w.disk.SyncDir(folder); err != nil {
			return err
		}
	}
	return nil
}
