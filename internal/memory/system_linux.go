package memory

import (
	"errors"
	"os"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

const hugePageBytes = 2 << 20

// mapMemory asks for huge pages, which take far fewer faults to fill and misses to probe.
func mapMemory(size int) (region, error) {
	slack := 0
	if size >= hugePageBytes {
		slack = hugePageBytes
	}
	mapping, err := mmap.MapRegion(nil, size+slack, mmap.COPY, mmap.ANON, 0)
	if err != nil || slack == 0 {
		return region{mapping: mapping, bytes: mapping}, err
	}
	aligned := mapping[-uintptr(unsafe.Pointer(&mapping[0]))%hugePageBytes:][:size]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE)
	return region{mapping: mapping, bytes: aligned}, nil
}

// reserve takes the file's blocks now, so that a full disk is an error and not a fault in mapped memory.
func reserve(file *os.File, size int64) error {
	err := unix.Fallocate(int(file.Fd()), 0, 0, size)
	if errors.Is(err, errors.ErrUnsupported) {
		return fill(file, size)
	}
	return err
}
