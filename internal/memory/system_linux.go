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
// The spare bytes take only addresses until they are used.
func mapMemory(size, spare int) (region, error) {
	if size < hugePageBytes {
		mapping, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
		return region{mapping: mapping, bytes: mapping}, err
	}
	mapping, err := mmap.MapRegion(nil, size+spare+hugePageBytes, mmap.COPY, mmap.ANON, 0)
	if err != nil && spare > 0 {
		return mapMemory(size, 0)
	} else if err != nil {
		return region{}, err
	}
	aligned := mapping[-uintptr(unsafe.Pointer(&mapping[0]))%hugePageBytes:][: size+spare : size+spare]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE)
	return region{mapping: mapping, bytes: aligned[:size]}, nil
}

// reserve takes the file's blocks now, so that a full disk is an error and not a fault in mapped memory.
func reserve(file *os.File, offset, size int64) error {
	err := unix.Fallocate(int(file.Fd()), 0, offset, size)
	if errors.Is(err, errors.ErrUnsupported) {
		return fill(file, offset, size)
	}
	return err
}

func unreserve(file *os.File, offset, size int64) {
	_ = unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_PUNCH_HOLE|unix.FALLOC_FL_KEEP_SIZE, offset, size)
}
