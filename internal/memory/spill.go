package memory

import (
	"os"

	"github.com/edsrzf/mmap-go"
)

const (
	// spillFileBytes keeps the mappings few. A file takes disk space only for its regions.
	spillFileBytes = 256 << 20
	// regionAlignment is a multiple of every page size.
	regionAlignment = 64 << 10
)

// spillFile is mapped whole, and handed out from front to back.
type spillFile struct {
	*os.File
	mapping       mmap.MMap
	used, regions int
}

func (b *Budget) spill(size int) (region, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.filling == nil || b.filling.used+size > len(b.filling.mapping) {
		file, err := createSpillFile(b.dir, max(size, spillFileBytes))
		if err != nil {
			return region{}, err
		}
		b.filling = file
		watchResidence(file.mapping, b.window())
	}
	f := b.filling
	r := region{bytes: f.mapping[f.used:][:size:size], file: f, offset: f.used}
	if err := reserve(f.File, int64(r.offset), int64(size)); err != nil {
		b.closeIfEmpty(f)
		return region{}, err
	}
	f.used, f.regions = f.used+(size+regionAlignment-1)/regionAlignment*regionAlignment, f.regions+1
	b.spilled.Add(int64(size))
	return r, nil
}

func createSpillFile(dir string, size int) (*spillFile, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, "state-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, not even a crash leaves it behind.
	_ = os.Remove(file.Name())
	f := &spillFile{File: file}
	if err = file.Truncate(int64(size)); err == nil {
		f.mapping, err = mmap.MapRegion(file, size, mmap.RDWR, 0, 0)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return f, nil
}

func (b *Budget) unspill(r region) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spilled.Add(-int64(len(r.bytes)))
	r.file.regions--
	unreserve(r.file.File, int64(r.offset), int64(len(r.bytes)))
	b.closeIfEmpty(r.file)
}

func (b *Budget) closeIfEmpty(f *spillFile) {
	if f.regions > 0 {
		return
	}
	if f == b.filling {
		b.filling = nil
	}
	unwatchResidence(f.mapping)
	_, _, _ = f.mapping.Unmap(), f.Close(), os.Remove(f.Name())
}

func fill(file *os.File, offset, size int64) error {
	zeros := make([]byte, mappedBytes)
	for done := int64(0); done < size; done += mappedBytes {
		if _, err := file.WriteAt(zeros[:min(size-done, mappedBytes)], offset+done); err != nil {
			return err
		}
	}
	return nil
}
