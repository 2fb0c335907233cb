package main

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/internal/harness"
)

// produce sends messages to a topic's partitions in turn, uncompressed and without lingering.
func produce(ctx context.Context, broker *harness.Broker, topic string, messages int, value func(i int) []byte) error {
	client, err := broker.Client(kgo.ProducerLinger(0), kgo.ProducerBatchCompression(kgo.NoCompression()))
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	answered := func(_ *kgo.Record, err error) {
		if err != nil {
			fail(err)
		}
	}
	for i := 0; i < messages && ctx.Err() == nil; i++ {
		client.Produce(ctx, &kgo.Record{Topic: topic, Partition: int32(i % partitions), Value: value(i)}, answered)
	}
	_ = client.Flush(ctx) // It fails only if ctx has ended.
	return context.Cause(ctx)
}
