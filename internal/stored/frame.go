package stored

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// FrameHeaderBytes is the size of what precedes a payload in a file that grows by appending:
//
//	length of the payload (4) | CRC-32C of the length and the payload (4) | payload
const FrameHeaderBytes = 8

// ErrDamagedFrame is a frame that is cut short or fails its checksum.
var ErrDamagedFrame = errors.New("the file is cut short or damaged")

// BeginFrame empties a buffer and reserves the header. Append the payload, then call EndFrame.
func BeginFrame(buffer []byte) []byte { return append(buffer[:0], make([]byte, FrameHeaderBytes)...) }

// EndFrame fills in the header.
func EndFrame(frame []byte) {
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-FrameHeaderBytes))
	binary.BigEndian.PutUint32(frame[4:], checksum(frame[:4], frame[FrameHeaderBytes:]))
}

func checksum(length, payload []byte) uint32 {
	table := crc32.MakeTable(crc32.Castagnoli)
	return crc32.Update(crc32.Checksum(length, table), table, payload)
}

// ReadFrame appends the next payload to dst. It returns io.EOF if r has no more bytes.
func ReadFrame(dst []byte, r io.Reader) ([]byte, error) {
	const step = 1 << 20 // A damaged length must not be believed before its bytes are there.
	var header [FrameHeaderBytes]byte
	_, err := io.ReadFull(r, header[:])
	if errors.Is(err, io.EOF) {
		return dst, io.EOF
	}
	start := len(dst)
	for left := int(binary.BigEndian.Uint32(header[:])); left > 0 && err == nil; left -= step {
		at, n := len(dst), min(left, step)
		dst = slices.Grow(dst, n)[:at+n]
		_, err = io.ReadFull(r, dst[at:])
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		err == nil && checksum(header[:4], dst[start:]) != binary.BigEndian.Uint32(header[4:]) {
		err = ErrDamagedFrame
	}
	if err != nil {
		return dst[:start], err
	}
	return dst, nil
}
