package checkpoint

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/runnel-sql/runnel/internal/disk"
)

// Version is the version of everything in a job's folder: the manifest's fields, the segments, the
// packing of rows, the hash of keys and each operator's entries.
const Version = 1

// A manifest is this line, with the version and the CRC-32C of the rest, and then JSON.
const manifestHeader = "runnel-checkpoint %d %08x"

// WriteManifest replaces a manifest atomically and durably, which is what publishes a checkpoint.
func WriteManifest(fsys disk.FS, path string, manifest any) error {
	body, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	return disk.WriteFile(fsys, path, append(fmt.Appendf(nil, manifestHeader+"\n", Version, checksum(0, body)), body...))
}

// ReadManifest refuses a manifest that is damaged or comes from a later release.
func ReadManifest(fsys disk.FS, path string, manifest any) error {
	content, err := disk.ReadFile(fsys, path)
	if err != nil {
		return err
	}
	header, body, _ := bytes.Cut(content, []byte("\n"))
	var version int
	var crc uint32
	_, err = fmt.Sscanf(string(header), manifestHeader, &version, &crc)
	switch {
	case err == nil && version > Version:
		return fmt.Errorf("%s has format version %d, but this release of runnel reads up to %d; use a newer one", path, version, Version)
	case err != nil || version != Version || crc != checksum(0, body):
		return fmt.Errorf("%w: %s: its checksum does not match", ErrDamaged, path)
	}
	if err := json.Unmarshal(body, manifest); err != nil {
		return fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
	}
	return nil
}
