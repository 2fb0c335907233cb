package disk

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWriteFileLeavesOldOrNewContentAtEveryFault(t *testing.T) {
	for _, lasting := range []bool{false, true} {
		for n := int64(1); ; n++ {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			faulty := &Faulty{FailAt: n, Lasting: lasting}
			err := WriteFile(From(With(t.Context(), faulty)), path, []byte("new"))
			content, _ := ReadFile(OS, path)
			if !faulty.Failed() {
				if err != nil || string(content) != "new" || n < 5 {
					t.Errorf("no fault at %d: content %q, error %v", n, content, err)
				}
				break
			}
			if !errors.Is(err, syscall.ENOSPC) || string(content) != "old" && string(content) != "new" {
				t.Errorf("fault at %d: content %q, error %v", n, content, err)
			}
			if entries, _ := OS.List(filepath.Dir(path)); !lasting && len(entries) != 1 {
				t.Errorf("fault at %d left %v", n, entries)
			}
		}
	}
}

func TestMkdirAllAndRemoveAll(t *testing.T) {
	top := filepath.Join(t.TempDir(), "a")
	file := filepath.Join(top, "b", "file")
	if err := errors.Join(MkdirAll(OS, filepath.Dir(file)), WriteFile(OS, file, nil)); err != nil {
		t.Fatal(err)
	}
	if MkdirAll(OS, filepath.Join(file, "c")) == nil {
		t.Error("made a folder under a file")
	}
	if err := errors.Join(RemoveAll(OS, top), RemoveAll(OS, top)); err != nil {
		t.Fatal(err)
	}
	if _, err := OS.Stat(top); err == nil {
		t.Error("the folder remains")
	}
}
