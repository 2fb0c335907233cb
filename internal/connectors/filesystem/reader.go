package filesystem

import (
	"context"
	"errors"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/vector"
)

// fileReader adds to a format's reader what the format does not know: partition values,
// metadata, and progress through a compressed file.
type fileReader struct {
	connector.SplitReader
	in        input
	constants []*vector.Vector
	// counted is how many compressed bytes the chunks so far have covered.
	counted int64
}

func (r *fileReader) Read(ctx context.Context) (connector.Chunk, error) {
	chunk, err := r.SplitReader.Read(ctx)
	if err != nil {
		return nil, err
	}
	if compressed, ok := r.in.(*compressedFile); ok {
		size := max(0, compressed.consumed()-r.counted)
		r.counted += size
		chunk = sizedChunk{chunk, size}
	}
	if r.constants != nil {
		chunk = &filledChunk{Chunk: chunk, constants: r.constants}
	}
	return chunk, nil
}

func (r *fileReader) Close() error { return errors.Join(r.SplitReader.Close(), r.in.Close()) }

type sizedChunk struct {
	connector.Chunk
	size int64
}

func (c sizedChunk) Size() int64 { return c.size }

// filledChunk lets the format decode its columns, and fills the others with constants.
type filledChunk struct {
	connector.Chunk
	constants []*vector.Vector
	decoded   vector.Batch
	zeros     []int32
}

func (c *filledChunk) Decode(out *vector.Batch, reject connector.Reject) (bool, error) {
	c.decoded = vector.Batch{Columns: c.decoded.Columns[:0], Kinds: out.Kinds}
	for i, constant := range c.constants {
		if constant == nil {
			c.decoded.Columns = append(c.decoded.Columns, out.Columns[i])
		}
	}
	more, err := c.Chunk.Decode(&c.decoded, reject)
	if err != nil {
		return false, err
	}
	out.Kinds, out.Len = c.decoded.Kinds, c.decoded.Len
	c.zeros = vector.Resized(c.zeros, out.Len)
	for i, constant := range c.constants {
		if constant != nil {
			out.Columns[i].Gather(constant, c.zeros)
		}
	}
	return more, nil
}
