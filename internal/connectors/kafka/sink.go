package kafka

import (
	"context"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

type sink struct{ *definition }

func newSink(table *connector.Table, upsert bool) (connector.Sink, error) {
	d, err := define(table, upsert, false)
	s := sink{d}
	if err == nil && s.ExactlyOnce() && !idempotent(table.Options) {
		err = guarantee.Errorf("exactly-once, the default, needs '%s' = 'all' and idempotence; choose at-least-once to do without", acks.Key())
	}
	return s, err
}

func (s sink) Accepts() connector.Changes { return s.changes() }
func (s sink) ExactlyOnce() bool          { return guarantee.Get(s.Options) == "exactly-once" }

func (s sink) Metadata() []types.Field {
	fields := []types.Field{headersField(), {Name: timestampKey, Type: types.Sized(types.TimestampLTZ, 3)}}
	if len(s.topics) != 1 { // With one topic, a column for reading it is not written.
		fields = append(fields, types.Field{Name: topicKey, Type: types.Of(types.Varchar)})
	}
	return fields
}

func (s sink) Open(ctx context.Context, load connector.Load) (connector.Writing, error) {
	if len(s.topics) != 1 && !slices.Contains(types.Names(load.Metadata), topicKey) {
		return nil, fmt.Errorf("the table %s has several topics, so writing needs a column `topic STRING METADATA`", s.Name)
	}
	// Output that an exactly-once run left pending is published even if the guarantee has changed since.
	if s.ExactlyOnce() || len(load.Pending) > 0 {
		w, err := openTransactional(ctx, s.definition, load)
		if err != nil || s.ExactlyOnce() {
			return w, err
		}
		if err := w.Close(); err != nil {
			return nil, err
		}
	}
	p, err := newProducer(ctx, s.definition)
	if err != nil {
		return nil, err
	}
	return &directWriting{p, s.definition, load}, nil
}

// directWriting sends rows as they come. A checkpoint waits until the brokers have them.
type directWriting struct {
	*producer
	table *definition
	load  connector.Load
}

func (w *directWriting) NewWriter(index int) (connector.Writer, error) {
	e, err := newEncoder(w.table, w.load, index)
	return directWriter{w.producer, e}, err
}

func (*directWriting) Commit(context.Context, int64, [][]byte) error { return nil }

type directWriter struct {
	producer *producer
	encoder  *encoder
}

func (w directWriter) Write(ctx context.Context, b *vector.Batch, reject connector.Reject) error {
	records, err := w.encoder.encode(b, reject)
	if err != nil {
		return err
	}
	w.encoder.drop()
	return w.producer.send(ctx, records)
}

func (w directWriter) Prepare(ctx context.Context, _ int64, _ bool) ([]byte, error) {
	return nil, w.producer.flush(ctx)
}
