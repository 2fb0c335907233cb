package connectortest

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/vector"
)

// Output writes to a sink on one goroutine.
type Output struct {
	// Load is what the sink would be opened with to resume from the last Prepare.
	Load    connector.Load
	Writers []connector.Writer
	// Reject gets the bad records. It is Refuse at first.
	Reject connector.Reject
	// Close closes the writing, once.
	Close func() error

	ctx     context.Context
	writing connector.Writing
	writes  int
}

// Open opens a sink. By default the job is called `job` and has one writer.
func Open(ctx context.Context, sink connector.Sink, load connector.Load) (*Output, error) {
	load.ID, load.Writers = cmp.Or(load.ID, "job"), max(1, load.Writers)
	if load.Notify == nil {
		load.Notify = func(string) {}
	}
	writing, err := sink.Open(ctx, load)
	if err != nil {
		return nil, err
	}
	o := &Output{Load: load, Reject: Refuse, Close: sync.OnceValue(writing.Close), ctx: ctx, writing: writing}
	for index := range load.Writers {
		writer, err := writing.NewWriter(index)
		if err != nil {
			return nil, errors.Join(err, o.Close())
		}
		o.Writers = append(o.Writers, writer)
	}
	return o, nil
}

// Write gives a batch to each writer in turn.
func (o *Output) Write(b *vector.Batch) error {
	o.writes++
	return o.Writers[(o.writes-1)%len(o.Writers)].Write(o.ctx, b, o.Reject)
}

// Prepare takes the next checkpoint.
func (o *Output) Prepare() error {
	var all [][]byte
	for _, writer := range o.Writers {
		pending, err := writer.Prepare(o.ctx, o.Load.Checkpoint+1, o.Load.Batch)
		if err != nil {
			return err
		}
		if pending != nil {
			all = append(all, pending)
		}
	}
	o.Load.Checkpoint, o.Load.Pending = o.Load.Checkpoint+1, all
	return nil
}

// Commit publishes the last checkpoint.
func (o *Output) Commit() error { return o.writing.Commit(o.ctx, o.Load.Checkpoint, o.Load.Pending) }

// Publish writes batches, takes a checkpoint and commits it.
func (o *Output) Publish(batches ...*vector.Batch) error {
	for _, b := range batches {
		if err := o.Write(b); err != nil {
			return err
		}
	}
	if err := o.Prepare(); err != nil {
		return err
	}
	return o.Commit()
}

// WriteAll runs a whole batch job into a table.
func WriteAll(ctx context.Context, c *connector.Connector, table *connector.Table, load connector.Load, batches ...*vector.Batch) error {
	sink, err := c.Sink(table)
	if err != nil {
		return err
	}
	load.Batch = true
	o, err := Open(ctx, sink, load)
	if err != nil {
		return err
	}
	return errors.Join(o.Publish(batches...), o.Close())
}
