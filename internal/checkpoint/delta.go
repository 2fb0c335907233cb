package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/state"
)

// The job waits for the disk only when a checkpoint's changes exceed runBytes times runsInFlight.
const (
	runBytes     = 16 << 20
	runsInFlight = 2
)

// delta is the changes of the checkpoint being taken.
type delta struct {
	run      run
	writers  errgroup.Group
	segments []*Segment
	// spare has the memory of written runs, so that the job need not wait for fresh pages.
	spare chan run

	structure Structure
	number    uint16
	key       []byte
}

// run is entries that have not been sorted yet.
type run struct {
	data  []byte
	items []item
	added int64
}

// item has the start of an entry's key, which settles most comparisons, and where the entry is.
type item struct {
	prefix [2]uint64
	at     uint32
}

// Add takes a changed record or tombstone. Of two with one key, the later holds.
func (l *Log) Add(node string, record *state.Record) (err error) {
	d := &l.delta
	if structure := (Structure{node, record.Structure}); structure != d.structure {
		if d.number, err = l.numberOf(structure); err != nil {
			return err
		}
		d.structure = structure
	}
	key := append(binary.BigEndian.AppendUint16(d.key[:0], d.number), record.Group)
	key = append(append(binary.AppendUvarint(key, uint64(len(record.Key))), record.Key...), record.Subkey...)
	d.key = key
	var padded [16]byte
	copy(padded[:], key)
	prefix := [2]uint64{binary.BigEndian.Uint64(padded[:]), binary.BigEndian.Uint64(padded[8:])}
	if record.New {
		d.run.added++
	}
	if d.run.data == nil {
		select {
		case spare := <-d.spare:
			d.run.data, d.run.items = spare.data[:0], spare.items[:0]
		default:
		}
	}
	d.run.items = append(d.run.items, item{prefix, uint32(len(d.run.data))})
	if d.run.data = appendEntry(d.run.data, key, record.Value); len(d.run.data) < runBytes {
		return nil
	}
	return l.writeRun()
}

func (l *Log) writeRun() error {
	d := &l.delta
	if len(d.segments) == 0 {
		if err := disk.MkdirAll(l.fsys, l.dir); err != nil {
			return err
		}
		d.writers.SetLimit(runsInFlight)
	}
	full, segment, name := d.run, new(Segment), l.nextName()
	d.run, d.segments = run{}, append(d.segments, segment)
	d.writers.Go(func() (err error) {
		*segment, err = writeSegment(l.fsys, l.dir, name, full.inOrder)
		segment.New = full.added
		select {
		case d.spare <- full:
		default:
		}
		return err
	})
	return nil
}

func (r run) entry(it item) (key, value []byte) {
	key, rest, _ := cutSized(r.data[it.at:])
	value, _, _ = cutSized(rest)
	return key, value
}

func (r run) compareKeys(a, b item) int {
	if a.prefix[0] != b.prefix[0] {
		return cmp.Compare(a.prefix[0], b.prefix[0])
	}
	if a.prefix[1] != b.prefix[1] {
		return cmp.Compare(a.prefix[1], b.prefix[1])
	}
	aKey, _ := r.entry(a)
	bKey, _ := r.entry(b)
	return bytes.Compare(aKey, bKey)
}

func (r run) inOrder(add func(key, value []byte) error) error {
	slices.SortFunc(r.items, func(a, b item) int {
		if order := r.compareKeys(a, b); order != 0 {
			return order
		}
		return cmp.Compare(a.at, b.at)
	})
	for i, it := range r.items {
		if i+1 < len(r.items) && r.compareKeys(it, r.items[i+1]) == 0 {
			continue
		}
		if err := add(r.entry(it)); err != nil {
			return err
		}
	}
	return nil
}

// Flush makes the added records durable, after which Contents can go into a manifest.
func (l *Log) Flush() error {
	d := &l.delta
	if len(d.run.items) > 0 {
		if err := l.writeRun(); err != nil {
			return err
		}
	}
	if err := d.writers.Wait(); err != nil {
		return err
	}
	adopted, err := l.adoptCompaction()
	if err != nil {
		return err
	}
	for _, segment := range d.segments {
		l.Segments = append(l.Segments, *segment)
	}
	if adopted || len(d.segments) > 0 {
		err = l.fsys.SyncDir(l.dir)
	}
	d.segments, d.structure = nil, Structure{}
	return err
}
