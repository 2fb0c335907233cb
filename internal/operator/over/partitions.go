package over

import (
	"math"

	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The blobs of a row in a tree. Only Updating has the second.
const (
	rowBlob = iota
	resultsBlob
)

// partitions is what the streaming modes share: rows in trees, and cursors that outlast a call.
type partitions struct {
	*base
	tree *state.Tree
	key  []byte
}

func newPartitions(b *base, blobs int) *partitions {
	p := &partitions{base: b, tree: b.table.Tree("rows", state.Layout{Blobs: blobs})}
	b.use(treeRows{p.tree})
	return p
}

func (p *partitions) sortKeyOf(b *vector.Batch, i int) []byte {
	p.key = state.AppendSortKey(p.key[:0], p.spec.OrderBy, b.Columns, i)
	return p.key
}

func (p *partitions) add(owner state.Slot, sortKey, row []byte) {
	p.tree.SetBlob(p.tree.Append(owner, sortKey), rowBlob, row)
}

// open takes up a partition where save left it.
func (p *partitions) open(owner state.Slot) {
	p.owner = owner
	for i, c := range p.cursors {
		*c = cursor{passed: int64(p.table.Words(owner)[cursorWords+i])}
		if c.passed > 0 {
			c.last = p.tree.Find(owner, p.table.Blob(owner, i))
		}
	}
}

func (p *partitions) save() {
	for i, c := range p.cursors {
		if c.passed > 0 {
			p.table.Words(p.owner)[cursorWords+i] = uint64(c.passed)
			p.table.SetBlob(p.owner, i, p.tree.Key(c.last))
		}
	}
}

// trim deletes the rows that every cursor has left behind.
func (p *partitions) trim() {
	passed := int64(math.MaxInt64)
	for _, c := range p.cursors {
		passed = min(passed, c.passed)
	}
	for trimmed := &p.table.Words(p.owner)[trimmedWord]; int64(*trimmed) < passed-1; *trimmed++ {
		p.tree.Delete(p.tree.First(p.owner))
	}
}

// lastDone returns the sort key of the last row of a partition that has had its results, or nil.
func (p *partitions) lastDone(owner state.Slot) []byte {
	subkey := p.table.Blob(owner, 0)
	if subkey == nil {
		return nil
	}
	return subkey[:len(subkey)-state.SequenceBytes]
}

type treeRows struct{ *state.Tree }

func (t treeRows) next(owner state.Slot, c *cursor) state.Slot {
	if c.last == state.None {
		return t.First(owner)
	}
	return t.Next(c.last)
}

func (t treeRows) count(owner state.Slot) int { return t.Count(owner) }

func (t treeRows) row(slot state.Slot) []byte { return t.Blob(slot, rowBlob) }

func (t treeRows) sortKey(slot state.Slot) []byte {
	subkey := t.Key(slot)
	return subkey[:len(subkey)-state.SequenceBytes]
}
