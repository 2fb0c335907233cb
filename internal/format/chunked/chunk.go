package chunked

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

var chunks = sync.Pool{New: func() any { return new(Chunk) }}

// Chunk is some whole records of a file.
type Chunk struct {
	Data []byte
	// Text reads Data.
	Text swar.Text
	// Next is where in Data decoding goes on, and State is the syntax's state there.
	Next  int
	State byte
	// Last is true if the file ends with this chunk.
	Last bool

	syntax       Syntax
	lines        *lines
	offset, size int64
	// line is the number of the line at Data[counted], or 0 while nobody has asked.
	line    int64
	counted int
}

// Decode implements connector.Chunk.
func (c *Chunk) Decode(out *vector.Batch, reject connector.Reject) (more bool, err error) {
	err = c.syntax.Decode(c, out, reject)
	return err == nil && c.Next < len(c.Data), err
}

// Size implements connector.Chunk.
func (c *Chunk) Size() int64 { return c.size }

// Release implements connector.Chunk.
func (c *Chunk) Release() {
	if cap(c.Data) <= 2*chunkBytes {
		*c = Chunk{Data: c.Data}
		chunks.Put(c)
	}
}

// BytePlace is Place for a file that has no lines.
func (c *Chunk) BytePlace(at int) string {
	return fmt.Sprintf("%s, byte %d", c.lines.file.Name(), c.offset+int64(at))
}

// Place returns the file and line of Data[at], as in `trips.csv:12`.
func (c *Chunk) Place(at int) string {
	name := c.lines.file.Name()
	if c.line == 0 {
		before, err := c.lines.before(c.offset)
		if err != nil {
			return c.BytePlace(at)
		}
		c.line = before + 1
	}
	newline := []byte{c.lines.newline}
	if at >= c.counted {
		c.line += int64(bytes.Count(c.Data[c.counted:at], newline))
	} else {
		c.line -= int64(bytes.Count(c.Data[at:c.counted], newline))
	}
	c.counted = at
	return fmt.Sprintf("%s:%d", name, c.line)
}
