package chunked

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/swar"
)

// A position is
//
//	version (1) | offset (8) | CRC-32C of the bytes before the offset (4) | state of the syntax (1)
const (
	positionVersion = 1
	positionBytes   = 14
)

// reader cuts one file into chunks. It reads the file once, from front to back.
type reader struct {
	source io.Reader
	syntax Syntax
	lines  *lines
	// size is the usual size of a chunk, and width is the file's bytes per byte of text.
	size, width           int
	resumable, countLines bool

	// carry is what has been read beyond the last cut.
	carry []byte
	ended bool
	// These describe the text before the last cut. Chunks have reported the bytes up to reported.
	offset, reported, newlines int64
	checksum                   uint32
	state                      byte
}

func (r *reader) Read(context.Context) (connector.Chunk, error) {
	if r.ended {
		return nil, io.EOF
	}
	c := chunks.Get().(*Chunk)
	if err := r.cut(c); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

func (r *reader) cut(c *Chunk) error {
	*c = Chunk{Data: c.Data, State: r.state, syntax: r.syntax, lines: r.lines, offset: r.offset}
	if r.countLines {
		c.line = r.newlines + 1
	}
	data, n := r.carry, 0
	for size := len(data) + r.size; n == 0; size = min(2*size, MaxRecordBytes+chunkBytes) {
		if len(data) > MaxRecordBytes {
			return fmt.Errorf("%s: the record that starts here is longer than %d MiB, or a quote or bracket in it is not closed",
				c.Place(0), MaxRecordBytes>>20)
		}
		if cap(c.Data) < size+swar.Padding {
			c.Data = make([]byte, 0, size+size/8+swar.Padding)
		}
		var err error
		if c.Data, r.ended, err = fill(r.source, append(c.Data[:0], data...), size); err != nil {
			return fmt.Errorf("read %s: %w", r.lines.file.Name(), err)
		}
		if data = c.Data; r.ended {
			n, r.state = len(data), 0
			break
		}
		n, r.state = r.syntax.Cut(data, c.State)
	}
	if n == 0 && c.State == 0 {
		return io.EOF
	}
	r.carry = append(r.carry[:0], data[n:]...)
	c.Data, c.Last = data[:n], r.ended
	c.Text = swar.Pad(c.Data)
	r.pass(c.Data)
	c.size, r.reported = (r.offset-r.reported)*int64(r.width), r.offset
	return nil
}

// pass moves the cut past data.
func (r *reader) pass(data []byte) {
	r.offset += int64(len(data))
	if r.resumable {
		r.checksum = crc32.Update(r.checksum, crc32.MakeTable(crc32.Castagnoli), data)
	}
	if r.countLines {
		r.newlines += int64(bytes.Count(data, []byte{r.lines.newline}))
	}
}

// skipTo moves the cut to offset, or to the end of the file if that comes first.
func (r *reader) skipTo(offset int64) error {
	buffer := make([]byte, 0, max(0, min(offset-r.offset, chunkBytes)))
	for r.offset < offset {
		data, ended, err := fill(r.source, buffer, int(min(offset-r.offset, chunkBytes)))
		if r.pass(data); ended || err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) Position() []byte {
	position := binary.BigEndian.AppendUint64([]byte{positionVersion}, uint64(r.offset))
	return append(binary.BigEndian.AppendUint32(position, r.checksum), r.state)
}

func (r *reader) resume(position []byte) error {
	name := r.lines.file.Name()
	if len(position) != positionBytes || position[0] != positionVersion {
		return fmt.Errorf("the position stored for %s is from another format or version; run with --fresh to start over", name)
	}
	offset := int64(binary.BigEndian.Uint64(position[1:]))
	if err := r.skipTo(offset); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	if r.offset != offset || r.checksum != binary.BigEndian.Uint32(position[9:]) {
		return fmt.Errorf("%s has changed within the %d bytes that the job had read; put it back, or run with --fresh to start over",
			name, offset)
	}
	r.state = position[13]
	return nil
}

func (r *reader) Close() error { return nil }
