package chunked

import (
	"bytes"
	"sync"

	"github.com/runnel-sql/runnel/connector"
)

// lines counts a file's lines by reading it again, so that good records never pay for line numbers.
type lines struct {
	file    connector.File
	newline byte

	// mu guards the rest: there are count newlines before offset. Chunks ask in roughly the order
	// of the file, so moving from the last answer reads the file about once in all.
	mu            sync.Mutex
	offset, count int64
	buffer        []byte
}

// before returns the number of newlines before an offset.
func (l *lines) before(offset int64) (int64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.offset != offset {
		if l.buffer == nil {
			l.buffer = make([]byte, chunkBytes)
		}
		next := min(max(offset, l.offset-chunkBytes), l.offset+chunkBytes)
		start, end := min(l.offset, next), max(l.offset, next)
		between := l.buffer[:end-start]
		if n, err := l.file.ReadAt(between, start); n < len(between) {
			return 0, err
		}
		count := int64(bytes.Count(between, []byte{l.newline}))
		if next < l.offset {
			count = -count
		}
		l.offset, l.count = next, l.count+count
	}
	return l.count, nil
}
