// Package disk is the file system as durable writes see it. It is an interface, carried by the
// context, so that a test can run a whole job on a disk that fails.
package disk

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
)

// FS is a file system. Its errors are those of package os.
type FS interface {
	// Create makes an empty file, or empties one.
	Create(path string) (File, error)
	// Append opens an existing file for writing at its end.
	Append(path string) (File, error)
	// Rename replaces any file at the new path.
	Rename(from, to string) error
	// Remove deletes a file or an empty folder.
	Remove(path string) error
	// Mkdir makes one folder.
	Mkdir(path string) error
	// SyncDir makes the creations, renames and removals in a folder durable.
	SyncDir(path string) error

	Open(path string) (Reader, error)
	// List returns a folder's entries, sorted by name.
	List(path string) ([]fs.DirEntry, error)
	Stat(path string) (fs.FileInfo, error)
}

// File is a file being written. Its bytes are durable after Sync, and its name after FS.SyncDir.
type File interface {
	io.WriteCloser
	Sync() error
}

// Reader is a file being read.
type Reader interface {
	io.ReadCloser
	io.ReaderAt
}

type contextKey struct{}

// With returns a context in which From gives fsys.
func With(ctx context.Context, fsys FS) context.Context {
	return context.WithValue(ctx, contextKey{}, fsys)
}

// From returns the context's file system, which by default is OS.
func From(ctx context.Context) FS {
	if fsys, ok := ctx.Value(contextKey{}).(FS); ok {
		return fsys
	}
	return OS
}

// OS is the operating system's file system. The umask decides the permissions.
var OS FS = osFS{}

type osFS struct{}

func (osFS) Create(path string) (File, error) { return openFile(path, os.O_CREATE|os.O_TRUNC) }
func (osFS) Append(path string) (File, error) { return openFile(path, os.O_APPEND) }

func openFile(path string, flags int) (File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (osFS) Rename(from, to string) error            { return os.Rename(from, to) }
func (osFS) Remove(path string) error                { return os.Remove(path) }
func (osFS) Mkdir(path string) error                 { return os.Mkdir(path, 0o777) }
func (osFS) List(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (osFS) Stat(path string) (fs.FileInfo, error)   { return os.Stat(path) }

func (osFS) Open(path string) (Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (osFS) SyncDir(path string) error {
	if runtime.GOOS == "windows" { // Folders cannot be synced there.
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
