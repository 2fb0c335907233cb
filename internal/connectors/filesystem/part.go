package filesystem

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
)

// A writer's files share its buffer space, within these bounds for each.
const (
	writerBufferBytes  = 16 << 20
	minPartBufferBytes = 4 << 10
	maxPartBufferBytes = 1 << 20
)

// part is an unfinished file. It is open only while a block is appended to it, and each block is
// compressed on its own, so a part holds neither a file descriptor nor a compressor.
type part struct {
	writer       *writer
	folder, file string
	encoder      connector.FileEncoder
	began        time.Time
	lastWrite    int
	rows         int

	buffer  []byte
	created bool
	flushed int64
}

func (p *part) size() int64 { return p.flushed + int64(len(p.buffer)) }

// Write takes the encoder's output.
func (p *part) Write(data []byte) (int, error) {
	p.buffer = append(p.buffer, data...)
	share := writerBufferBytes / max(1, len(p.writer.parts))
	if len(p.buffer) < min(max(share, minPartBufferBytes), maxPartBufferBytes) {
		return len(data), nil
	}
	err := p.flush()
	if cap(p.buffer) > 4*share {
		p.buffer = nil
	}
	return len(data), err
}

func (p *part) flush() (err error) {
	w, block := p.writer, p.buffer
	if w.compress != nil && len(block) > 0 {
		if w.compressed, err = w.compress(w.compressed[:0], block); err != nil {
			return err
		}
		block = w.compressed
	}
	file, err := p.open()
	if err != nil {
		return err
	}
	_, err = file.Write(block)
	p.flushed, p.buffer = p.flushed+int64(len(block)), p.buffer[:0]
	return cmp.Or(err, file.Close())
}

func (p *part) open() (disk.File, error) {
	w := p.writer
	path := w.hiddenPath(p.file)
	if p.created {
		return w.disk.Append(path)
	}
	p.created, w.unprepared = true, append(w.unprepared, p.file)
	folder := w.path
	for name := range strings.SplitSeq(p.folder, string(filepath.Separator)) {
		if folder = filepath.Join(folder, name); name == "" {
			continue
		}
		if err := w.disk.Mkdir(folder); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return w.disk.Create(path)
}

// compressor appends a block as a gzip member or zstd frame; readers take a run of them as one stream.
type compressor func(dst, block []byte) ([]byte, error)

// newCompressor also returns the file name's suffix. The compressor is nil for plain files.
func newCompressor(name string) (compressor, string, error) {
	switch name {
	case "gzip":
		member := gzip.NewWriter(nil)
		return func(dst, block []byte) ([]byte, error) {
			out := bytes.NewBuffer(dst)
			member.Reset(out)
			_, err := member.Write(block)
			err = cmp.Or(err, member.Close())
			return out.Bytes(), err
		}, ".gz", nil
	case "zstd":
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
		return func(dst, block []byte) ([]byte, error) { return encoder.EncodeAll(block, dst), nil }, ".zst", err
	}
	return nil, "", nil
}
