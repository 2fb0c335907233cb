package checkpoint

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/state"
)

const (
	// keyHeader is the structure and key group at the start of a key.
	keyHeader     = 3
	segmentSuffix = ".state"
)

// Contents says where the records of a checkpoint are. It is part of a manifest.
type Contents struct {
	// Structures are numbered by their position, a table before the structures under it.
	Structures []Structure `json:"structures,omitempty"`
	// Segments has the oldest first.
	Segments []Segment `json:"segments,omitempty"`
	// Named counts the names that segments have been given.
	Named int64 `json:"named,omitempty"`
	// HasVoid is true if segments hold records of forgotten nodes.
	HasVoid bool `json:"hasVoid,omitempty"`
}

// Structure is a state structure of a node. The zero value marks records that are void.
type Structure struct {
	Node string `json:"node,omitempty"`
	Name string `json:"name,omitempty"`
}

// Clone returns a copy that shares nothing.
func (c Contents) Clone() Contents {
	c.Structures, c.Segments = slices.Clone(c.Structures), slices.Clone(c.Segments)
	return c
}

// Bytes returns the size of the segments.
func (c Contents) Bytes() (total int64) {
	for _, segment := range c.Segments {
		total += segment.Bytes
	}
	return total
}

// Forget voids the records of a node.
func (c *Contents) Forget(node string) {
	for i, structure := range c.Structures {
		if structure.Node == node {
			c.Structures[i], c.HasVoid = Structure{}, true
		}
	}
}

// Log is the records of one job in a folder. It is used by one goroutine at a time.
type Log struct {
	Contents
	fsys disk.FS
	dir  string

	ctx        context.Context
	cancel     context.CancelFunc
	delta      delta
	compaction *compaction
}

// Open goes on from the contents of a durable manifest.
func Open(ctx context.Context, dir string, contents Contents) *Log {
	l := &Log{Contents: contents.Clone(), fsys: disk.From(ctx), dir: dir}
	l.delta.spare = make(chan run, 1)
	l.ctx, l.cancel = context.WithCancel(ctx)
	return l
}

// Read yields each record in the order that state.Store.Restore asks for.
func (l *Log) Read(yield func(node string, record *state.Record) error) error {
	var record state.Record
	return merge(l.fsys, l.dir, l.Segments, func(key, value []byte) error {
		structure, ok := structureOf(l.Structures, key)
		if !ok || len(value) == 0 {
			return nil
		}
		record.Structure, record.Group, record.Value = structure.Name, key[2], value
		if record.Key, record.Subkey, ok = cutSized(key[keyHeader:]); !ok {
			return fmt.Errorf("%w: a key in %s is malformed", ErrDamaged, l.dir)
		}
		return yield(structure.Node, &record)
	})
}

func structureOf(structures []Structure, key []byte) (Structure, bool) {
	number := int(binary.BigEndian.Uint16(key))
	if number >= len(structures) || structures[number].Node == "" {
		return Structure{}, false
	}
	return structures[number], true
}

func (l *Log) numberOf(structure Structure) (uint16, error) {
	number := slices.Index(l.Structures, structure)
	if number < 0 {
		number, l.Structures = len(l.Structures), append(l.Structures, structure)
	}
	if number > math.MaxUint16 {
		return 0, errors.New("the job has more state structures than a checkpoint can hold")
	}
	return uint16(number), nil
}

func (l *Log) nextName() string {
	l.Named++
	return fmt.Sprintf("%08d%s", l.Named, segmentSuffix)
}

// Sweep removes the segments that the log no longer has. Call it when its contents are durable.
func (l *Log) Sweep() error {
	entries, err := l.fsys.List(l.dir)
	if err != nil {
		return disk.IgnoreMissing(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		kept := !strings.HasSuffix(name, segmentSuffix) || l.compaction != nil && name == l.compaction.name ||
			slices.ContainsFunc(l.Segments, func(s Segment) bool { return s.Name == name })
		if kept {
			continue
		}
		if err := l.fsys.Remove(filepath.Join(l.dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// Close gives up what is being written.
func (l *Log) Close() {
	l.cancel()
	_ = l.delta.writers.Wait()
	if l.compaction != nil {
		<-l.compaction.done
	}
}
