package changelog

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// normalize remembers the row of each key, so that it can take it back.
type normalize struct {
	out    rowWriter
	latest *state.Table
	packed state.Packed
}

// NewNormalize returns an operator, keyed by the primary key, that turns upserts into retractions.
func NewNormalize(ctx *operator.Context, columns []types.Type) operator.Keyed {
	return &normalize{out: newRowWriter(ctx, columns), latest: ctx.State.Table("latest", state.Layout{Blobs: 1, Expires: true})}
}

func (n *normalize) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	n.packed.Pack(b.Columns, b.Len)
	for i := range b.Len {
		slot, added := n.latest.UpsertOne(keys, i)
		old, row := n.latest.Blob(slot, 0), n.packed.Row(i)
		switch {
		case b.Kind(i).Retracts():
			if !added {
				n.out.add(vector.Delete, old)
			}
			n.latest.Delete(slot)
		case added:
			n.out.add(vector.Insert, row)
			n.latest.SetBlob(slot, 0, row)
		// State further on expires unless it is told of a row that was sent again.
		case !bytes.Equal(old, row) || n.latest.Expires():
			n.out.add(vector.UpdateBefore, old)
			n.out.add(vector.UpdateAfter, row)
			n.latest.SetBlob(slot, 0, row)
		}
		if err := n.out.flushIfFull(); err != nil {
			return err
		}
	}
	return n.out.flush()
}
