//go:build !linux

package memory

import (
	"os"

	"github.com/edsrzf/mmap-go"
)

func mapMemory(size, _ int) (region, error) {
	mapping, err := mmap.MapRegion(nil, size, mmap.RDWR, mmap.ANON, 0)
	return region{mapping: mapping, bytes: mapping}, err
}

func reserve(file *os.File, offset, size int64) error { return fill(file, offset, size) }

// A file's space comes back when its last region goes.
func unreserve(*os.File, int64, int64) {}

// Here the system alone decides which pages of spilled state stay in memory.
func Trim()                        {}
func watchResidence([]byte, int64) {}
func unwatchResidence([]byte)      {}
