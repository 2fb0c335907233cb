package checkpoint

import (
	"bytes"
	"cmp"
	"container/heap"
	"slices"

	"github.com/runnel-sql/runnel/internal/disk"
)

// merge yields, in order, the newest entry of each key in the segments, which come oldest first.
func merge(fsys disk.FS, dir string, segments []Segment, yield func(key, value []byte) error) error {
	var heads cursors
	for age, segment := range slices.Backward(segments) {
		r, err := openSegment(fsys, dir, segment)
		if err != nil {
			return err
		}
		defer func() { _ = r.file.Close() }()
		if more, err := r.next(); err != nil {
			return err
		} else if more {
			heads = append(heads, cursor{r, age})
		}
	}
	heap.Init(&heads)
	for last := []byte(nil); len(heads) > 0; heap.Fix(&heads, 0) {
		least := heads[0]
		if !bytes.Equal(least.key, last) {
			if err := yield(least.key, least.value); err != nil {
				return err
			}
			last = append(last[:0], least.key...)
		}
		if more, err := least.next(); err != nil {
			return err
		} else if !more {
			heap.Pop(&heads)
		}
	}
	return nil
}

type cursor struct {
	*segmentReader
	age int
}

// cursors is a heap with the least key first and, of equal keys, the newest.
type cursors []cursor

func (c cursors) Len() int      { return len(c) }
func (c cursors) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *cursors) Push(x any)   { *c = append(*c, x.(cursor)) }
func (c *cursors) Pop() any     { *c = (*c)[:len(*c)-1]; return nil }

func (c cursors) Less(i, j int) bool {
	return cmp.Or(bytes.Compare(c[i].key, c[j].key), c[j].age-c[i].age) < 0
}
