package swar

import (
	"encoding/binary"
	"math/bits"
)

// Words with the lowest or the highest bit of each byte set.
const (
	Lows  = 0x0101010101010101
	Highs = 0x8080808080808080
)

// Load returns the first eight bytes of data, the first one lowest.
func Load(data []byte) uint64 { return binary.LittleEndian.Uint64(data) }

// Repeat returns a word whose bytes are all b.
func Repeat(b byte) uint64 { return uint64(b) * Lows }

// Equal marks the first byte in which two words agree, by its high bit. Like every mark here, it
// may be followed by false ones, so only First may be asked of it.
func Equal(w, pattern uint64) uint64 {
	w ^= pattern
	return (w - Lows) &^ w & Highs
}

// Stops marks the first byte that is not ASCII, or agrees with one of two ASCII patterns.
func Stops(w, pattern, other uint64) uint64 {
	return (((w ^ pattern) - Lows) | ((w ^ other) - Lows) | w) & Highs
}

// StopsOrBelow is Stops for one pattern and all the bytes below a bound.
func StopsOrBelow(w, pattern uint64, bound byte) uint64 {
	return (((w ^ pattern) - Lows) | (w - Repeat(bound)) | w) & Highs
}

// Outside marks the first byte that is not in an ASCII range.
func Outside(w uint64, least, greatest byte) uint64 {
	return ((w - Repeat(least)) | (w + Repeat(0x7f-greatest))) & Highs
}

// First returns the index of the first marked byte, or 8 if there is none.
func First(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// FirstOfTwo is First for the marks of two words in a row, of which one has some. It has no branch
// to mispredict.
func FirstOfTwo(first, second uint64) int {
	none := Bit(first == 0)
	return 8*none + First(first|second&-uint64(none)|1<<63)
}

// Bit returns 1 for true and 0 for false, with no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Digits returns how many decimal digits w starts with.
func Digits(w uint64) int { return First(Outside(w, '0', '9')) }

// Number returns the value of the n digits that w starts with, for n from 1 to 8.
func Number(w uint64, n int) uint64 {
	w = (w - '0'*Lows) << (uint(-8*n) & 63)
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// SmallNumber is Number for n up to 4, in fewer instructions.
func SmallNumber(w uint64, n int) uint64 {
	half := uint32(w) << (uint(-8*n) & 31) & 0x0f0f0f0f
	half = half * (10<<8 + 1) >> 8 & 0x00ff00ff
	return uint64(half * (100<<16 + 1) >> 16)
}
