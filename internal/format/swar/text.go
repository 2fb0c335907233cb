// Package swar reads text eight bytes at a time ("SIMD within a register"). This file holds the
// text formats' only use of unsafe.
package swar

import (
	"encoding/binary"
	"unsafe"
)

// Padding is how many zero bytes follow a Text.
const Padding = 64

// Text reads a padded buffer with no bounds checks.
//
// That is safe as long as a caller moves its position only past bytes that it has seen not to be
// zero, or compares it with the buffer's length: it then never reads beyond the padding.
type Text struct{ base unsafe.Pointer }

// Pad zeroes the Padding bytes after data, which must have the capacity for them.
func Pad(data []byte) Text {
	clear(data[len(data) : len(data)+Padding])
	return Text{unsafe.Pointer(unsafe.SliceData(data))}
}

// Copy copies data into the memory of buffer, which it grows if need be, and pads the copy.
func Copy(buffer, data []byte) ([]byte, Text) {
	if need := len(data) + Padding; cap(buffer) < need {
		buffer = make([]byte, 0, max(need, 2*cap(buffer)))
	}
	buffer = append(buffer[:0], data...)
	return buffer, Pad(buffer)
}

// Byte returns the byte at p.
func (t Text) Byte(p int) byte { return *(*byte)(unsafe.Add(t.base, p)) }

// Word returns the eight bytes from p on, the first one lowest.
func (t Text) Word(p int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(t.base, p))[:])
}

// Block returns the 32 bytes from p on.
func (t Text) Block(p int) *[32]byte { return (*[32]byte)(unsafe.Add(t.base, p)) }

// CopyBlock copies a block in line: Go calls a function to assign one that may overlap its source.
func CopyBlock(dst, src *[32]byte) {
	*(*[16]byte)(dst[:]), *(*[16]byte)(dst[16:]) = [16]byte(src[:]), [16]byte(src[16:])
}

// String views data as a string, for a callee that does not keep it.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
