package state

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/runnel-sql/runnel/vector"
)

// A packed row is its values, one after the other. Equal rows have equal bytes. A value is a zero
// byte for NULL, and otherwise:
//
//	Bools    1 for false, 2 for true
//	Ints     n+1, then the zigzag value in n little-endian bytes
//	Floats   1, then 8 little-endian bytes; every NaN alike
//	Wides    1, then 16 little-endian bytes
//	Strings  uvarint length+1, then the bytes
//	Lists    uvarint length+1, then each element, or each key and its value
//	Rows     1, then the fields

// packSlack lets a writer or reader move whole words past the end of a row.
const packSlack = 16

// Packed is a batch of rows as bytes. The zero value is ready for use.
type Packed struct {
	data  []byte
	spans []vector.Span
}

// Row returns the bytes of row i, which are valid until the next Pack.
func (p *Packed) Row(i int) []byte { return p.data[p.spans[i].Start:p.spans[i].End] }

// Pack encodes n rows of the columns.
func (p *Packed) Pack(columns []*vector.Vector, n int) {
	p.reserve(columns, n, nil)
	p.write(columns)
}

// reserve leaves an empty span for each row, with room after it for the columns and the prefix.
func (p *Packed) reserve(columns []*vector.Vector, n int, prefix *Keys) {
	p.spans = vector.Resized(p.spans, n)
	clear(p.spans)
	fixed := packSlack
	for _, v := range columns {
		fixed += p.measure(v)
	}
	at := 0
	for i, span := range p.spans {
		p.spans[i] = vector.Span{Start: uint32(at), End: uint32(at)}
		at += fixed + int(span.End)
		if prefix != nil {
			at += len(prefix.Key(i))
		}
	}
	if at > math.MaxUint32 {
		panic(errTooLarge)
	}
	p.data = vector.Resized(p.data, at)
}

// measure adds the varying part of each value's size to its span, and returns the fixed part.
func (p *Packed) measure(v *vector.Vector) int {
	switch v.Layout {
	case vector.Strings:
		for i := range p.spans {
			p.spans[i].End += uint32(v.Spans[i].Len())
		}
		return binary.MaxVarintLen32
	case vector.Lists, vector.Rows:
		for i := range p.spans {
			p.data = AppendValue(p.data[:0], v, i)
			p.spans[i].End += uint32(len(p.data))
		}
		return 0
	case vector.Wides:
		return 17
	default:
		return 9
	}
}

func (p *Packed) write(columns []*vector.Vector) {
	data, spans := p.data, p.spans
	for _, v := range columns {
		switch {
		case v.Layout == vector.Ints && len(v.Nulls) == 0:
			for i, value := range v.Ints[:len(spans)] {
				at := spans[i].End
				zigzag, size := zigzagOf(value)
				data[at] = byte(size)
				binary.LittleEndian.PutUint64(data[at+1:], zigzag)
				spans[i].End = at + uint32(size)
			}
		case v.Layout == vector.Strings && len(v.Nulls) == 0:
			for i := range spans {
				spans[i].End = uint32(len(appendString(data[:spans[i].End], v.Bytes(i))))
			}
		default:
			for i := range spans {
				spans[i].End = uint32(len(AppendValue(data[:spans[i].End], v, i)))
			}
		}
	}
}

// zigzagOf returns an integer's encoding, and its size with the tag, which is also the tag.
func zigzagOf(value int64) (zigzag uint64, size int) {
	zigzag = uint64(value<<1) ^ uint64(value>>63)
	return zigzag, (bits.Len64(zigzag)+7)>>3 + 1
}

func appendString(dst, value []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(value))+1), value...)
}

// AppendValue appends row i of v in packed form.
func AppendValue(dst []byte, v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return append(dst, 0)
	}
	switch v.Layout {
	case vector.Bools:
		if v.Bools[i] {
			return append(dst, 2)
		}
		return append(dst, 1)
	case vector.Ints:
		zigzag, size := zigzagOf(v.Ints[i])
		return binary.LittleEndian.AppendUint64(append(dst, byte(size)), zigzag)[:len(dst)+size]
	case vector.Floats:
		value := v.Floats[i]
		if math.IsNaN(value) {
			value = math.NaN()
		}
		return binary.LittleEndian.AppendUint64(append(dst, 1), math.Float64bits(value))
	case vector.Wides:
		dst = binary.LittleEndian.AppendUint64(append(dst, 1), v.Wides[i].Lo)
		return binary.LittleEndian.AppendUint64(dst, uint64(v.Wides[i].Hi))
	case vector.Strings:
		return appendString(dst, v.Bytes(i))
	case vector.Lists:
		span := v.Spans[i]
		dst = binary.AppendUvarint(dst, uint64(span.Len())+1)
		for element := span.Start; element < span.End; element++ {
			dst = AppendRow(dst, v.Children, int(element))
		}
		return dst
	default:
		return AppendRow(append(dst, 1), v.Children, i)
	}
}

// AppendRow appends row i of the columns in packed form.
func AppendRow(dst []byte, columns []*vector.Vector, i int) []byte {
	for _, v := range columns {
		dst = AppendValue(dst, v, i)
	}
	return dst
}
