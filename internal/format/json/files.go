package json

import (
	"bytes"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

// syntax reads files of objects, which may stand in arrays.
type syntax struct {
	// decoders keep what they have learned from chunk to chunk. cutters are decoders with no columns.
	decoders, cutters sync.Pool
}

func newFiles(config connector.FormatConfig, newDecoder func() *Decoder) *chunked.Files {
	s := &syntax{}
	s.decoders.New = func() any { return newDecoder() }
	s.cutters.New = func() any { return NewDecoder(connector.FormatConfig{}) }
	return &chunked.Files{
		Resumable: config.Scan.Resumable,
		Begin:     func(chunked.Head) (chunked.Syntax, int, error) { return s, 0, nil },
	}
}

// NewFiles reads the same files as the json format, but gives the text of each object to a decoder
// of messages.
func NewFiles(config connector.FormatConfig, newHandler func() connector.Decoder) *chunked.Files {
	return newFiles(config, func() *Decoder {
		d := NewDecoder(connector.FormatConfig{})
		d.handler, d.ignoreErrors = newHandler(), IgnoreParseErrors.Get(config.Options)
		return d
	})
}

func (s *syntax) Decode(c *chunked.Chunk, out *vector.Batch, reject connector.Reject) error {
	d := s.decoders.Get().(*Decoder)
	defer s.decoders.Put(d)
	d.data, d.text, d.chunk = c.Data, c.Text, c
	at := cursor{c.Next, c.State == inArray}
	err := d.records(&at, vector.DefaultBatchRows, out, reject)
	c.Next, c.State = at.p, at.state()
	return err
}

func (s *syntax) Cut(data []byte, state byte) (n int, next byte) {
	if state != inArray {
		if n = lastRecordLine(data); n > 0 {
			return n, 0
		}
	}
	d := s.cutters.Get().(*Decoder)
	defer s.cutters.Put(d)
	d.data, d.text = data, swar.Pad(data)
	at := d.lastRecord(cursor{inArray: state == inArray})
	return at.p, at.state()
}

// lastRecordLine returns the start of the last line that begins with a record or an array of them.
// Within a value, a bracket can only follow a comma, a colon or '[', and no string holds a newline:
// so a line that starts with any other bracket is at the top level, whatever came before.
func lastRecordLine(data []byte) int {
	if bytes.IndexByte(data, '\n') < 0 {
		return 0
	}
	for end := len(data) - 1; end > 0; {
		end = bytes.LastIndexByte(data[:end], '\n')
		if end < 0 || !opens(data[end+1]) {
			continue
		}
		before := bytes.TrimRight(data[:end], " \t\r\n")
		if len(before) == 0 || bytes.IndexByte([]byte(",:["), before[len(before)-1]) < 0 {
			return end + 1
		}
	}
	return 0
}

func opens(b byte) bool { return b == '{' || b == '[' }

// lastRecord walks the records as records does, and returns the start of the last that it reaches.
func (d *Decoder) lastRecord(at cursor) (last cursor) {
	for d.nextRecord(&at) {
		start := at.p
		last = cursor{start - d.indentation(start), at.inArray}
		if at.p = d.record(start, 0); at.p >= 0 {
			at.inArray = d.followsWell(at) && at.inArray
			continue
		}
		if d.wantedAt+len("Infinity") > len(d.data) {
			break // More data may mend it.
		}
		at = cursor{p: d.recovery(start)}
	}
	return last
}

// recovery returns where to go on after the malformed record at start: at the next line, or if the
// record starts with a bracket, at the next line that starts with one and is not indented further.
func (d *Decoder) recovery(start int) int {
	indentation := d.indentation(start)
	for p := start; ; {
		n := bytes.IndexByte(d.data[p:], '\n')
		if n < 0 {
			return len(d.data)
		}
		p += n + 1
		rest := bytes.TrimLeft(d.data[p:min(p+indentation+1, len(d.data))], " \t")
		if !opens(d.data[start]) || len(rest) > 0 && opens(rest[0]) {
			return p
		}
	}
}

// indentation returns how many blanks stand before p, if nothing else does on its line.
func (d *Decoder) indentation(p int) int {
	before := bytes.TrimRight(d.data[:p], " \t")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return 0
	}
	return p - len(before)
}

// inArray is the state of a chunk that starts among the elements of an array of records.
const inArray = 1

// cursor is a place between records.
type cursor struct {
	p       int
	inArray bool
}

func (c cursor) state() byte {
	if c.inArray {
		return inArray
	}
	return 0
}

// nextRecord moves the cursor past the punctuation between records, and reports whether one follows.
func (d *Decoder) nextRecord(at *cursor) bool {
	for ; at.p < len(d.data); at.p++ {
		switch b := d.text.Byte(at.p); {
		case b == '{':
			return true
		case b == '[' && !at.inArray:
			at.inArray = true
		case b == ']':
			at.inArray = false
		case !isSpace(b) && b != ',':
			return true
		}
	}
	return false
}

// followsWell reports whether an array that the record before the cursor is in goes on or ends.
func (d *Decoder) followsWell(at cursor) bool {
	if !at.inArray {
		return true
	}
	b := d.text.Byte(d.space(at.p))
	return b == ',' || b == ']'
}
