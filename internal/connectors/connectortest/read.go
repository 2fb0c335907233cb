package connectortest

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// patience is how long a source may fail to wake its reader before the test gives up.
const patience = 60 * time.Second

// Reader reads a source on one goroutine.
type Reader struct {
	connector.Reading
	// Reject gets the bad records. It is Refuse at first.
	Reject connector.Reject
	// Positions has each split's position after the rows that have been returned.
	Positions map[string][]byte
	// Ignored is the ID of a split that is left unread, as one that is too far ahead would be.
	Ignored string
	// Size sums the sizes of the chunks.
	Size int64
	// Close closes the splits and the reading. The end of the test does so too.
	Close func() error

	t     testing.TB
	batch *vector.Batch
	wake  chan struct{}
	seen  map[string]bool
	open  []openSplit
}

type openSplit struct {
	id string
	connector.SplitReader
}

// Read opens a table's source at the given positions. A scan with no columns of either sort reads
// all the physical ones.
func Read(t testing.TB, c *connector.Connector, table *connector.Table, scan connector.Scan, positions map[string][]byte) (*Reader, error) {
	source, err := c.Source(table)
	if err != nil {
		return nil, err
	}
	if scan.Columns == nil && scan.Metadata == nil {
		scan.Columns = table.Columns
	}
	r := &Reader{
		t: t, Reject: Refuse, Positions: map[string][]byte{}, seen: map[string]bool{},
		batch: vector.NewBatch(types.TypesOf(slices.Concat(scan.Columns, scan.Metadata))), wake: make(chan struct{}, 1),
	}
	maps.Copy(r.Positions, positions)
	scan.Workers, scan.Resumed, scan.Wake = 1, positions != nil, func() {
		select {
		case r.wake <- struct{}{}:
		default:
		}
	}
	if scan.Notify == nil {
		scan.Notify = func(string) {}
	}
	if r.Reading, err = source.Open(t.Context(), scan); err != nil {
		return nil, err
	}
	r.Close = sync.OnceValue(r.close)
	t.Cleanup(func() { _ = r.Close() })
	return r, r.Discover()
}

// ReadAll returns the rows of a bounded table.
func ReadAll(t testing.TB, c *connector.Connector, table *connector.Table, scan connector.Scan) ([]string, error) {
	r, err := Read(t, c, table, scan, nil)
	if err != nil {
		return nil, err
	}
	rows, err := r.Take(math.MaxInt)
	return rows, errors.Join(err, r.Close())
}

// Discover opens the splits that are new.
func (r *Reader) Discover() error {
	splits, err := r.Splits(r.t.Context())
	for _, split := range splits {
		if r.seen[split.ID] {
			continue
		}
		reader, err := split.Open(r.t.Context(), r.Positions[split.ID])
		if err != nil {
			return err
		}
		r.seen[split.ID], r.open = true, append(r.open, openSplit{split.ID, reader})
		r.Positions[split.ID] = reader.Position()
	}
	return err
}

// Take reads whole chunks until it has at least n rows, or the open splits have ended.
func (r *Reader) Take(n int) ([]string, error) { return r.readUntil(n, false) }

// CatchUp reads until every split has ended or says that it has caught up.
func (r *Reader) CatchUp() ([]string, error) { return r.readUntil(math.MaxInt, true) }

func (r *Reader) readUntil(n int, caughtUpIsEnough bool) (rows []string, err error) {
	for len(rows) < n && len(r.open) > 0 {
		waiting, caughtUp := 0, 0
		for i := 0; i < len(r.open) && len(rows) < n; i++ {
			switch rows, err = r.readChunk(r.open[i], rows); {
			case errors.Is(err, connector.ErrCaughtUp):
				waiting, caughtUp = waiting+1, caughtUp+1
			case errors.Is(err, connector.ErrFetching):
				waiting++
			case err == io.EOF: //nolint:errorlint // A wrapped one is a broken connection.
				Check(r.t, r.open[i].Close())
				r.open = slices.Delete(r.open, i, i+1)
				i--
			case err != nil:
				return rows, err
			}
		}
		if caughtUpIsEnough && caughtUp == len(r.open) {
			break
		}
		if waiting > 0 && waiting == len(r.open) {
			select {
			case <-r.wake:
			case <-time.After(patience):
				return rows, fmt.Errorf("the source fell silent after %d rows", len(rows))
			}
		}
	}
	return rows, nil
}

func (r *Reader) readChunk(split openSplit, rows []string) ([]string, error) {
	if split.id == r.Ignored {
		return rows, connector.ErrFetching
	}
	chunk, err := split.Read(r.t.Context())
	if r.Positions[split.id] = split.Position(); err != nil {
		return rows, err
	}
	defer chunk.Release()
	r.Size += chunk.Size()
	for more := true; more && err == nil; {
		r.batch.Reset()
		if more, err = chunk.Decode(r.batch, r.Reject); err == nil {
			rows = append(rows, Rows(r.batch)...)
		}
	}
	return rows, err
}

func (r *Reader) close() error {
	var errs []error
	for _, split := range r.open {
		errs = append(errs, split.Close())
	}
	return errors.Join(append(errs, r.Reading.Close())...)
}
