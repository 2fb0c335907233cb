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
// It is not an array, because Go keeps those out of registers.
type cell struct{ low, high uint64 }

const (
	inlineBytes = 15
	longKey     = 0xff << 56
)

func (c cell) isLong() bool { return c.high >= longKey }

// inline shows the cell's own memory, which takes a little-endian machine.
func (c *cell) inline() []byte { return (*[16]byte)(unsafe.Pointer(c))[:c.high>>56] }

// hash decides a key's group, which is stored, so it must never change.
func (c cell) hash() uint64 {
	first := c.low
	if c.isLong() {
		first = 0
	}
	return mix(mix(first^0x243f6a8885a308d3, c.high^0x13198a2e03707344), 0x9e3779b97f4a7c15)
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
	low, high := wordsOf(key)
	return cell{low, high | uint64(len(key))<<56}
}

// wordsOf returns up to 15 bytes as two little-endian words, zero-padded.
func wordsOf(bytes []byte) (low, high uint64) {
	var padded [16]byte
	if cap(bytes) < len(padded) {
		bytes = padded[:copy(padded[:], bytes)]
	}
	size, whole := uint(len(bytes))*8, bytes[:16]
	return binary.LittleEndian.Uint64(whole) & (1<<size - 1), binary.LittleEndian.Uint64(whole[8:]) & (1<<(max(size, 64)-64) - 1)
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
		return k.packed.data[uint32(c.low) : c.low>>32]
	}
	return c.inline()
}

// Pack makes n keys of the columns, with the groups that their hashes give.
func (k *Keys) Pack(columns []*vector.Vector, n int) {
	k.resize(n)
	rest := columns
	if len(columns) > 0 && columns[0].Layout == vector.Ints && len(columns[0].Nulls) == 0 {
		setInts(k.cells, columns[0].Ints)
		rest = columns[1:]
	} else {
		clear(k.cells)
	}
	if k.appendInline(rest) {
		return
	}
	k.packed.Pack(columns, n)
	k.fromPacked()
}

// Extend makes keys of those of base followed by the columns. They keep the groups of base, so
// that state under them follows the rows that it belongs to.
func (k *Keys) Extend(base *Keys, columns ...*vector.Vector) {
	k.resize(base.Len())
	if copy(k.cells, base.cells); len(columns) == 0 || !k.appendInline(columns) {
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

// appendInline packs the columns straight into the cells, and hashes them. It gives up if a key
// would be long, or a column is of a rarer sort.
func (k *Keys) appendInline(columns []*vector.Vector) bool {
	for _, v := range columns {
		switch {
		case len(v.Nulls) == 0 && v.Layout == vector.Ints && appendInts(k.cells, v.Ints):
		case len(v.Nulls) == 0 && v.Layout == vector.Strings && appendStrings(k.cells, v):
		default:
			return false
		}
	}
	k.hashAll()
	return true
}

func intCell(value int64) cell {
	zigzag, size := zigzagOf(value)
	return cell{zigzag<<8 | uint64(size), zigzag>>56 | uint64(size)<<56}
}

func setInts(cells []cell, values []int64) {
	for i, value := range values[:len(cells)] {
		cells[i] = intCell(value)
	}
}

func appendInts(cells []cell, values []int64) bool {
	values = values[:len(cells)]
	for i, c := range cells {
		next := intCell(values[i])
		if c.high>>56+next.high>>56 > inlineBytes {
			return false
		}
		cells[i] = c.followedBy(next)
	}
	return true
}

func appendStrings(cells []cell, v *vector.Vector) bool {
	for i, span := range v.Spans[:len(cells)] {
		c, size := cells[i], uint64(span.Len())+1
		if c.high>>56+size > inlineBytes {
			return false
		}
		low, high := wordsOf(v.Data[span.Start:span.End])
		cells[i] = c.followedBy(cell{low<<8 | size, high<<8 | low>>56 | size<<56})
	}
	return true
}

// followedBy joins two keys that fit one cell together.
func (c cell) followedBy(next cell) cell {
	const lengthByte = 0xff << 56
	shift, high := c.high>>53&56, c.high+next.high&lengthByte
	if c.high >= 8<<56 {
		return cell{c.low, high | next.low<<shift}
	}
	return cell{c.low | next.low<<shift, high | (next.high&^lengthByte)<<shift | next.low>>1>>(63-shift)}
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
		c.low = uint64(start) | uint64(len(k.packed.data))<<32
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

func (k *Keys) hashAll() {
	hashes, groups := k.hashes[:len(k.cells)], k.groups[:len(k.cells)]
	for i, c := range k.cells {
		hash := c.hash()
		hashes[i], groups[i] = uint32(hash), uint8(hash>>57)
	}
}

func (k *Keys) fromPacked() {
	for i, span := range k.packed.spans {
		c := cellOf(k.packed.data[span.Start:span.End])
		if c.isLong() {
			c.low = uint64(span.Start) | uint64(span.End)<<32
		}
		k.cells[i] = c
	}
	k.hashAll()
}
