package job

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/vector"
)

const (
	letterVersion = 1
	// mostLetterBytes caps the dead letters that are kept for a job.
	mostLetterBytes = 256 << 20
	letterSuffix    = ".jsonl"
	pendingSuffix   = ".inprogress"
	// Whether most rows fail is judged at the end of the input, at a checkpoint once there have been
	// someFailures, and in between once there have been manyFailures.
	someFailures = 100
	manyFailures = 50_000
)

// The kinds of dead letter.
const (
	KindFailed  = "failed"
	KindIgnored = "ignored"
	KindLate    = "late"
)

// Letter is a row that was set aside. It is stored as a line of JSON.
type Letter struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Kind    string    `json:"kind"`
	// Step is the source, operator or sink that set it aside.
	Step  string `json:"step"`
	Place string `json:"place,omitempty"`
	Field string `json:"field,omitempty"`
	Value string `json:"value,omitempty"`
	Cause string `json:"cause"`
	// Text has the record's bytes if they are UTF-8, and Bytes has them otherwise.
	Text  string `json:"text,omitempty"`
	Bytes []byte `json:"bytes,omitempty"`
}

// LetterCounts counts dead letters by kind.
type LetterCounts struct {
	Failed  int64 `json:"failed,omitempty"`
	Ignored int64 `json:"ignored,omitempty"`
	Late    int64 `json:"late,omitempty"`
}

// letterState is the dead letters' part of a checkpoint.
type letterState struct {
	Counts   LetterCounts `json:"counts"`
	RowsRead int64        `json:"rowsRead,omitempty"`
	// Undecoded counts the failed records that are not among the rows read.
	Undecoded int64 `json:"undecoded,omitempty"`
	Files     int64 `json:"files,omitempty"`
	// Pending is the name that a finished file is to get.
	Pending string `json:"pending,omitempty"`
}

// letters keeps an attempt's dead letters, in a file for each checkpoint that has any.
type letters struct {
	fsys     disk.FS
	dir      string
	key, id  string
	setAside bool
	notify   func(message string)
	rowsRead func() int64

	// mu guards what follows. The RowsRead of state stays as it was at the attempt's start.
	mu        sync.Mutex
	state     letterState
	announced map[string]bool
	lastCause string
	file      disk.File
	buffered  *bufio.Writer
	// room is how many more bytes may be kept; it is worked out with the first letter.
	room     int64
	measured bool
}

func (l *letters) counted() LetterCounts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state.Counts
}

func (l *letters) reject(node *runtime.Node, record *connector.BadRecord) error {
	if !record.Tolerated && !l.setAside {
		return fmt.Errorf("bad record: %w\nTo set such rows aside and go on: SET 'runnel.on-error' = 'dead-letter';", record)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	letter := Letter{Kind: KindIgnored, Step: node.Name, Place: record.Place, Field: record.Field, Value: record.Value, Cause: record.Cause.Error()}
	if record.Tolerated {
		l.state.Counts.Ignored++
	} else {
		l.state.Counts.Failed++
		letter.Kind, l.lastCause = KindFailed, record.Error()
		if node.Source != nil {
			l.state.Undecoded++
		}
	}
	l.announce(letter.Kind, "setting aside a bad record: "+record.Error())
	if err := l.keep(letter, record.Raw); err != nil {
		return err
	}
	return l.checkFailures(manyFailures)
}

func (l *letters) late(node *runtime.Node, b *vector.Batch, rows []int32) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, row := range rows {
		if l.state.Counts.Late++; l.measured && l.room <= 0 {
			continue
		}
		text := operator.RowText(b, int(row))
		if !l.announced[KindLate] {
			l.announce(KindLate, fmt.Sprintf("setting aside a late row: the watermark has passed %.200s; a longer delay in WATERMARK would keep it", text))
		}
		if err := l.keep(Letter{Kind: KindLate, Step: node.Name, Cause: "the watermark had passed the row"}, text); err != nil {
			return err
		}
	}
	return nil
}

// announce tells the user of the first letter of a kind.
func (l *letters) announce(kind, message string) {
	if l.announced == nil {
		l.announced = map[string]bool{}
	}
	if !l.announced[kind] {
		l.announced[kind] = true
		l.notify(message)
	}
}

func (l *letters) checkFailures(least int64) error {
	failed := l.state.Counts.Failed
	if failed < least {
		return nil
	}
	if total := l.state.RowsRead + l.rowsRead() + l.state.Undecoded; 2*failed > total {
		return fmt.Errorf("most rows fail (%d of %d), so the table or the query is probably wrong; the last: %s", failed, max(failed, total), l.lastCause)
	}
	return nil
}

func (l *letters) keep(letter Letter, raw []byte) error {
	if !l.measured {
		l.measured, l.room = true, mostLetterBytes-sizeOfFiles(l.fsys, l.dir)
	}
	if l.room <= 0 {
		l.announce("full", fmt.Sprintf("the dead letters have reached their cap of %d MiB: further ones are counted but not kept; `runnel job forget --dead-letters %s` makes room",
			mostLetterBytes>>20, l.key))
		return nil
	}
	if letter.Version, letter.Time, letter.Bytes = letterVersion, time.Now().UTC(), raw; utf8.Valid(raw) {
		letter.Text, letter.Bytes = string(raw), nil
	}
	line, err := json.Marshal(letter)
	if err == nil && l.file == nil {
		err = l.create()
	}
	if err == nil {
		l.room -= int64(len(line)) + 1
		_, err = l.buffered.Write(append(line, '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot keep a dead letter: %w", err)
	}
	return nil
}

func sizeOfFiles(fsys disk.FS, dir string) (size int64) {
	entries, _ := fsys.List(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

func (l *letters) nextName() string {
	return fmt.Sprintf("%s-%06d%s", l.id, l.state.Files+1, letterSuffix)
}

func (l *letters) hidden(name string) string { return filepath.Join(l.dir, "."+name+pendingSuffix) }

func (l *letters) create() (err error) {
	if err := disk.MkdirAll(l.fsys, l.dir); err != nil {
		return err
	}
	if l.file, err = l.fsys.Create(l.hidden(l.nextName())); err == nil {
		l.buffered = bufio.NewWriter(l.file)
	}
	return err
}

// prepare makes the letters so far durable. It is called at a barrier.
func (l *letters) prepare(finished bool) (letterState, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	least := int64(someFailures)
	if finished {
		least = 1
	}
	if err := l.checkFailures(least); err != nil {
		return letterState{}, err
	}
	pending := ""
	if file := l.file; file != nil {
		pending, l.file = l.nextName(), nil
		l.state.Files++
		if err := cmp.Or(l.buffered.Flush(), file.Sync(), file.Close(), l.fsys.SyncDir(l.dir)); err != nil {
			return letterState{}, fmt.Errorf("cannot keep dead letters: %w", err)
		}
	}
	prepared := l.state
	prepared.Pending, prepared.RowsRead = pending, l.state.RowsRead+l.rowsRead()
	return prepared, nil
}

func (l *letters) commit(prepared letterState) error {
	if prepared.Pending == "" {
		return nil
	}
	if err := l.fsys.Rename(l.hidden(prepared.Pending), filepath.Join(l.dir, prepared.Pending)); err != nil {
		return disk.IgnoreMissing(err)
	}
	return l.fsys.SyncDir(l.dir)
}

// recover finishes the stored commit, and removes the letters that came after it.
func (l *letters) recover() error {
	if err := l.commit(l.state); err != nil {
		return err
	}
	entries, err := l.fsys.List(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "."+l.id+"-") {
			err = errors.Join(err, l.fsys.Remove(filepath.Join(l.dir, entry.Name())))
		}
	}
	return err
}

func (l *letters) summarize() {
	if counts := l.counted(); counts != (LetterCounts{}) {
		l.notify(fmt.Sprintf("set aside: %s; see `runnel job dead-letters %s`", counts, l.key))
	}
}

func (c LetterCounts) String() string {
	var parts []string
	for i, count := range []int64{c.Failed, c.Ignored, c.Late} {
		if count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, []string{KindFailed, KindIgnored, KindLate}[i]))
		}
	}
	return strings.Join(parts, ", ")
}

func (l *letters) close() error {
	if l.file == nil {
		return nil
	}
	return errors.Join(l.file.Close(), l.fsys.Remove(l.hidden(l.nextName())))
}
