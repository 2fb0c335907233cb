// Package memory allocates the flat arrays that state lives in, within a budget.
//
// Large arrays lie outside Go's heap, so they are given back the moment they are freed and do not
// make the collector wait for a heap of twice their size. Past the budget they are mapped from
// files instead, which is how state spills: the operating system keeps the busy pages in memory
// and writes the others out, and no structure or operator has a second, on-disk form.
package memory

import (
	"sync/atomic"
	"unsafe"
)

// mappedBytes is the size from which an array is mapped rather than taken from the heap.
const mappedBytes = 256 << 10

// spareBytes is the room that a growing array asks for, since moving it touches twice the memory.
const spareBytes = 256 << 20

// Failure is the value of the panic for memory that cannot be had. The runtime turns it into the
// job's error, which spares every loop over rows a check.
type Failure struct{ Err error }

// Pool is the arrays of one owner. It is used by one goroutine at a time, except for Size.
type Pool struct {
	budget *Budget
	size   atomic.Int64
	// regions are the mapped arrays, by their first byte.
	regions map[*byte]region
	// freed regions stay readable until Collect, like arrays on the heap.
	freed []region
}

// NewPool returns an empty pool. A nil budget is unlimited.
func NewPool(budget *Budget) *Pool {
	if budget == nil {
		budget = NewBudget(0, "")
	}
	return &Pool{budget: budget, regions: map[*byte]region{}}
}

// Plain is the element types, which hold no pointers.
type Plain interface{ byte | uint64 }

// Allocate returns n zeros.
func Allocate[T Plain](p *Pool, n int) []T { return allocate[T](p, n, 0) }

func allocate[T Plain](p *Pool, n, spare int) []T {
	size := n * int(unsafe.Sizeof(T(0)))
	p.size.Add(int64(size))
	if size < mappedBytes {
		return make([]T, n)
	}
	r, err := p.budget.acquire(size, spare)
	if err != nil {
		panic(Failure{err})
	}
	p.regions[&r.bytes[0]] = r
	return unsafe.Slice((*T)(unsafe.Pointer(&r.bytes[0])), n)
}

// Grow returns the array lengthened to n with zeros, in place if it can. Otherwise it frees the old one.
func Grow[T Plain](p *Pool, old []T, n int) []T {
	first, size := (*byte)(unsafe.Pointer(unsafe.SliceData(old))), n*int(unsafe.Sizeof(T(0)))
	if r := p.regions[first]; size <= cap(r.bytes) && p.budget.take(size-len(r.bytes)) {
		p.size.Add(int64(size - len(r.bytes)))
		r.bytes = r.bytes[:size]
		p.regions[first] = r
		return unsafe.Slice(unsafe.SliceData(old), n)
	}
	grown := allocate[T](p, n, spareBytes)
	copy(grown, old)
	Free(p, old)
	return grown
}

// Free gives back an array that Allocate or Grow returned, or does nothing for nil.
func Free[T Plain](p *Pool, array []T) {
	p.size.Add(-int64(len(array)) * int64(unsafe.Sizeof(T(0))))
	first := (*byte)(unsafe.Pointer(unsafe.SliceData(array)))
	if r, mapped := p.regions[first]; mapped {
		delete(p.regions, first)
		p.freed = append(p.freed, r)
	}
}

// Collect ends the arrays that have been freed. Nothing may refer to them any more.
func (p *Pool) Collect() {
	for _, r := range p.freed {
		p.budget.release(r)
	}
	p.freed = p.freed[:0]
}

// Size returns the bytes allocated.
func (p *Pool) Size() int64 { return p.size.Load() }

// Close ends all of the pool's arrays.
func (p *Pool) Close() {
	for _, r := range p.regions {
		p.freed = append(p.freed, r)
	}
	clear(p.regions)
	p.Collect()
	p.size.Store(0)
}
