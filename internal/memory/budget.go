package memory

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/edsrzf/mmap-go"
)

// Budget is the memory that state may take. Any number of pools share it.
type Budget struct {
	limit int64
	dir   string
	// held is the bytes of the regions that are not spilled.
	held atomic.Int64
	// spilled is the bytes of those that are.
	spilled atomic.Int64

	// mu guards filling, the file that regions spill to, and the counts in every file.
	mu      sync.Mutex
	filling *spillFile
}

// region is a mapped array.
type region struct {
	mapping mmap.MMap
	// bytes is the part of the mapping that is used. It can be lengthened up to its capacity.
	bytes []byte
	// A spilled region has no mapping of its own, but lies in file from offset on.
	file   *spillFile
	offset int
}

// NewBudget returns a budget of limit bytes, or an unlimited one for zero. State past it goes to files in dir.
func NewBudget(limit int64, dir string) *Budget { return &Budget{limit: limit, dir: dir} }

// DefaultLimit is half of the container's memory or else the machine's, or zero if that is unknown.
var DefaultLimit = sync.OnceValue(func() int64 {
	machine, _ := memlimit.FromSystem()
	if container, err := memlimit.FromCgroup(); err == nil && container < machine {
		return int64(container / 2)
	}
	return int64(machine / 2)
})

// window is how much of the spilled regions stays mapped in. The system can take those pages back
// at any time, so they may overdraw the half of the limit that is left to them.
func (b *Budget) window() int64 { return b.limit/4*3 + 32<<20 }

// take counts size bytes as held, if they fit.
func (b *Budget) take(size int) bool {
	if held := b.held.Add(int64(size)); b.limit == 0 || held <= b.limit/2 {
		return true
	}
	b.held.Add(-int64(size))
	return false
}

// acquire may give a region that has room to grow by up to spare bytes.
func (b *Budget) acquire(size, spare int) (region, error) {
	if b.take(size) {
		r, err := mapMemory(size, spare)
		if err == nil {
			return r, nil
		}
		b.held.Add(-int64(size))
	}
	r, err := b.spill(size)
	if err != nil {
		return r, fmt.Errorf("state is past the memory limit, and cannot spill to %s: %w", b.dir, err)
	}
	return r, nil
}

func (b *Budget) release(r region) {
	if r.file != nil {
		b.unspill(r)
		return
	}
	b.held.Add(-int64(len(r.bytes)))
	_ = r.mapping.Unmap()
}

// Paging reports whether more is spilled than can stay mapped in. It may be called on nil.
func (b *Budget) Paging() bool { return b != nil && b.spilled.Load() > b.window() }
