package kafka

import (
	"context"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
)

const (
	bufferedRecords = 128 << 10
	bufferedBytes   = 32 << 20
)

// producer sends records, and fails for good once one is refused or the brokers stop answering.
// It keeps the time itself, because the client counts from a record's timestamp, which a row may set.
type producer struct {
	*client
	// alive ends with the failure as its cause.
	alive    context.Context
	fail     context.CancelCauseFunc
	answered atomic.Int64
	// promise is onAnswer, bound once.
	promise  func(*kgo.Record, error)
	watching sync.WaitGroup
	// dialErr is why the last connection could not be made.
	dialErr atomic.Pointer[error]
}

func idempotent(values option.Values) bool {
	level := acks.Get(values)
	return idempotence.Get(values) && level != "0" && level != "1"
}

func producerOptions(values option.Values) []kgo.Opt {
	codecs := map[string]kgo.CompressionCodec{
		"none": kgo.NoCompression(), "gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(),
		"lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
	}
	limit := requestBytes.Get(values)
	options := []kgo.Opt{
		kgo.AllowAutoTopicCreation(), kgo.ProducerLinger(millis(linger, values)), kgo.ProducerBatchMaxBytes(int32(limit)),
		kgo.ProducerBatchCompression(codecs[compression.Get(values)]), kgo.StopProducerOnDataLossDetected(),
		kgo.MaxBufferedRecords(bufferedRecords), kgo.MaxBufferedBytes(int(max(bufferedBytes, limit))),
	}
	if !idempotent(values) {
		options = append(options, kgo.DisableIdempotentWrite())
	}
	switch acks.Get(values) {
	case "0":
		options = append(options, kgo.RequiredAcks(kgo.NoAck()))
	case "1":
		options = append(options, kgo.RequiredAcks(kgo.LeaderAck()))
	}
	switch partitionerOption.Get(values) {
	case "round-robin":
		options = append(options, kgo.RecordPartitioner(kgo.RoundRobinPartitioner()))
	case "fixed":
		options = append(options, kgo.RecordPartitioner(kgo.BasicConsistentPartitioner(func(string) func(*kgo.Record, int) int {
			return func(record *kgo.Record, partitions int) int { return int(record.Partition) % partitions }
		})))
	}
	return options
}

// newProducer makes sure that the brokers answer and that the table's topics exist.
func newProducer(ctx context.Context, d *definition, more ...kgo.Opt) (p *producer, err error) {
	p = &producer{}
	if p.client, err = connect(d.Options, append(append(producerOptions(d.Options), kgo.WithHooks(p)), more...)...); err != nil {
		return nil, err
	}
	if _, err := p.describeExisting(ctx, d.topics, true); err != nil {
		p.client.Close()
		return nil, err
	}
	p.alive, p.fail = context.WithCancelCause(ctx)
	p.promise = p.onAnswer
	p.watching.Go(func() { p.watch(millis(deliveryTimeout, d.Options)) })
	return p, nil
}

// OnBrokerConnect is a hook of the client.
func (p *producer) OnBrokerConnect(_ kgo.BrokerMetadata, _ time.Duration, _ net.Conn, err error) {
	p.dialErr.Store(&err)
}

func (p *producer) onAnswer(record *kgo.Record, err error) {
	if p.answered.Add(1); err != nil && p.alive.Err() == nil {
		p.fail(p.failure("writing to "+record.Topic, err))
	}
}

func (p *producer) watch(timeout time.Duration) {
	const checks = 10
	answered, silent := int64(0), 0
	for sleep(p.alive, timeout/checks) {
		if now := p.answered.Load(); now != answered || p.BufferedProduceRecords() == 0 {
			answered, silent = now, 0
		} else if silent++; silent > checks {
			cause := fmt.Errorf("no record was accepted for %s", timeout)
			if dialErr := p.dialErr.Load(); dialErr != nil && *dialErr != nil {
				cause = fmt.Errorf("%w: %w", cause, *dialErr)
			}
			p.fail(p.failure("writing", connector.Transient(cause)))
		}
	}
}

// during runs work, which waits on p.alive, and fails the producer if ctx ends meanwhile.
func (p *producer) during(ctx context.Context, work func()) error {
	defer context.AfterFunc(ctx, func() { p.fail(context.Cause(ctx)) })()
	work()
	return context.Cause(p.alive)
}

// send takes over the records. It waits only while the buffer is full.
func (p *producer) send(ctx context.Context, records []kgo.Record) error {
	return p.during(ctx, func() {
		for i := range records {
			p.Produce(p.alive, &records[i], p.promise)
		}
	})
}

// flush waits until the brokers have every record that has been sent.
func (p *producer) flush(ctx context.Context) error {
	return p.during(ctx, func() { _ = p.Flush(p.alive) }) // It fails only when p.alive has ended.
}

func (p *producer) Close() error {
	p.fail(nil)
	p.client.Close()
	p.watching.Wait()
	return nil
}
