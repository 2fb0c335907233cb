package group

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// expand repeats each batch for each grouping set. No group is in two sets, so its rows stay in order.
type expand struct {
	ctx  *operator.Context
	keys []int
	sets [][]bool
	// nulls has a column for each key, of which absent is a view as long as the batch.
	nulls, absent []*vector.Vector
	index         *vector.Vector
	out           vector.Batch
}

// NewExpand returns the operator that comes before a GROUP BY with grouping sets, each of which says
// which of the keys it holds. To each row it adds the keys, NULL if the set has them not, and the set's index.
func NewExpand(ctx *operator.Context, input []types.Type, keys []int, sets [][]bool) operator.Stateless {
	e := &expand{ctx: ctx, keys: keys, sets: sets, index: vector.New(types.Of(types.Int).Required())}
	for _, key := range keys {
		e.nulls, e.absent = append(e.nulls, vector.New(input[key].Nullable())), append(e.absent, new(vector.Vector))
	}
	return e
}

func (e *expand) Process(b *vector.Batch) error {
	for k, nulls := range e.nulls {
		for nulls.Len() < b.Len {
			nulls.AppendNull()
		}
		e.absent[k].View(nulls, 0, b.Len)
	}
	e.index.Resize(b.Len)
	for index, set := range e.sets {
		columns := append(e.out.Columns[:0], b.Columns...)
		for k, key := range e.keys {
			if set[k] {
				columns = append(columns, b.Columns[key])
			} else {
				columns = append(columns, e.absent[k])
			}
		}
		for i := range e.index.Ints {
			e.index.Ints[i] = int64(index)
		}
		e.out.Columns, e.out.Kinds, e.out.Len = append(columns, e.index), b.Kinds, b.Len
		if err := e.ctx.Out.Emit(&e.out); err != nil {
			return err
		}
	}
	return nil
}
