package operatortest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/state"
)

// checkpoint has the value of each saved record.
type checkpoint map[recordID]string

type recordID struct {
	structure, key, subkey string
	group                  uint8
}

func partitionOf(group uint8, partitions int) int { return int(group) * partitions / state.KeyGroups }

// update saves what has changed in the stores.
func (c checkpoint) update(stores ...*state.Store) error {
	for _, store := range stores {
		err := store.Changes(func(record *state.Record) error {
			id := recordID{record.Structure, string(record.Key), string(record.Subkey), record.Group}
			if c[id] = string(record.Value); len(record.Value) == 0 {
				delete(c, id)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// restore divides the records among new stores.
func (c checkpoint) restore(stores ...*state.Store) error {
	for _, id := range slices.SortedFunc(maps.Keys(c), func(a, b recordID) int {
		return cmp.Or(strings.Compare(a.structure, b.structure), strings.Compare(a.key, b.key), strings.Compare(a.subkey, b.subkey))
	}) {
		record := state.Record{Structure: id.structure, Group: id.group, Key: []byte(id.key), Subkey: []byte(id.subkey), Value: []byte(c[id])}
		if err := stores[partitionOf(id.group, len(stores))].Restore(&record); err != nil {
			return err
		}
	}
	for _, store := range stores {
		store.Restored()
	}
	return nil
}
