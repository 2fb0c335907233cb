package filesystem

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/vector"
)

// writer divides rows among the files of their partitions.
type writer struct {
	*writing
	index     int
	config    connector.FormatConfig
	compress  compressor
	extension string
	rollSize  int64
	rollAge   time.Duration
	maxParts  int
	watermark int64

	// parts are the unfinished files, by folder.
	parts map[string]*part
	// begun counts files, and writes counts the writes to them.
	begun, writes int
	// unprepared are the files begun since the last Prepare, which took the prepared ones.
	unprepared, prepared []string
	preparedFor          int64

	folder, compressed []byte
	groups             []group
	groupOf            map[string]int
	stored, picked     vector.Batch
}

// group is the rows of a batch that belong in one folder.
type group struct {
	folder string
	rows   []int32
}

func newWriter(w *writing, index int) (*writer, error) {
	compress, suffix, err := newCompressor(compressionOption.Get(w.Options))
	return &writer{
		writing: w, index: index, config: w.formatConfig(), compress: compress,
		extension: w.format.Name[strings.LastIndexByte(w.format.Name, '-')+1:] + suffix,
		rollSize:  rollSize.Get(w.Options), rollAge: rollAge.Get(w.Options), maxParts: int(maxOpenParts.Get(w.Options)),
		watermark: math.MinInt64, parts: map[string]*part{}, groupOf: map[string]int{},
	}, err
}

func (w *writer) Advance(watermark int64) { w.watermark = watermark }

func (w *writer) Write(_ context.Context, b *vector.Batch, reject connector.Reject) error {
	if len(w.PartitionKeys) == 0 {
		return w.writeTo("", b, reject)
	}
	if err := w.divide(b, reject); err != nil {
		return err
	}
	w.stored = vector.Batch{Columns: w.stored.Columns[:0], Kinds: b.Kinds, Len: b.Len}
	for c, column := range b.Columns {
		if !slices.Contains(w.partitions.columns, c) {
			w.stored.Columns = append(w.stored.Columns, column)
		}
	}
	for _, g := range w.groups {
		rows := &w.stored
		if len(g.rows) < b.Len {
			w.picked.Gather(rows, g.rows)
			rows = &w.picked
		}
		if err := w.writeTo(g.folder, rows, reject); err != nil {
			return err
		}
	}
	return nil
}

// divide sorts a batch's rows into w.groups.
func (w *writer) divide(b *vector.Batch, reject connector.Reject) error {
	w.groups = w.groups[:0]
	clear(w.groupOf)
	var at int
	var bad *connector.BadRecord
	for row := range b.Len {
		if row == 0 || bad != nil || !w.samePartition(b, row-1, row) {
			if at, bad = w.findGroup(b, row); bad != nil {
				if err := reject(bad); err != nil {
					return err
				}
				continue
			}
		}
		w.groups[at].rows = append(w.groups[at].rows, int32(row))
	}
	return nil
}

func (w *writer) samePartition(b *vector.Batch, i, j int) bool {
	for _, c := range w.partitions.columns {
		if vector.Compare(b.Columns[c], i, b.Columns[c], j) != 0 {
			return false
		}
	}
	return true
}

func (w *writer) findGroup(b *vector.Batch, row int) (at int, bad *connector.BadRecord) {
	if w.folder, bad = w.partitions.appendFolder(w.folder[:0], b, row); bad != nil {
		return 0, bad
	}
	if at, found := w.groupOf[string(w.folder)]; found {
		return at, nil
	}
	folder := string(w.folder)
	if w.success != nil && w.success.onWatermark && w.parts[folder] == nil {
		if _, err := w.success.timeOf(folder); err != nil {
			return 0, &connector.BadRecord{Value: folder, Cause: err}
		}
	}
	at = len(w.groups)
	w.groups = vector.Resized(w.groups, at+1)
	w.groups[at], w.groupOf[folder] = group{folder, w.groups[at].rows[:0]}, at
	return at, nil
}

func (w *writer) writeTo(folder string, b *vector.Batch, reject connector.Reject) error {
	p, err := w.partIn(folder)
	if err != nil {
		return err
	}
	w.writes++
	p.lastWrite, p.rows = w.writes, p.rows+b.Len
	err = p.encoder.Write(b, func(bad *connector.BadRecord) error {
		p.rows--
		return reject(bad)
	})
	if err == nil && (p.size() >= w.rollSize || time.Since(p.began) >= w.rollAge) {
		return w.finish(p)
	}
	return err
}

// partIn returns a folder's unfinished file, and begins one if need be.
func (w *writer) partIn(folder string) (*part, error) {
	if p := w.parts[folder]; p != nil {
		return p, nil
	}
	if len(w.parts) >= w.maxParts {
		stalest := slices.SortedFunc(maps.Values(w.parts), func(a, b *part) int { return a.lastWrite - b.lastWrite })
		for _, p := range stalest[:1+len(stalest)/8] { // Several, so that the sort is rare.
			if err := w.finish(p); err != nil {
				return nil, err
			}
		}
	}
	name := fmt.Sprintf("%s%s-%d-%06d.%s", w.prefix, w.run, w.index, w.begun, w.extension)
	p := &part{writer: w, folder: folder, file: folder + name, began: time.Now()}
	w.begun++
	w.parts[folder] = p
	var err error
	p.encoder, err = w.format.NewFileEncoder(w.config, p)
	return p, err
}

// finish completes a file, unless it has no rows.
func (w *writer) finish(p *part) error {
	delete(w.parts, p.folder)
	if err := p.encoder.Close(); err != nil {
		return err
	}
	if p.rows > 0 {
		return p.flush()
	}
	if !p.created {
		return nil
	}
	w.unprepared = slices.DeleteFunc(w.unprepared, func(file string) bool { return file == p.file })
	return w.disk.Remove(w.hiddenPath(p.file))
}

func (w *writer) Prepare(_ context.Context, checkpoint int64, _ bool) ([]byte, error) {
	if err := w.finishAll(); err != nil {
		w.doom(checkpoint)
		return nil, err
	}
	w.prepared, w.preparedFor, w.unprepared = w.unprepared, checkpoint, nil
	if w.load.Batch {
		w.watermark = math.MaxInt64
	}
	if len(w.prepared) == 0 && w.success == nil {
		return nil, nil
	}
	return stored.Encode(storedVersion, prepared{w.prepared, w.watermark}), nil
}

func (w *writer) finishAll() error {
	for _, p := range w.parts {
		if err := w.finish(p); err != nil {
			return err
		}
	}
	if err := syncEach(w.unprepared, func(file string) error { return disk.SyncFile(w.disk, w.hiddenPath(file)) }); err != nil {
		return err
	}
	return w.syncFolders(w.unprepared)
}
