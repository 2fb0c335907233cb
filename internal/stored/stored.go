// Package stored encodes the small records that connectors keep, such as positions and pending
// output: a version byte, then the value as JSON.
package stored

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/runnel-sql/runnel/internal/disk"
)

// Encode returns the encoding of a value. Its type must be one that JSON can always hold.
func Encode(version byte, value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append([]byte{version}, encoded...)
}

// Decode reads what Encode gave for the same version into the value that into points to.
func Decode(encoded []byte, version byte, into any) error {
	if len(encoded) == 0 {
		return errors.New("the stored record is empty")
	}
	if encoded[0] != version {
		return fmt.Errorf("the stored record has version %d, and this runnel reads version %d", encoded[0], version)
	}
	if err := json.Unmarshal(encoded[1:], into); err != nil {
		return fmt.Errorf("the stored record is damaged: %w", err)
	}
	return nil
}

// WriteFile durably replaces a file with a value, and makes its folder if need be.
func WriteFile(fsys disk.FS, path string, version byte, value any) error {
	if err := disk.MkdirAll(fsys, filepath.Dir(path)); err != nil {
		return err
	}
	return disk.WriteFile(fsys, path, Encode(version, value))
}

// ReadFile reads what WriteFile wrote.
func ReadFile(fsys disk.FS, path string, version byte, into any) error {
	encoded, err := disk.ReadFile(fsys, path)
	if err != nil {
		return err
	}
	if err := Decode(encoded, version, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
