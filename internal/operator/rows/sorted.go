package rows

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/runnel-sql/runnel/internal/memory"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The blobs of a row in a Pile.
const (
	sortKeyBlob = iota
	rowBlob
	pileBlobs
)

// Pile keeps rows under the keys of a table as they come, and sorts those of a key when asked.
type Pile struct {
	list    *state.List
	codec   *Codec
	orders  []state.Order
	sortKey []byte
	ahead   [][]byte
	// room, which is from pool, holds the items and slots of a sort.
	room []uint64
	pool *memory.Pool
}

// item stands for a row while it is sorted. Most comparisons need only its head, which is the first
// bytes of its sort key that not all rows share.
type item struct {
	head    uint64
	arrival uint32
	slot    state.Slot
}

// NewPile declares a pile under each key of a table of the store.
func NewPile(store *state.Store, table *state.Table, codec *Codec, orders []state.Order) *Pile {
	return &Pile{list: table.List("rows", state.Layout{Blobs: pileBlobs}), codec: codec, orders: orders, pool: store.Pool()}
}

// Add puts each row of b under the owner at its position.
func (p *Pile) Add(owners []state.Slot, b *vector.Batch) {
	packed := p.codec.Pack(b)
	for i, owner := range owners {
		slot := p.list.Append(owner)
		p.sortKey = state.AppendSortKey(p.sortKey[:0], p.orders, b.Columns, i)
		p.list.SetBlob(slot, sortKeyBlob, p.sortKey)
		p.list.SetBlob(slot, rowBlob, packed.Row(i))
	}
}

// SortKey returns bytes that are equal for rows that tie.
func (p *Pile) SortKey(slot state.Slot) []byte { return p.list.Blob(slot, sortKeyBlob) }

// Row returns a packed row.
func (p *Pile) Row(slot state.Slot) []byte { return p.list.Blob(slot, rowBlob) }

// ReadAhead is called before row i of sorted slots is read. Now and then it loads the next few, so
// that their cache misses overlap.
func (p *Pile) ReadAhead(slots []state.Slot, i int) {
	const stretch = 256
	if i%stretch == 0 {
		p.ahead = p.list.Blobs(slots[i:min(i+stretch, len(slots))], sortKeyBlob, p.ahead)
	}
}

// reserve returns n items, and an empty slice with room for n slots.
func (p *Pile) reserve(n int) ([]item, []state.Slot) {
	const itemWords = int(unsafe.Sizeof(item{}) / 8)
	if words := n*itemWords + n/2 + 1; words > len(p.room) {
		memory.Free(p.pool, p.room)
		p.room = memory.Allocate[uint64](p.pool, max(words, 2*len(p.room)))
	}
	items, slots := unsafe.Pointer(&p.room[0]), unsafe.Pointer(&p.room[n*itemWords])
	return unsafe.Slice((*item)(items), n), unsafe.Slice((*state.Slot)(slots), n)[:0]
}

// Sorted returns the rows under a key in order, valid until the next call. Ties keep the order in
// which they came.
func (p *Pile) Sorted(owner state.Slot) []state.Slot {
	if p.list.Count(owner) == 0 {
		return nil
	}
	items, slots := p.reserve(p.list.Count(owner))
	for slot := p.list.First(owner); slot != state.None; slot = p.list.Next(slot) {
		slots = append(slots, slot)
	}
	if len(slots) < 2 || len(p.orders) == 0 {
		return slots
	}
	shared, headsSayAll := p.sharedBytes(slots), true
	for i, slot := range slots {
		var head [8]byte
		rest := p.SortKey(slot)[shared:]
		headsSayAll = copy(head[:], rest) == len(rest) && headsSayAll
		items[i] = item{binary.BigEndian.Uint64(head[:]), uint32(i), slot}
	}
	slices.SortFunc(items, func(a, b item) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		if headsSayAll {
			return cmp.Compare(a.arrival, b.arrival)
		}
		return cmp.Or(bytes.Compare(p.SortKey(a.slot), p.SortKey(b.slot)), cmp.Compare(a.arrival, b.arrival))
	})
	for i, it := range items {
		slots[i] = it.slot
	}
	return slots
}

// sharedBytes returns the length of the prefix that all the sort keys have.
func (p *Pile) sharedBytes(slots []state.Slot) int {
	prefix := p.SortKey(slots[0])
	for _, slot := range slots[1:] {
		for key := p.SortKey(slot); !bytes.HasPrefix(key, prefix); {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return len(prefix)
}
