package checkpoint

import "slices"

const (
	// A merge takes at least fewestMerged segments, unless it is for the sake of deletions.
	fewestMerged = 8
	// mostSegments is where the job waits for a merge that is not keeping up.
	mostSegments = 500
)

// compaction is a merge of the segments from start up to end into one.
type compaction struct {
	name       string
	start, end int
	// structures are those that were not void when it began.
	structures []Structure

	done   chan struct{}
	merged Segment
	err    error
}

// Compact starts a merge beside the job, if one is worth its cost. A later Flush takes up the result.
func (l *Log) Compact() {
	start := l.mergeFrom()
	if l.compaction != nil || start < 0 {
		return
	}
	c := &compaction{name: l.nextName(), start: start, end: len(l.Segments), structures: slices.Clone(l.Structures), done: make(chan struct{})}
	l.compaction = c
	segments := slices.Clone(l.Segments[start:])
	go func() {
		defer close(c.done)
		c.merged, c.err = writeSegment(l.fsys, l.dir, c.name, func(add func(key, value []byte) error) error {
			return merge(l.fsys, l.dir, segments, func(key, value []byte) error {
				// A tombstone is needed as long as an older segment may hold its key.
				_, wanted := structureOf(c.structures, key)
				if err := l.ctx.Err(); err != nil || !wanted || len(value) == 0 && start == 0 {
					return err
				}
				return add(key, value)
			})
		})
		for _, segment := range segments {
			c.merged.New = min(c.merged.New+segment.New, c.merged.Entries)
		}
	}()
}

// mergeFrom returns the oldest segment to merge with all newer ones, or -1. A segment is rewritten
// only when as much again has come after it, so each record is rewritten a logarithmic number of times.
// A large one is left alone while most of what would be merged is new, as little would be gained.
func (l *Log) mergeFrom() int {
	start := -1
	var newer, entries, added, tombstones int64
	for i, segment := range slices.Backward(l.Segments) {
		entries, added, tombstones = entries+segment.Entries, added+segment.New, tombstones+segment.Tombstones
		gains := segment.Bytes < runBytes/4 || added < entries/2 || len(l.Segments) >= mostSegments/2
		if gains && segment.Bytes <= newer && len(l.Segments)-i >= fewestMerged {
			start = i
		}
		newer += segment.Bytes
	}
	if len(l.Segments) > 0 && (l.HasVoid || tombstones > entries/4) {
		return 0
	}
	return start
}

func (l *Log) adoptCompaction() (bool, error) {
	c := l.compaction
	if c == nil {
		return false, nil
	}
	if len(l.Segments) >= mostSegments {
		<-c.done
	}
	select {
	case <-c.done:
	default:
		return false, nil
	}
	if l.compaction = nil; c.err != nil {
		return false, c.err
	}
	if c.start == 0 && slices.Equal(c.structures, l.Structures[:len(c.structures)]) {
		l.HasVoid = false
	}
	if c.merged.Entries == 0 {
		l.Segments = slices.Delete(l.Segments, c.start, c.end)
	} else {
		l.Segments = slices.Replace(l.Segments, c.start, c.end, c.merged)
	}
	return true, nil
}
