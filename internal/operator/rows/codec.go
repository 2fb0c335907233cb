// Package rows helps operators that keep whole rows in state, and emit them later.
package rows

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Codec packs rows without their key columns, which the key of their table's entry has.
type Codec struct {
	columns      []types.Type
	keys, stored []int
	picked       []*vector.Vector
	packed       state.Packed
}

// NewCodec returns a codec for rows that are kept under the given columns.
func NewCodec(columns []types.Type, keys []int) *Codec {
	c := &Codec{columns: columns, keys: keys}
	for column := range columns {
		if !slices.Contains(keys, column) {
			c.stored = append(c.stored, column)
		}
	}
	return c
}

// Stored returns the columns of b that are packed, until the next call.
func (c *Codec) Stored(b *vector.Batch) []*vector.Vector {
	c.picked = c.picked[:0]
	for _, column := range c.stored {
		c.picked = append(c.picked, b.Columns[column])
	}
	return c.picked
}

// Pack packs all rows of b, until the next call.
func (c *Codec) Pack(b *vector.Batch) *state.Packed {
	c.packed.Pack(c.Stored(b), b.Len)
	return &c.packed
}

// Reader makes batches of packed rows. It copies them, so their entries are free to change.
type Reader struct {
	// order has the vectors in the order of a key followed by its row.
	order []*vector.Vector
	batch vector.Batch
	data  []byte
	ends  []int
	rows  [][]byte
}

// NewReader returns an empty reader.
func (c *Codec) NewReader() *Reader {
	r := new(Reader)
	r.batch.Columns = make([]*vector.Vector, len(c.columns))
	for _, column := range slices.Concat(c.keys, c.stored) {
		r.batch.Columns[column] = vector.New(c.columns[column])
		r.order = append(r.order, r.batch.Columns[column])
	}
	return r
}

// Len returns the number of rows added since the last Batch.
func (r *Reader) Len() int { return len(r.ends) }

// Add adds a row, given its key and then the bytes that the codec made, in any number of parts.
func (r *Reader) Add(parts ...[]byte) {
	for _, part := range parts {
		r.data = append(r.data, part...)
	}
	r.ends = append(r.ends, len(r.data))
}

// Batch returns the rows that were added, until the next call or Add, and empties the reader.
func (r *Reader) Batch() *vector.Batch {
	r.rows = vector.Resized(r.rows, len(r.ends))
	start := 0
	for i, end := range r.ends {
		r.rows[i], start = r.data[start:end], end
	}
	for _, v := range r.order {
		v.Reset()
	}
	state.UnpackWithin(r.data, r.rows, r.order)
	r.batch.Len, r.data, r.ends = len(r.ends), r.data[:0], r.ends[:0]
	return &r.batch
}
