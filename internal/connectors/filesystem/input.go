package filesystem

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/runnel-sql/runnel/connector"
)

const (
	compressedBufferBytes = 64 << 10
	// skipStepBytes bounds the memory that reading far ahead takes.
	skipStepBytes = 1 << 20
)

type input interface {
	connector.File
	io.Closer
}

func openInput(path string) (input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	plain := plainFile{file, info.Size()}
	if decompress := decompressorFor(path); decompress != nil && plain.size > 0 {
		return &compressedFile{plain: plain, decompress: decompress}, nil
	}
	return plain, nil
}

type plainFile struct {
	*os.File
	size int64
}

func (f plainFile) Size() int64 { return f.size }

type decompressor func(compressed io.Reader) (io.ReadCloser, error)

// decompressorFor goes by the file's extension, as Flink does. It returns nil for a plain file.
func decompressorFor(path string) decompressor {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz", ".gzip":
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case ".zst", ".zstd":
		return func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}
	case ".bz2":
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }
	case ".deflate":
		return zlib.NewReader
	case ".xz", ".zip":
		return func(io.Reader) (io.ReadCloser, error) {
			return nil, errors.New("this compression is not supported; unpack the file, or use gzip or zstd")
		}
	}
	return nil
}

// compressedFile shows a compressed file's content. It keeps what follows the start of the last
// read, so going back that far is cheap; going further back starts over.
type compressedFile struct {
	plain      plainFile
	decompress decompressor

	mu     sync.Mutex // guards the rest
	source *io.SectionReader
	stream io.ReadCloser
	// window is the content from the offset start on that stream has given.
	window []byte
	start  int64
	// err is what ended the stream.
	err error
}

func (f *compressedFile) Name() string { return f.plain.Name() }
func (f *compressedFile) Size() int64  { return -1 }

func (f *compressedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.source == nil || offset < f.start {
		f.restart()
	}
	for f.start+int64(len(f.window)) < offset && f.err == nil {
		f.start, f.window = f.start+int64(len(f.window)), f.window[:0]
		f.fill(int(min(offset-f.start, skipStepBytes)))
	}
	passed := min(offset-f.start, int64(len(f.window)))
	f.start, f.window = f.start+passed, f.window[:copy(f.window, f.window[passed:])]
	f.fill(len(p))
	n := copy(p, f.window)
	switch {
	case n == len(p):
		return n, nil
	case f.err == io.EOF: //nolint:errorlint // Readers return it bare.
		return n, io.EOF
	}
	// Not wrapped, lest a cut-off file be taken for one that has ended.
	return n, fmt.Errorf("decompressing %s: %s", f.Name(), f.err.Error())
}

func (f *compressedFile) restart() {
	f.closeStream()
	f.source = io.NewSectionReader(f.plain, 0, f.plain.size)
	f.start, f.window = 0, f.window[:0]
	buffered := bufio.NewReaderSize(f.source, int(min(f.plain.size, compressedBufferBytes)))
	if f.stream, f.err = f.decompress(buffered); f.err != nil {
		f.stream = nil
	}
}

// fill grows the window to size bytes, unless the stream ends first.
func (f *compressedFile) fill(size int) {
	for len(f.window) < size && f.err == nil {
		f.window = slices.Grow(f.window, min(size-len(f.window), max(len(f.window), compressedBufferBytes)))
		var n int
		n, f.err = f.stream.Read(f.window[len(f.window):min(size, cap(f.window))])
		f.window = f.window[:len(f.window)+n]
	}
}

// consumed returns how many compressed bytes have been read.
func (f *compressedFile) consumed() int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.source == nil {
		return 0
	}
	offset, _ := f.source.Seek(0, io.SeekCurrent)
	return offset
}

func (f *compressedFile) closeStream() {
	if f.stream != nil {
		_ = f.stream.Close() // It only repeats an error that a read has returned.
	}
}

func (f *compressedFile) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closeStream()
	f.err = os.ErrClosed
	return f.plain.Close()
}
