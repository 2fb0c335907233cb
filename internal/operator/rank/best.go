package rank

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The words and blobs of a key in best.
const (
	// winnerWord is zero between batches. In one, it is one more than the row that is best so far.
	winnerWord = iota
	statusWord
	bestWords

	bestKeyBlob, bestRowBlob, bestBlobs = 0, 1, 2
)

// The values of statusWord.
const (
	vacant = iota
	// held rows are yet to be emitted, and replacing ones to take the place of a row that was.
	held
	replacing
	shown
)

// best keeps the one best row of each key of an insert-only input, which covers deduplication.
type best struct {
	ranker
	winners []int32
	picked  vector.Batch
}

func newBest(spec *Spec, ctx *operator.Context) *best {
	o := new(best)
	o.init(spec, ctx, state.Layout{Words: bestWords, Blobs: bestBlobs}, o.publishRow)
	return o
}

// Process implements operator.Keyed.
func (o *best) Process(_ int, b *vector.Batch, keys *state.Keys) error {
	b, err := o.admit(b, keys)
	if err != nil {
		return err
	}
	o.findWinners(b)
	o.picked.Gather(b, o.winners)
	packed := o.codec.Pack(&o.picked)
	for at, i := range o.winners {
		owner := o.owners[i]
		status := &o.table.Words(owner)[statusWord]
		if *status == shown {
			o.out.add(o.table.Key(owner), o.table.Blob(owner, bestRowBlob), 1, vector.UpdateBefore)
			*status = replacing
		} else {
			*status = held
		}
		o.table.SetBlob(owner, bestRowBlob, packed.Row(at))
		o.changed(owner, b, int(i))
	}
	return o.out.flush()
}

// findWinners lists the rows that end the batch as the best of their keys, and stores their sort keys.
func (o *best) findWinners(b *vector.Batch) {
	o.winners = o.winners[:0]
	for i, owner := range o.owners {
		words := o.table.Words(owner)
		if words[statusWord] == shown && o.spec.Release != Continuously {
			continue
		}
		sortKey := o.sortKeyOf(b, i)
		if words[statusWord] != vacant || words[winnerWord] != 0 {
			if order := bytes.Compare(sortKey, o.table.Blob(owner, bestKeyBlob)); order > 0 || order == 0 && !o.spec.LaterWins {
				continue
			}
		}
		o.table.SetBlob(owner, bestKeyBlob, sortKey)
		words[winnerWord], o.winners = uint64(i)+1, append(o.winners, int32(i))
	}
	kept := o.winners[:0]
	for _, i := range o.winners {
		if winner := &o.table.Words(o.owners[i])[winnerWord]; *winner == uint64(i)+1 {
			*winner, kept = 0, append(kept, i)
		}
	}
	o.winners = kept
}

func (o *best) publishRow(owner state.Slot) {
	status, kind := &o.table.Words(owner)[statusWord], vector.Insert
	if *status == replacing {
		kind = vector.UpdateAfter
	}
	o.out.add(o.table.Key(owner), o.table.Blob(owner, bestRowBlob), 1, kind)
	*status = shown
	if release := o.spec.Release; release == AtOnce || release == AtEventTime {
		// The key stays, to turn later rows away.
		o.table.SetBlob(owner, bestKeyBlob, nil)
		o.table.SetBlob(owner, bestRowBlob, nil)
	}
}
