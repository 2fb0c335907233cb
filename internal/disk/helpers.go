package disk

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
)

const writeBufferBytes = 256 << 10

// WriteFile durably replaces a file: after a crash it has the old content or the new.
func WriteFile(fsys FS, path string, content []byte) error {
	return WriteFileWith(fsys, path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// WriteFileWith is WriteFile for content that write produces. The writer that it gets is buffered.
// A crash may leave the hidden file `.NAME.tmp`, which the next write of the path takes over.
func WriteFileWith(fsys FS, path string, write func(w io.Writer) error) error {
	dir := filepath.Dir(path)
	temporary := filepath.Join(dir, "."+filepath.Base(path)+".tmp")
	file, err := fsys.Create(temporary)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, writeBufferBytes)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = fsys.Rename(temporary, path)
	}
	if err != nil {
		_ = fsys.Remove(temporary)
		return err
	}
	return fsys.SyncDir(dir)
}

// ReadFile returns a file's content.
func ReadFile(fsys FS, path string) ([]byte, error) {
	info, err := fsys.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(file)
	return content.Bytes(), cmp.Or(err, file.Close())
}

// SyncFile makes durable what has been written to a file that is now closed.
func SyncFile(fsys FS, path string) error {
	file, err := fsys.Append(path)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}

// MkdirAll durably makes a folder and those above it.
func MkdirAll(fsys FS, path string) error {
	if info, err := fsys.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(filepath.Clean(path))
	if parent != path {
		if err := MkdirAll(fsys, parent); err != nil {
			return err
		}
	}
	if err := fsys.Mkdir(path); err != nil {
		// Another goroutine may have made it meanwhile.
		if info, statErr := fsys.Stat(path); statErr != nil || !info.IsDir() {
			return err
		}
	}
	return fsys.SyncDir(parent)
}

// RemoveAll deletes a file, or a folder with all that it holds. A missing path is no error.
func RemoveAll(fsys FS, path string) error {
	removeErr := IgnoreMissing(fsys.Remove(path))
	if !errors.Is(removeErr, fs.ErrExist) { // What a folder that is not empty gives.
		return removeErr
	}
	entries, err := fsys.List(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := RemoveAll(fsys, filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return fsys.Remove(path)
}

// IgnoreMissing returns nil if err says that a file does not exist, and otherwise err.
func IgnoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
