package kafka

import "encoding/binary"

// record locates the parts of a record in its batch's data. It holds no pointers and skips the
// headers, which makes it several times cheaper to read than the library's. A record is, in varints:
//
//	length | attributes (1 byte) | milliseconds after the batch's | offset after the batch's | key | value | headers
type record struct {
	start, end             int
	timeDelta, offsetDelta int64
	key, value             field
}

// field is a key or value. Its length is -1 if it is missing.
type field struct{ start, length int }

func (f field) in(data []byte) []byte {
	if f.length < 0 {
		return nil
	}
	return data[f.start : f.start+f.length : f.start+f.length]
}

// read locates the record at start, and reports whether it is well formed.
func (r *record) read(data []byte, start int) bool {
	whole, end := readField(data, start)
	if end > len(data) || whole.length < 0 {
		return false
	}
	data, r.start, r.end = data[:end], start, end
	var at int
	r.timeDelta, at = readVarint(data, whole.start+1)
	r.offsetDelta, at = readVarint(data, at)
	r.key, at = readField(data, at)
	r.value, at = readField(data, at)
	return at < end
}

// readField and readVarint return a position beyond the data's end if they fail, or are given one.
func readField(data []byte, at int) (field, int) {
	length, at := readVarint(data, at)
	if length > int64(len(data)-at) {
		return field{}, len(data) + 1
	}
	length = max(length, -1)
	return field{at, int(length)}, at + int(max(length, 0))
}

func readVarint(data []byte, at int) (int64, int) {
	if at >= len(data) {
		return 0, len(data) + 1
	}
	zigzag, size := uint64(data[at]), 1
	if zigzag >= 0x80 {
		if zigzag, size = binary.Uvarint(data[at:]); size <= 0 {
			return 0, len(data) + 1
		}
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1), at + size
}
