package csv

import (
	"bytes"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/vector"
)

const (
	// headBytes is how far into a file its header must end.
	headBytes = 256 << 10
	// cutWindow is how far before a chunk's end the search for a place to cut begins.
	cutWindow = 1 << 10
)

// syntax reads one file.
type syntax struct {
	cutter   scanner
	decoders sync.Pool
}

func newFiles(config connector.FormatConfig) *chunked.Files {
	begin := func(head chunked.Head) (chunked.Syntax, int, error) {
		layout, skip, err := findLayout(config, head)
		s := &syntax{cutter: scanner{dialect: layout.dialect}}
		notify := sync.OnceFunc(func() {
			if config.Scan.Notify != nil {
				config.Scan.Notify(head.Name + ": lines with nothing but delimiters are passed over as empty")
			}
		})
		s.decoders.New = func() any {
			d := newDecoder(config, layout)
			d.onEmptyRow = notify
			return d
		}
		return s, skip, err
	}
	return &chunked.Files{Begin: begin, HeadBytes: headBytes, Resumable: config.Scan.Resumable}
}

func (s *syntax) Decode(c *chunked.Chunk, out *vector.Batch, reject connector.Reject) (err error) {
	d := s.decoders.Get().(*decoder)
	defer s.decoders.Put(d)
	d.data, d.text, d.chunk = c.Data, c.Text, c
	c.Next, err = d.records(c.Next, vector.DefaultBatchRows, out, reject)
	return err
}

func (s *syntax) Cut(data []byte, _ byte) (n int, next byte) {
	s.cutter.data = data
	return s.cutter.lastRecordStart(s.cutter.lateRecordStart()), 0
}

// lateRecordStart returns the start of a record near the end of the data, or else 0, without reading
// what comes before. A line starts either a record or the rest of a quoted field. Both readings are
// followed, and where they come to the same record's start, that is one whichever was right.
func (s *scanner) lateRecordStart() int {
	if s.quote == 0 || s.escape != 0 || len(s.data) <= cutWindow {
		return 0
	}
	one := s.lineEnd(len(s.data)-cutWindow) + 1
	if one >= len(s.data) {
		return 0
	}
	_, end, _ := s.quoted(one)
	for other := s.recordEnd(end) + 1; max(one, other) <= len(s.data); {
		switch {
		case one == other:
			return one
		case one < other:
			one = s.nextRecord(one)
		default:
			other = s.nextRecord(other)
		}
	}
	return 0
}

// nextRecord returns the position after the record or comment at p, which is beyond the data if its
// newline is missing.
func (s *scanner) nextRecord(p int) int {
	if s.isEmptyLine(p) {
		return s.lineEnd(p) + 1
	}
	_, end, _ := s.field(p)
	return s.recordEnd(end) + 1
}

// lastRecordStart returns the position after the last whole record, given the start of one.
// It looks only at the lines that have a quote or an escape.
func (s *scanner) lastRecordStart(p int) int {
	nextQuote, nextEscape := -1, -1
	for {
		if nextQuote < p {
			nextQuote = s.find(p, s.quote)
		}
		if nextEscape < p {
			nextEscape = s.find(p, s.escape)
		}
		special := min(nextQuote, nextEscape)
		p += bytes.LastIndexByte(s.data[p:special], s.newline) + 1
		if special == len(s.data) {
			return p
		}
		next := s.nextRecord(p)
		if next > len(s.data) {
			return p
		}
		p = next
	}
}

// find returns the position of a character from p on, or the end of the data.
func (s *scanner) find(p int, character byte) int {
	if character != 0 {
		if n := bytes.IndexByte(s.data[p:], character); n >= 0 {
			return p + n
		}
	}
	return len(s.data)
}
