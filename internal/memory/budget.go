package memory

import (
	"fmt"
	"os"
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
}

// region is a mapped array.
type region struct {
	mapping mmap.MMap
	// bytes is the part of the mapping that is used. It can be lengthened up to its capacity.
	bytes []byte
	// file is the name of the file behind a spilled region.
	file string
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

// window is the part of the limit that is kept for the pages of spilled regions.
func (b *Budget) window() int64 { return b.limit / 3 }

// take counts size bytes as held, if they fit.
func (b *Budget) take(size int) bool {
	if held := b.held.Add(int64(size)); b.limit == 0 || held <= b.limit-b.window() {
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
	r, err := b.mapFile(size)
	if err != nil {
		return r, fmt.Errorf("state is past the memory limit, and cannot spill to %s: %w", b.dir, err)
	}
	watchResidence(r.mapping, b.window())
	return r, nil
}

func (b *Budget) mapFile(size int) (region, error) {
	if err := os.MkdirAll(b.dir, 0o700); err != nil {
		return region{}, err
	}
	file, err := os.CreateTemp(b.dir, "state-")
	if err != nil {
		return region{}, err
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	defer func() { _ = file.Close() }()
	if err := reserve(file, int64(size)); err != nil {
		return region{}, err
	}
	mapping, err := mmap.MapRegion(file, size, mmap.RDWR, 0, 0)
	return region{mapping, mapping, file.Name()}, err
}

func (b *Budget) release(r region) {
	if r.file == "" {
		b.held.Add(-int64(len(r.bytes)))
		_ = r.mapping.Unmap()
		return
	}
	unwatchResidence(r.mapping)
	_ = r.mapping.Unmap()
	_ = os.Remove(r.file)
}

func fill(file *os.File, size int64) error {
	for zeros := make([]byte, mappedBytes); size > 0; size -= mappedBytes {
		if _, err := file.Write(zeros[:min(size, mappedBytes)]); err != nil {
			return err
		}
	}
	return nil
}
