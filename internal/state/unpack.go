package state

import (
	"encoding/binary"
	"math"

	"github.com/runnel-sql/runnel/vector"
)

// Unpack appends packed rows to the columns, a column at a time, and moves each entry of rows past
// what it has read. An empty row gives NULLs, which is how an outer join pads.
func Unpack(rows [][]byte, columns []*vector.Vector) {
	for _, v := range columns {
		switch v.Layout {
		case vector.Ints:
			unpackInts(rows, v)
		case vector.Strings:
			unpackStrings(rows, v)
		default:
			for i, row := range rows {
				rows[i] = UnpackValue(row, v)
			}
		}
	}
}

// UnpackWithin is Unpack into empty columns, for rows that are slices of data with its capacity.
// Strings are not copied: their columns borrow data.
func UnpackWithin(data []byte, rows [][]byte, columns []*vector.Vector) {
	for c, v := range columns {
		if v.Layout != vector.Strings {
			Unpack(rows, columns[c:c+1])
			continue
		}
		v.Resize(len(rows))
		v.Borrow(&vector.Vector{Data: data})
		for i, row := range rows {
			length, size := binary.Uvarint(row)
			if length == 0 {
				v.SetNull(i)
				rows[i] = row[size:]
				continue
			}
			start := uint32(cap(data) - cap(row) + size)
			v.Spans[i], rows[i] = vector.Span{Start: start, End: start + uint32(length-1)}, row[size+int(length-1):]
		}
	}
}

// KeyReader turns keys back into columns. The zero value is ready for use.
type KeyReader struct{ rows [][]byte }

// Read appends the first values in the key of each entry to the columns.
func (k *KeyReader) Read(r *Records, slots []Slot, columns []*vector.Vector) {
	k.rows = vector.Resized(k.rows, len(slots))
	for i, slot := range slots {
		k.rows[i] = r.Key(slot)
	}
	Unpack(k.rows, columns)
}

func unpackInts(rows [][]byte, v *vector.Vector) {
	for i, row := range rows {
		if len(row) == 0 || row[0] == 0 {
			rows[i] = UnpackValue(row, v)
			continue
		}
		v.Ints = append(v.Ints, readInt(row))
		rows[i] = row[row[0]:]
	}
}

func unpackStrings(rows [][]byte, v *vector.Vector) {
	for i, row := range rows {
		if len(row) == 0 || row[0]-1 >= 0x7f {
			rows[i] = UnpackValue(row, v)
			continue
		}
		v.AppendBytes(row[1:row[0]])
		rows[i] = row[row[0]:]
	}
}

func readInt(row []byte) int64 {
	var zigzag uint64
	if size := row[0]; cap(row) > 8 {
		zigzag = binary.LittleEndian.Uint64(row[1:9]) & (1<<(8*(size-1)) - 1)
	} else {
		for i := size - 1; i > 0; i-- {
			zigzag = zigzag<<8 | uint64(row[i])
		}
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// UnpackRow appends one packed row to the columns, and returns the bytes that follow it.
func UnpackRow(row []byte, columns []*vector.Vector) []byte {
	for _, v := range columns {
		row = UnpackValue(row, v)
	}
	return row
}

// UnpackValue appends the first value of row to v, and returns the bytes that follow it.
func UnpackValue(row []byte, v *vector.Vector) []byte {
	if len(row) == 0 || row[0] == 0 {
		v.AppendNull()
		return row[min(1, len(row)):]
	}
	switch v.Layout {
	case vector.Bools:
		v.Bools = append(v.Bools, row[0] == 2)
		return row[1:]
	case vector.Ints:
		v.Ints = append(v.Ints, readInt(row))
		return row[row[0]:]
	case vector.Floats:
		v.Floats = append(v.Floats, math.Float64frombits(binary.LittleEndian.Uint64(row[1:])))
		return row[9:]
	case vector.Wides:
		lo, hi := binary.LittleEndian.Uint64(row[1:]), binary.LittleEndian.Uint64(row[9:])
		v.Wides = append(v.Wides, vector.Wide{Lo: lo, Hi: int64(hi)})
		return row[17:]
	case vector.Rows:
		v.RowCount++
		return UnpackRow(row[1:], v.Children)
	}
	length, size := binary.Uvarint(row)
	row, length = row[size:], length-1
	if v.Layout == vector.Strings {
		v.AppendBytes(row[:length])
		return row[length:]
	}
	first := v.Children[0].Len()
	for range length {
		row = UnpackRow(row, v.Children)
	}
	v.EndList(first)
	return row
}
