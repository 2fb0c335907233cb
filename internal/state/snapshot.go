package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Record is an entry as checkpoints hold it: (structure, key group, key, subkey) → value.
//
// A value is:
//
//	| flags: 1 byte | due time: 8, if hasTimer | last change: 8, if hasTouched |
//	| words: 8 each | blobs: uvarint length and bytes, each |
//
// with integers in little-endian order.
type Record struct {
	// Structure is the name of a table, or TABLE.NAME for a structure under it.
	Structure string
	Group     uint8
	Key       []byte
	// Subkey is empty for the entry of a table.
	Subkey []byte
	// Value is empty for a tombstone.
	Value []byte
	// New, from Changes, says that no earlier checkpoint holds the entry.
	New bool
}

const (
	hasTimer   = 1 << 0
	hasTouched = 1 << 1
)

// ErrMismatch means that a record does not belong to the structures that the operator declares.
var ErrMismatch = errors.New("the stored state does not fit the operator")

// Changes passes on what has changed since the last call, or since Restore: first tombstones, then
// entries, so that the last record of a key is the true one. A record is valid during the call.
func (s *Store) Changes(yield func(*Record) error) error {
	if err := s.tombstones.drain(yield); err != nil {
		return err
	}
	var record Record
	for _, r := range s.structures() {
		save := func(slot Slot) error {
			header := r.word(slot, headerWord)
			if *header &^= changed; *header&live == 0 {
				return nil
			}
			record.New = *header&persisted == 0
			*header |= persisted
			r.read(slot, &record)
			return yield(&record)
		}
		for slot := Slot(1); !s.tracking && slot < r.end; slot++ {
			if err := save(slot); err != nil {
				return err
			}
		}
		for _, slot := range r.changedSlots {
			if err := save(slot); err != nil {
				return err
			}
		}
		r.changedSlots = nil
	}
	s.track()
	return nil
}

func (s *Store) structures() []*Records {
	var all []*Records
	for _, t := range s.tables {
		all = append(all, &t.Records)
		for _, c := range t.children {
			all = append(all, &c.chained().Records)
		}
	}
	return all
}

func (s *Store) track() {
	s.tracking = true
	for _, r := range s.structures() {
		r.watched = true
	}
}

// identify fills in all but the value.
func (r *Records) identify(slot Slot, record *Record) {
	record.Structure, record.Key, record.Subkey = r.name, r.Key(slot), nil
	top := r
	if r.owner != nil {
		top, slot = &r.owner.Records, r.ownerOf(slot)
		record.Key, record.Subkey = top.Key(slot), record.Key
	}
	record.Group = uint8(*top.word(slot, headerWord) >> 8)
}

func (r *Records) read(slot Slot, record *Record) {
	r.identify(slot, record)
	value := append(r.store.value[:0], 0)
	if r.dueWord != 0 && *r.word(slot, r.dueWord+1) != 0 {
		value[0] |= hasTimer
		value = binary.LittleEndian.AppendUint64(value, *r.word(slot, r.dueWord))
	}
	if r.touchedWord != 0 {
		value[0] |= hasTouched
		value = binary.LittleEndian.AppendUint64(value, *r.word(slot, r.touchedWord))
	}
	for _, word := range r.Words(slot) {
		value = binary.LittleEndian.AppendUint64(value, word)
	}
	for i := range r.layout.Blobs {
		value = appendSized(value, r.Blob(slot, i))
	}
	record.Value, r.store.value = value, value
}

// Restore adds a record that is not a tombstone. Each comes once, a key's entry before those under
// it, and these in the order of their subkeys. Call Restored after the last.
func (s *Store) Restore(record *Record) error {
	s.pool.Collect()
	for _, t := range s.tables {
		if record.Structure == t.name {
			slot, _ := t.UpsertOne(s.single(record.Key, record.Group), 0)
			return t.write(slot, record.Value, t)
		}
		if !strings.HasPrefix(record.Structure, t.name) {
			continue
		}
		for _, c := range t.children {
			if record.Structure != c.chained().name {
				continue
			}
			if owner := t.FindOne(s.single(record.Key, record.Group), 0); owner != None {
				return t.keepingAge(owner, func() error {
					return c.chained().write(c.restore(owner, record.Subkey), record.Value, nil)
				})
			}
		}
	}
	return fmt.Errorf("%s: %w", record.Structure, ErrMismatch)
}

// Restored says that the store now equals a checkpoint.
func (s *Store) Restored() { s.track() }

// keepingAge keeps what restore does from counting as a change to the entry, for its TTL.
func (t *Table) keepingAge(slot Slot, restore func() error) error {
	if t.touchedWord != 0 {
		defer func(touched uint64) { *t.word(slot, t.touchedWord) = touched }(*t.word(slot, t.touchedWord))
	}
	return restore()
}

// write sets an entry from a record's value. table is nil for an entry under a key.
func (r *Records) write(slot Slot, value []byte, table *Table) error {
	*r.word(slot, headerWord) |= persisted
	in := valueReader{rest: value}
	flags := in.take(1)[0]
	if flags&hasTimer != 0 {
		if r.dueWord == 0 {
			return fmt.Errorf("%s: %w", r.name, ErrMismatch)
		}
		table.SetTimer(slot, int64(in.word()))
	}
	touched := uint64(r.store.now)
	if flags&hasTouched != 0 {
		touched = in.word()
	}
	for i := range r.layout.Words {
		r.Words(slot)[i] = in.word()
	}
	for i := range r.layout.Blobs {
		r.SetBlob(slot, i, in.sized())
	}
	if r.touchedWord != 0 {
		*r.word(slot, r.touchedWord) = touched
	}
	if in.short || len(in.rest) > 0 {
		return fmt.Errorf("%s: %w", r.name, ErrMismatch)
	}
	return nil
}

// rebuild moves a table's entries to fresh arrays. They all count as changed.
func (s *Store) rebuild(t *Table) {
	var kept []Record
	keep := func(r *Records, slot Slot) {
		var record Record
		r.read(slot, &record)
		record.Key, record.Subkey, record.Value = slices.Clone(record.Key), slices.Clone(record.Subkey), slices.Clone(record.Value)
		kept = append(kept, record)
	}
	for _, owner := range t.Scan(None, t.count, nil) {
		keep(&t.Records, owner)
		for _, c := range t.children {
			for slot := c.chained().First(owner); slot != None; slot = c.chained().Next(slot) {
				keep(&c.chained().Records, slot)
			}
		}
	}
	t.releaseAll()
	for i := range kept {
		if err := s.Restore(&kept[i]); err != nil {
			panic(err) // The records came from these structures.
		}
	}
}

func (s *Store) bury(r *Records, slot Slot) {
	if s.tracking {
		var record Record
		r.identify(slot, &record)
		s.tombstones.add(&record)
	}
}

// tombstones holds, for each deleted record, its group, structure, key and subkey.
type tombstones []byte

func (t *tombstones) add(record *Record) {
	*t = appendSized(append(*t, record.Group), record.Structure)
	*t = appendSized(appendSized(*t, record.Key), record.Subkey)
}

func (t *tombstones) drain(yield func(*Record) error) error {
	var record Record
	for in := (valueReader{rest: *t}); len(in.rest) > 0; {
		record.Group = in.take(1)[0]
		if structure := in.sized(); string(structure) != record.Structure {
			record.Structure = string(structure)
		}
		record.Key, record.Subkey = in.sized(), in.sized()
		if err := yield(&record); err != nil {
			return err
		}
	}
	*t = nil
	return nil
}

func appendSized[T string | []byte](dst []byte, value T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(value))), value...)
}

// valueReader gives zeros once its bytes run out, and remembers that they did.
type valueReader struct {
	rest  []byte
	short bool
}

func (in *valueReader) take(n uint64) []byte {
	if n > uint64(len(in.rest)) {
		in.rest, in.short = nil, true
		return make([]byte, 8)
	}
	taken := in.rest[:n]
	in.rest = in.rest[n:]
	return taken
}

func (in *valueReader) word() uint64 { return binary.LittleEndian.Uint64(in.take(8)) }

func (in *valueReader) sized() []byte {
	n, size := binary.Uvarint(in.rest)
	if size <= 0 {
		in.short = true
		return nil
	}
	in.rest = in.rest[size:]
	return in.take(n)
}
