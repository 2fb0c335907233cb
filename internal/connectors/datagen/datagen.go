// Package datagen is a source of random values and sequences.
package datagen

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/vector"
)

const (
	positionVersion = 1
	endless         = math.MaxInt64
	chunkBytes      = 4 << 20
	// shortestPause keeps a high rate from making batches of a few rows.
	shortestPause = 2 * time.Millisecond
)

var (
	rowsPerSecond = option.Int("rows-per-second", 1, math.MaxInt64).Default("10000").Doc("The greatest rate.")
	numberOfRows  = option.Int("number-of-rows", 0, math.MaxInt64).Doc("How many rows there are. By default there is no end.")
)

// Connector is the `datagen` connector.
var Connector = &connector.Connector{
	Name: "datagen",
	Doc:  "Makes rows of random values and sequences.",
	Options: option.Spec{
		rowsPerSecond, numberOfRows,
		kindOption, minOption, maxOption, maxPastOption, lengthOption, varLenOption, nullRateOption, startOption, endOption,
	},
	Source: newSource,
}

type source struct {
	table *connector.Table
	rows  int64
}

func newSource(table *connector.Table) (connector.Source, error) {
	p := newPlanner(table)
	p.fields("", table.Columns, 1)
	if rows, given := numberOfRows.Lookup(table.Options); given {
		p.rows = min(p.rows, rows)
	}
	return &source{table, p.rows}, p.check()
}

func (s *source) Bounded() bool              { return s.rows != endless }
func (s *source) Changes() connector.Changes { return connector.InsertOnly }

func (s *source) Open(_ context.Context, scan connector.Scan) (connector.Reading, error) {
	p := newPlanner(s.table)
	columns := p.fields("", scan.Columns, 1)
	return &reader{
		source: s, columns: columns, wake: scan.Wake,
		rate:      float64(rowsPerSecond.Get(s.table.Options)),
		chunkRows: min(max(1, int64(chunkBytes/(p.rowBytes+1))), vector.DefaultBatchRows),
	}, p.err
}

// reader is the reading and its one split. Its chunks are ranges of row numbers, filled in parallel.
type reader struct {
	*source
	columns   []generator
	wake      func()
	rate      float64
	chunkRows int64

	next int64
	// allowance is how many rows could be given at the time last.
	allowance float64
	last      time.Time
	timer     *time.Timer
}

func (r *reader) Splits(context.Context) ([]connector.Split, error) {
	split := connector.Split{ID: "datagen", Endless: !r.Bounded(), Open: r.open}
	if r.Bounded() {
		split.Size = r.rows
	}
	return []connector.Split{split}, nil
}

func (r *reader) open(_ context.Context, position []byte) (connector.SplitReader, error) {
	r.next, r.last, r.allowance = 0, time.Now(), max(1, r.rate*shortestPause.Seconds())
	if position == nil {
		return r, nil
	}
	return r, stored.Decode(position, positionVersion, &r.next)
}

func (r *reader) Position() []byte { return stored.Encode(positionVersion, r.next) }

func (r *reader) Read(context.Context) (connector.Chunk, error) {
	if r.next >= r.rows {
		return nil, io.EOF
	}
	now := time.Now()
	// A job that was held up makes up for one second at most.
	r.allowance, r.last = min(r.allowance+now.Sub(r.last).Seconds()*r.rate, r.rate+1), now
	wanted := float64(min(r.chunkRows, r.rows-r.next))
	if r.allowance < min(wanted, max(1, r.rate*shortestPause.Seconds())) {
		return nil, r.pause()
	}
	c := &chunk{columns: r.columns, first: r.next, rows: int(min(wanted, r.allowance)), now: now}
	c.random.Seed(rand.Uint64(), rand.Uint64())
	r.next, r.allowance = r.next+int64(c.rows), r.allowance-float64(c.rows)
	return c, nil
}

func (r *reader) pause() error {
	wait := max(shortestPause, time.Duration((1-r.allowance)/r.rate*float64(time.Second)))
	if r.timer == nil {
		r.timer = time.AfterFunc(wait, r.wake)
	} else {
		r.timer.Reset(wait)
	}
	if r.Bounded() {
		return connector.ErrFetching
	}
	return connector.ErrCaughtUp
}

func (r *reader) Close() error {
	if r.timer != nil {
		r.timer.Stop()
	}
	return nil
}

type chunk struct {
	columns []generator
	first   int64
	rows    int
	now     time.Time
	random  rand.PCG
}

func (c *chunk) Decode(out *vector.Batch, _ connector.Reject) (bool, error) {
	for i, generate := range c.columns {
		out.Columns[i].Resize(c.rows)
		generate(c, out.Columns[i])
	}
	out.Len = c.rows
	return false, nil
}

func (c *chunk) Size() int64 { return int64(c.rows) }
func (c *chunk) Release()    {}
