// Package checkpoint stores the records of operators' state, and the manifest that names them.
//
// Each checkpoint adds the records that changed, as sorted segments; a newer segment overrides an
// older one. Segments are merged beside the running job, from the files alone, so no checkpoint ever
// reads unchanged state. Files that no manifest names are litter.
package checkpoint

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/runnel-sql/runnel/internal/disk"
)

// A segment is its magic, whose last byte is the version, and then blocks:
//
//	| length: 4 bytes | CRC-32C of this and all earlier payloads: 4 | payload |
//
// in little-endian order. A payload is whole entries, in the order of their keys:
//
//	| uvarint length | key | uvarint length | value, empty for a tombstone |
//
// and a key is:
//
//	| structure: 2 bytes, big-endian | key group: 1 | uvarint length | key | subkey |
const (
	segmentMagic = "runnel-state\x01"
	blockBytes   = 256 << 10
	blockHeader  = 8
)

// ErrDamaged means that a stored file is not what was written.
var ErrDamaged = errors.New("the checkpoint is damaged")

// Segment describes a file of records.
type Segment struct {
	Name       string `json:"name"`
	Bytes      int64  `json:"bytes"`
	Checksum   uint32 `json:"checksum"`
	Entries    int64  `json:"entries"`
	Tombstones int64  `json:"tombstones,omitempty"`
	// New counts, roughly, the entries that override none in an older segment.
	New int64 `json:"new,omitempty"`
}

func checksum(crc uint32, data []byte) uint32 {
	return crc32.Update(crc, crc32.MakeTable(crc32.Castagnoli), data)
}

func appendEntry(dst, key, value []byte) []byte {
	dst = append(binary.AppendUvarint(dst, uint64(len(key))), key...)
	return append(binary.AppendUvarint(dst, uint64(len(value))), value...)
}

// cutSized splits off a byte string that has its length before it.
func cutSized(data []byte) (value, rest []byte, ok bool) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil, false
	}
	return data[size:][:length], data[size:][length:], true
}

// writeSegment writes the entries that produce gives, and syncs the file but not its folder.
func writeSegment(fsys disk.FS, dir, name string, produce func(add func(key, value []byte) error) error) (Segment, error) {
	file, err := fsys.Create(filepath.Join(dir, name))
	if err != nil {
		return Segment{}, err
	}
	segment := Segment{Name: name}
	block, start := append([]byte(segmentMagic), make([]byte, blockHeader)...), len(segmentMagic)
	flush := func() error {
		payload := block[start+blockHeader:]
		segment.Checksum = checksum(segment.Checksum, payload)
		binary.LittleEndian.PutUint32(block[start:], uint32(len(payload)))
		binary.LittleEndian.PutUint32(block[start+4:], segment.Checksum)
		segment.Bytes += int64(len(block))
		_, err := file.Write(block)
		block, start = block[:blockHeader], 0
		return err
	}
	err = produce(func(key, value []byte) error {
		if segment.Entries++; len(value) == 0 {
			segment.Tombstones++
		}
		if block = appendEntry(block, key, value); len(block) < blockBytes {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err == nil {
		err = file.Sync()
	}
	return segment, cmp.Or(err, file.Close())
}

// segmentReader gives no entry of a block before the block has passed its check.
type segmentReader struct {
	Segment
	path   string
	file   disk.Reader
	in     *bufio.Reader
	unread int64
	crc    uint32

	block, rest []byte
	key, value  []byte
}

func openSegment(fsys disk.FS, dir string, segment Segment) (*segmentReader, error) {
	r := &segmentReader{Segment: segment, path: filepath.Join(dir, segment.Name), unread: segment.Bytes}
	var err error
	if r.file, err = fsys.Open(r.path); errors.Is(err, fs.ErrNotExist) {
		return nil, r.damaged("the file is missing")
	} else if err != nil {
		return nil, err
	}
	r.in = bufio.NewReader(r.file)
	if err = r.fill(len(segmentMagic)); err == nil && !bytes.Equal(r.block, []byte(segmentMagic)) {
		err = r.damaged("it is not a state file of this version")
	}
	if err != nil {
		return nil, errors.Join(err, r.file.Close())
	}
	return r, nil
}

func (r *segmentReader) damaged(how string) error {
	return fmt.Errorf("%w: %s: %s", ErrDamaged, r.path, how)
}

func (r *segmentReader) fill(n int) error {
	if r.unread -= int64(n); r.unread < 0 {
		return r.damaged("a block runs past its end")
	}
	r.block = append(r.block[:0], make([]byte, n)...)
	_, err := io.ReadFull(r.in, r.block)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.damaged("it is cut short")
	}
	return err
}

// next moves to the next entry, and reports whether there is one.
func (r *segmentReader) next() (bool, error) {
	for len(r.rest) == 0 {
		if r.unread == 0 && r.crc != r.Checksum {
			return false, r.damaged("it is not the file that the manifest names")
		}
		if r.unread == 0 {
			return false, nil
		}
		if err := r.readBlock(); err != nil {
			return false, err
		}
	}
	var ok bool
	if r.key, r.rest, ok = cutSized(r.rest); ok {
		r.value, r.rest, ok = cutSized(r.rest)
	}
	if !ok || len(r.key) <= keyHeader {
		return false, r.damaged("an entry is malformed")
	}
	return true, nil
}

func (r *segmentReader) readBlock() error {
	if err := r.fill(blockHeader); err != nil {
		return err
	}
	length, want := binary.LittleEndian.Uint32(r.block), binary.LittleEndian.Uint32(r.block[4:])
	if err := r.fill(int(length)); err != nil {
		return err
	}
	if r.crc = checksum(r.crc, r.block); r.crc != want {
		return r.damaged("a checksum does not match")
	}
	r.rest = r.block
	return nil
}
