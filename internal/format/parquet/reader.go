package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
)

// A position is
//
//	version (1) | CRC-32 of the file's last bytes, which hold its footer (4) | next row group (4)
const (
	positionVersion = 1
	hashedBytes     = 64 << 10
)

type files struct{ config connector.FormatConfig }

func openFile(file connector.File) (opened *parquet.File, root *shape, err error) {
	if file.Size() < 0 {
		return nil, nil, fmt.Errorf("%s: a Parquet file cannot be read through gzip or zstd; unpack it first", file.Name())
	}
	err = guarded(file.Name(), func() (err error) {
		opened, err = parquet.OpenFile(file, file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
		if err == nil {
			root = elementShape(opened.Root())
		}
		return err
	})
	return opened, root, err
}

// reader makes a chunk of each row group.
type reader struct {
	config connector.FormatConfig
	name   string
	size   int64
	groups []parquet.RowGroup
	root   *shape
	// identity is the start of a position.
	identity []byte
	next     int
}

func (f files) Open(file connector.File, position []byte) (connector.SplitReader, error) {
	r := &reader{config: f.config, name: file.Name(), size: file.Size()}
	if r.size != 0 {
		opened, root, err := openFile(file)
		if err != nil {
			return nil, err
		}
		r.groups, r.root = opened.RowGroups(), root
		if !slices.ContainsFunc(f.config.Columns, func(column types.Field) bool { return root.child(column.Name) != nil }) {
			return nil, fmt.Errorf("%s has none of the table's columns; it has %v", r.name, types.Names(root.sqlType().Fields))
		}
	}
	hash := crc32.NewIEEE()
	if _, err := io.Copy(hash, io.NewSectionReader(file, max(0, r.size-hashedBytes), hashedBytes)); err != nil {
		return nil, err
	}
	if r.identity = hash.Sum([]byte{positionVersion}); position == nil {
		return r, nil
	}
	next, same := bytes.CutPrefix(position, r.identity)
	if !same || len(next) != 4 {
		return nil, fmt.Errorf("%s has changed since the job read it; put it back, or run with --fresh to start over", r.name)
	}
	r.next = int(binary.BigEndian.Uint32(next))
	return r, nil
}

func (r *reader) Position() []byte {
	return binary.BigEndian.AppendUint32(slices.Clone(r.identity), uint32(r.next))
}

func (r *reader) Close() error { return nil }

func (r *reader) Read(context.Context) (connector.Chunk, error) {
	if r.next >= len(r.groups) {
		return nil, io.EOF
	}
	g := &group{reader: r, RowGroup: r.groups[r.next], faults: map[int]error{}}
	for _, earlier := range r.groups[:r.next] {
		g.row += earlier.NumRows()
	}
	r.next++
	return g, nil
}
