package state

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/runnel-sql/runnel/internal/memory"
)

// A ref says where a byte string is in an arena. Zero is the empty string.
//
//	| page: 18 bits | offset in words: 18 bits | length: 28 bits |
type ref = uint64

const (
	lengthBits   = 28
	offsetBits   = 18
	firstPage    = 1 << 10
	largestPage  = 8 << offsetBits
	ownPageBytes = largestPage / 8
	exactClasses = 64
)

var errTooLarge = memory.Failure{Err: errors.New("a value or row kept in state is larger than the limit of 256 MiB")}

// arena holds byte strings in pages that never move. Freed space is reused by size class.
type arena struct {
	pool  *memory.Pool
	pages [][]byte
	// filling is the page that new strings go to, of which used bytes are taken.
	filling, used int
	// freed has, for each size class, the first of a chain of free blocks, each naming the next.
	freed      []ref
	sparePages []int
}

// sizeClass rounds a length up by less than a word or a quarter.
func sizeClass(length int) (class, size int) {
	words := (length + 7) >> 3
	if words <= exactClasses {
		return words, words << 3
	}
	step := bits.Len(uint(words-1)) - 3
	quarters := (words-1)>>step + 1
	return exactClasses + (step-4)*4 + quarters - 4, quarters << step << 3
}

func lengthOf(r ref) int { return int(r & (1<<lengthBits - 1)) }

// bytes leaves the capacity open, so that readers can load whole words.
func (a *arena) bytes(r ref) []byte {
	if r == 0 {
		return nil
	}
	offset := int(r>>lengthBits&(1<<offsetBits-1)) << 3
	return a.pages[r>>(lengthBits+offsetBits)][offset : offset+lengthOf(r)]
}

func (a *arena) add(value []byte) ref {
	r := a.allocate(len(value))
	copy(a.bytes(r), value)
	return r
}

// replace may be given a value that lies in the old string.
func (a *arena) replace(old ref, value []byte) ref {
	_, had := sizeClass(lengthOf(old))
	if _, needs := sizeClass(len(value)); needs == had && had < ownPageBytes {
		r := old - ref(lengthOf(old)) + ref(len(value))
		copy(a.bytes(r), value)
		return r
	}
	r := a.add(value)
	a.free(old)
	return r
}

func (a *arena) allocate(length int) ref {
	if length == 0 {
		return 0
	}
	if length >= 1<<lengthBits {
		panic(errTooLarge)
	}
	class, size := sizeClass(length)
	if size >= ownPageBytes {
		return ref(a.addPage(size))<<(lengthBits+offsetBits) | ref(length)
	}
	if class < len(a.freed) && a.freed[class] != 0 {
		block := a.freed[class]
		a.freed[class] = binary.LittleEndian.Uint64(a.bytes(block))
		return block - 8 + ref(length)
	}
	if len(a.pages) == 0 || a.used+size > len(a.pages[a.filling]) {
		a.startPage(size)
	}
	r := ref(a.filling)<<(lengthBits+offsetBits) | ref(a.used>>3)<<lengthBits | ref(length)
	a.used += size
	return r
}

func (a *arena) startPage(size int) {
	if len(a.pages) > 0 {
		size = max(size, len(a.pages[a.filling]))
	}
	a.filling, a.used = a.addPage(min(max(4*size, firstPage), largestPage)), 0
}

func (a *arena) addPage(size int) int {
	if len(a.pages) == 0 {
		a.pages = append(a.pages, nil) // filling must not start out as a string's own page
	}
	page := memory.Allocate[byte](a.pool, size)
	if last := len(a.sparePages) - 1; last >= 0 {
		number := a.sparePages[last]
		a.pages[number], a.sparePages = page, a.sparePages[:last]
		return number
	}
	a.pages = append(a.pages, page)
	return len(a.pages) - 1
}

func (a *arena) free(r ref) {
	if r == 0 {
		return
	}
	class, size := sizeClass(lengthOf(r))
	if size >= ownPageBytes {
		number := int(r >> (lengthBits + offsetBits))
		memory.Free(a.pool, a.pages[number])
		a.pages[number], a.sparePages = nil, append(a.sparePages, number)
		return
	}
	if class >= len(a.freed) {
		a.freed = append(a.freed, make([]ref, class+1-len(a.freed))...)
	}
	block := r - ref(lengthOf(r)) + 8
	binary.LittleEndian.PutUint64(a.bytes(block), a.freed[class])
	a.freed[class] = block
}

func (a *arena) release() {
	for _, page := range a.pages {
		memory.Free(a.pool, page)
	}
	*a = arena{pool: a.pool}
}
