package inbox

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
)

const (
	segmentSuffix = ".log"
	segmentBytes  = 16 << 20
)

// log keeps entries, numbered from 0, in segments. A segment is a file of stored frames, one for
// each entry, named by the number of its first. Each run begins a new one, so a frame that a crash
// has torn can only be at a segment's end, beyond where the next one starts.
type log struct {
	disk disk.FS
	dir  string
	// next is the number of the next entry. It, file and size belong to whoever appends.
	next int64
	file disk.File
	size int

	mu sync.Mutex // guards starts
	// starts are the segments' names, in order.
	starts []int64
}

func openLog(fsys disk.FS, dir string, notify func(string)) (*log, error) {
	l := &log{disk: fsys, dir: dir}
	if err := disk.MkdirAll(fsys, dir); err != nil {
		return nil, err
	}
	entries, err := fsys.List(dir)
	for _, entry := range entries {
		name, isSegment := strings.CutSuffix(entry.Name(), segmentSuffix)
		if start, err := strconv.ParseInt(name, 10, 64); err == nil && isSegment {
			l.starts = append(l.starts, start)
		}
	}
	if err != nil || len(l.starts) == 0 {
		return l, err
	}
	return l, l.findEnd(notify)
}

func (l *log) path(start int64) string {
	return filepath.Join(l.dir, fmt.Sprintf("%019d%s", start, segmentSuffix))
}

// findEnd counts the whole entries of the last segment, and makes sure that they are durable.
func (l *log) findEnd(notify func(string)) error {
	last := l.starts[len(l.starts)-1]
	c := cursor{log: l}
	if err := c.open(last); err != nil {
		return err
	}
	defer c.close()
	var entry []byte
	var err error
	for l.next = last; ; l.next++ {
		if entry, err = stored.ReadFrame(entry[:0], c.frames); err != nil {
			break
		}
	}
	if errors.Is(err, stored.ErrDamagedFrame) {
		notify(fmt.Sprintf("%s is cut short or damaged at message %d; after a crash or a full disk that is one which was never acknowledged",
			l.path(last), l.next))
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	return disk.SyncFile(l.disk, l.path(last))
}

// append durably adds the frames of count entries.
func (l *log) append(frames []byte, count int) error {
	if l.file == nil || l.size >= segmentBytes {
		if err := l.beginSegment(); err != nil {
			return err
		}
	}
	if _, err := l.file.Write(frames); err != nil {
		return err
	}
	l.size, l.next = l.size+len(frames), l.next+int64(count)
	return l.file.Sync()
}

func (l *log) beginSegment() (err error) {
	if err := l.close(); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file, err = l.disk.Create(l.path(l.next)); err != nil {
		return err
	}
	l.starts, l.size = slices.Compact(append(l.starts, l.next)), 0
	return l.disk.SyncDir(l.dir)
}

// trim removes the segments that end before an entry.
func (l *log) trim(before int64) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ; len(l.starts) > 1 && l.starts[1] <= before; l.starts = l.starts[1:] {
		if err := disk.IgnoreMissing(l.disk.Remove(l.path(l.starts[0]))); err != nil {
			return err
		}
	}
	return nil
}

// segmentOf returns the start of the segment that holds an entry, if the log reaches back that far.
func (l *log) segmentOf(number int64) (start int64, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	after, _ := slices.BinarySearch(l.starts, number+1)
	if after == 0 {
		return 0, false
	}
	return l.starts[after-1], true
}

func (l *log) close() error {
	file := l.file
	if l.file = nil; file == nil {
		return nil
	}
	return file.Close()
}

// cursor reads entries in order.
type cursor struct {
	log    *log
	file   disk.Reader
	frames *bufio.Reader
	// start names the open segment, and at is the number of its next entry.
	start, at int64
}

func (c *cursor) open(start int64) (err error) {
	c.close()
	if c.file, err = c.log.disk.Open(c.log.path(start)); err == nil {
		c.frames, c.start, c.at = bufio.NewReader(c.file), start, start
	}
	return err
}

func (c *cursor) read(number int64) (entry []byte, err error) {
	start, found := c.log.segmentOf(number)
	if !found {
		return nil, fmt.Errorf("the log in %s no longer holds message %d; run with --fresh to start over", c.log.dir, number)
	}
	if c.file == nil || start != c.start {
		if err := c.open(start); err != nil {
			return nil, err
		}
	}
	for ; c.at <= number; c.at++ {
		if entry, err = stored.ReadFrame(entry[:0], c.frames); errors.Is(err, io.EOF) {
			err = stored.ErrDamagedFrame
		}
		if err != nil {
			return nil, fmt.Errorf("%s: message %d: %w", c.log.path(start), c.at, err)
		}
	}
	return entry, nil
}

func (c *cursor) close() {
	if c.file != nil {
		_ = c.file.Close() // It was only read.
		c.file = nil
	}
}
