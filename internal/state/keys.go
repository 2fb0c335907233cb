package state

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/runnel-sql/runnel/vector"
)

// KeyGroups is the number of shares that keys divide into. A partition owns a range of them, so
// it bounds the partitions of an operator.
const KeyGroups = 128

// A cell holds a key in two words, so that most comparisons are two instructions. Up to 15 bytes
// stand in the cell, zero-padded, with their length in its last byte. For a longer key, the first
// word says where its bytes are, and the second is longKey over 56 bits of their hash.
type cell [2]uint64

const (
	inlineBytes = 15
	longKey     = 0xff << 56
)

func (c *cell) isLong() bool { return c[1] >= longKey }

// inline shows the cell's own memory, which takes a little-endian machine.
func (c *cell) inline() []byte { return (*[16]byte)(unsafe.Pointer(c))[:c[1]>>56] }

// hash decides a key's group, which is stored, so it must never change.
func (c *cell) hash() uint64 {
	first := c[0]
	if c.isLong() {
		first = 0
	}
	return mix(mix(first^0x243f6a8885a308d3, c[1]^0x13198a2e03707344), 0x9e3779b97f4a7c15)
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// cellOf leaves the first word of a long key to its caller.
func cellOf(key []byte) cell {
	if len(key) > inlineBytes {
		return cell{0, longKey | xxhash.Sum64(key)}
	}
	var padded [16]byte
	if cap(key) < len(padded) {
		key = padded[:copy(padded[:], key)]
	}
	size := uint(len(key)) * 8
	whole := key[:16]
	return cell{
		binary.LittleEndian.Uint64(whole) & (1<<size - 1),
		binary.LittleEndian.Uint64(whole[8:])&(1<<(max(size, 64)-64)-1) | uint64(len(key))<<56,
	}
}

// Keys is a batch of packed keys, each with its hash and key group. The zero value is ready for use.
// One that is filled by Gather or View borrows from its source, and must be used for nothing else.
type Keys struct {
	cells  []cell
	hashes []uint32
	groups []uint8
	// packed holds the long keys: the first word of their cell is a span of it.
	packed Packed
}

// Len returns the number of keys.
func (k *Keys) Len() int { return len(k.cells) }

// Groups returns the key group of each key.
func (k *Keys) Groups() []uint8 { return k.groups }

// Key returns the packed bytes of key i.
func (k *Keys) Key(i int) []byte {
	c := &k.cells[i]
	if c.isLong() {
		return k.packed.data[uint32(c[0]) : c[0]>>32]
	}
	return c.inline()
}

// Pack makes n keys of the columns, with the groups that their hashes give.
func (k *Keys) Pack(columns []*vector.Vector, n int) {
	k.resize(n)
	if len(columns) == 1 && columns[0].Layout == vector.Ints && len(columns[0].Nulls) == 0 {
		for i, value := range columns[0].Ints[:n] {
			zigzag, size := zigzagOf(value)
			k.set(i, cell{zigzag<<8 | uint64(size), zigzag>>56 | uint64(size)<<56})
		}
		return
	}
	k.packed.Pack(columns, n)
	k.fromPacked()
}

// Extend makes keys of those of base followed by the columns. They keep the groups of base, so
// that state under them follows the rows that it belongs to.
func (k *Keys) Extend(base *Keys, columns ...*vector.Vector) {
	k.resize(base.Len())
	if len(columns) != 1 || !k.extendInline(base, columns[0]) {
		p := &k.packed
		p.reserve(columns, base.Len(), base)
		for i := range p.spans {
			p.spans[i].End += uint32(copy(p.data[p.spans[i].Start:], base.Key(i)))
		}
		p.write(columns)
		k.fromPacked()
	}
	copy(k.groups, base.groups)
}

// extendInline adds an integer to each key in registers, if all the results fit their cells.
func (k *Keys) extendInline(base *Keys, v *vector.Vector) bool {
	if v.Layout != vector.Ints || len(v.Nulls) > 0 {
		return false
	}
	for i, c := range base.cells {
		zigzag, size := zigzagOf(v.Ints[i])
		used := c[1] >> 56
		if size > 8 || used+uint64(size) > inlineBytes {
			return false
		}
		value, shift := zigzag<<8|uint64(size), used*8
		// Go gives zero for a shift of 64 or more, as one of the last two always is.
		k.set(i, cell{c[0] | value<<shift, (c[1] + uint64(size)<<56) | value>>(64-shift) | value<<(shift-64)})
	}
	return true
}

// Reset empties the batch, ready for Add.
func (k *Keys) Reset() {
	k.resize(0)
	k.packed.data = k.packed.data[:0]
}

// Add appends one key, which may be any bytes, in the given group.
func (k *Keys) Add(key []byte, group uint8) {
	c := cellOf(key)
	if c.isLong() {
		start := len(k.packed.data)
		k.packed.data = append(k.packed.data, key...)
		c[0] = uint64(start) | uint64(len(k.packed.data))<<32
	}
	k.cells, k.hashes, k.groups = append(k.cells, c), append(k.hashes, uint32(c.hash())), append(k.groups, group)
}

// Shorten makes k the keys of a table's entries without their last n bytes, which undoes Extend.
func (k *Keys) Shorten(t *Table, slots []Slot, n int) {
	k.Reset()
	for _, slot := range slots {
		key := t.Key(slot)
		k.Add(key[:len(key)-n], t.Group(slot))
	}
}

// Gather makes k the given keys of src.
func (k *Keys) Gather(src *Keys, rows []int32) {
	k.resize(len(rows))
	cells, hashes, groups := k.cells[:len(rows)], k.hashes[:len(rows)], k.groups[:len(rows)]
	for i, row := range rows {
		cells[i], hashes[i], groups[i] = src.cells[row], src.hashes[row], src.groups[row]
	}
	k.packed.data = src.packed.data
}

// View makes k the keys of src from start up to end.
func (k *Keys) View(src *Keys, start, end int) {
	k.cells, k.hashes, k.groups = src.cells[start:end], src.hashes[start:end], src.groups[start:end]
	k.packed.data = src.packed.data
}

func (k *Keys) resize(n int) {
	k.cells, k.hashes, k.groups = vector.Resized(k.cells, n), vector.Resized(k.hashes, n), vector.Resized(k.groups, n)
}

func (k *Keys) set(i int, c cell) {
	hash := c.hash()
	k.cells[i], k.hashes[i], k.groups[i] = c, uint32(hash), uint8(hash>>57)
}

func (k *Keys) fromPacked() {
	for i, span := range k.packed.spans {
		c := cellOf(k.packed.data[span.Start:span.End])
		if c.isLong() {
			c[0] = uint64(span.Start) | uint64(span.End)<<32
		}
		k.set(i, c)
	}
}
