package disk

import (
	"io/fs"
	"sync/atomic"
	"syscall"
)

// Faulty is the OS file system with one fault, for tests. It counts the operations that change the
// disk. To fail each in turn, raise FailAt from 1 until Failed is false.
type Faulty struct {
	osFS
	// FailAt is the number of the operation that fails, from 1. A write that fails writes half.
	FailAt int64
	// Err is the fault. Nil means a full disk.
	Err error
	// Lasting makes every later operation fail too, clean-up included, which is how a crash looks.
	Lasting bool

	operations atomic.Int64
}

// Failed reports whether the fault has happened.
func (f *Faulty) Failed() bool { return f.FailAt > 0 && f.operations.Load() >= f.FailAt }

func (f *Faulty) fault(operation, path string) error {
	n := f.operations.Add(1)
	if f.FailAt == 0 || n < f.FailAt || n > f.FailAt && !f.Lasting {
		return nil
	}
	if f.Err != nil {
		return &fs.PathError{Op: operation, Path: path, Err: f.Err}
	}
	return &fs.PathError{Op: operation, Path: path, Err: syscall.ENOSPC}
}

func (f *Faulty) change(operation, path string, apply func(path string) error) error {
	if err := f.fault(operation, path); err != nil {
		return err
	}
	return apply(path)
}

func (f *Faulty) open(path string, open func(path string) (File, error)) (File, error) {
	if err := f.fault("open", path); err != nil {
		return nil, err
	}
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	return faultyFile{file, f, path}, nil
}

// Create implements FS.
func (f *Faulty) Create(path string) (File, error) { return f.open(path, OS.Create) }

// Append implements FS.
func (f *Faulty) Append(path string) (File, error) { return f.open(path, OS.Append) }

// Remove implements FS.
func (f *Faulty) Remove(path string) error { return f.change("remove", path, OS.Remove) }

// Mkdir implements FS.
func (f *Faulty) Mkdir(path string) error { return f.change("mkdir", path, OS.Mkdir) }

// SyncDir implements FS. Like File.Sync here it only counts, which keeps tests quick.
func (f *Faulty) SyncDir(path string) error { return f.fault("sync", path) }

// Rename implements FS.
func (f *Faulty) Rename(from, to string) error {
	return f.change("rename", from, func(from string) error { return OS.Rename(from, to) })
}

type faultyFile struct {
	File
	disk *Faulty
	path string
}

func (f faultyFile) Write(p []byte) (int, error) {
	if err := f.disk.fault("write", f.path); err != nil {
		n, _ := f.File.Write(p[:len(p)/2])
		return n, err
	}
	return f.File.Write(p)
}

func (f faultyFile) Sync() error { return f.disk.fault("sync", f.path) }
