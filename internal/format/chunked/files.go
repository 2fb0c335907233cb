// Package chunked reads and writes files of text records. It cuts a file into chunks of whole
// records, which decode in parallel, and leaves what a record is to each format.
package chunked

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding/unicode"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/vector"
)

const (
	// chunkBytes lets a chunk stay in a core's second-level cache from its reading to its decoding.
	chunkBytes = 256 << 10
	// leastHeadBytes is enough to show a file's encoding and its line ends.
	leastHeadBytes = 4 << 10
	// MaxRecordBytes is the size of the largest record.
	MaxRecordBytes = 64 << 20
)

// Syntax divides and decodes one file.
type Syntax interface {
	// Cut returns the length of some whole records at the start of data, the more the better, or 0
	// if it needs more data. data has room for swar.Pad. state is whatever the format must know of
	// the place where data starts, at first 0, and next is the same for the place of the cut.
	// Calls are serial, so they should be cheap.
	Cut(data []byte, state byte) (n int, next byte)
	// Decode appends the rows of some records from c.Next on, and moves c.Next past them.
	// It is called for several chunks at once.
	Decode(c *Chunk, out *vector.Batch, reject connector.Reject) error
}

// Head is the start of a file, after any byte-order mark.
type Head struct {
	Name string
	Data []byte
	// Whole is true if Data is all of the file.
	Whole bool
	// Newline is what ends the file's lines: '\n', or '\r' if it has no other.
	Newline byte
	// Resumed is true if an earlier run has read the head.
	Resumed bool
}

// Files is a connector.FileDecoder.
type Files struct {
	// Begin returns the syntax of a file, and how many bytes of its head are not records.
	Begin     func(head Head) (syntax Syntax, skip int, err error)
	Resumable bool
	// Binary leaves byte-order marks and carriage returns to the format.
	Binary bool
	// HeadBytes is how much of a file Begin needs to see.
	HeadBytes int64
	// ChunkBytes replaces the usual size of a chunk, unless it is 0.
	ChunkBytes int
}

// Open implements connector.FileDecoder.
func (f *Files) Open(file connector.File, position []byte) (connector.SplitReader, error) {
	r := &reader{size: f.ChunkBytes, resumable: f.Resumable || position != nil, width: 1}
	if r.size == 0 {
		r.size = chunkBytes
	}
	head, mark, err := f.readHead(r, file)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	head.Resumed = position != nil
	r.lines = &lines{file: file, newline: head.Newline}
	// Only a plain file can be read again to count its lines.
	r.countLines = file.Size() < 0 || r.width > 1
	syntax, skip, err := f.Begin(head)
	if err != nil {
		return nil, err
	}
	r.syntax = syntax
	if position != nil {
		if err := r.resume(position); err != nil {
			return nil, err
		}
	}
	if err := r.skipTo(int64(mark + skip)); err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	return r, nil
}

// readHead sets the reader's source, and returns its head and the length of its byte-order mark.
func (f *Files) readHead(r *reader, file connector.File) (head Head, mark int, err error) {
	size := file.Size()
	if size < 0 {
		size = math.MaxInt64 - 1
	}
	r.source = io.NewSectionReader(file, 0, size)
	headBytes := max(f.HeadBytes, leastHeadBytes)
	data, whole, err := r.peek(min(size+1, headBytes))
	head = Head{Name: file.Name(), Data: data, Whole: whole, Newline: '\n'}
	if err != nil || f.Binary {
		return head, 0, err
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		r.source, r.width = unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM).NewDecoder().Reader(r.source), 2
		data, head.Whole, err = r.peek(headBytes)
	}
	head.Data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') >= 0 {
		head.Newline = '\r'
	}
	return head, len(data) - len(head.Data), err
}

// peek returns up to n bytes of the source, and leaves them to be read again.
func (r *reader) peek(n int64) (data []byte, whole bool, err error) {
	data, whole, err = fill(r.source, make([]byte, 0, n), int(n))
	r.source = io.MultiReader(bytes.NewReader(data), r.source)
	return data, whole, err
}

// fill extends data to length n. Unlike io.ReadFull it tells the end of a file from the
// io.ErrUnexpectedEOF of a compressed file that is cut short.
func fill(source io.Reader, data []byte, n int) (_ []byte, ended bool, err error) {
	for len(data) < n && err == nil {
		var read int
		read, err = source.Read(data[len(data):n])
		data = data[:len(data)+read]
	}
	if errors.Is(err, io.EOF) {
		return data, true, nil
	}
	return data, false, err
}
