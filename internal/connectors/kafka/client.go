package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/oauth2"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
)

const retryPause = 100 * time.Millisecond

var (
	servers    = option.String("properties.bootstrap.servers").Required().Doc("Brokers, as HOST:PORT, separated by commas.")
	clientID   = option.String("properties.client.id").Default("runnel").Doc("The name that brokers see.")
	apiTimeout = option.Int("properties.default.api.timeout.ms", 1, math.MaxInt32).Default("30000").
			Doc("How long a request is retried before the job fails.")

	groupID     = option.String("properties.group.id").Doc("The group to which each checkpoint's offsets are committed.")
	offsetReset = option.Enum("properties.auto.offset.reset", "none", "earliest", "latest").Default("none").
			Doc("Where to read if the group has no offset, or an offset no longer exists. With none, the job fails.")
	isolation = option.Enum("properties.isolation.level", "read_committed", "read_uncommitted").Default("read_committed").
			Doc("Whether records of open and aborted transactions are read.")
	commitOffsets = option.Bool("properties.commit.offsets.on.checkpoint").Default("true").Doc("Whether offsets are committed.")
	fetchBytes    = option.Int("properties.fetch.max.bytes", 1, 64<<20).Default("8388608").Doc("The usual limit on a fetch.")
	fetchLeast    = option.Int("properties.fetch.min.bytes", 1, math.MaxInt32).Default("1").Doc("How much a fetch waits for.")
	fetchWait     = option.Int("properties.fetch.max.wait.ms", 1, 60_000).Default("500").Doc("How long it waits at most.")
	partitionSize = option.Int("properties.max.partition.fetch.bytes", 1, math.MaxInt32).Default("1048576").
			Doc("The usual limit on one partition's share of a fetch.")

	acks        = option.Enum("properties.acks", "all", "-1", "1", "0").Default("all").Doc("Which replicas must have a record.")
	idempotence = option.Bool("properties.enable.idempotence").Default("true").Doc("Whether a retry is kept from repeating records.")
	compression = option.Enum("properties.compression.type", "none", "gzip", "snappy", "lz4", "zstd").Default("none").
			Doc("How written records are compressed.")
	linger       = option.Int("properties.linger.ms", 0, 60_000).Default("1").Doc("How long a record may wait for others.")
	requestBytes = option.Int("properties.max.request.size", 1024, 64<<20).Default("1048576").
			Doc("The limit on a batch of written records. A larger row is a bad record.")
	deliveryTimeout = option.Int("properties.delivery.timeout.ms", 1, math.MaxInt32).Default("30000").
			Doc("How long brokers may accept nothing before the job fails.")
	transactionTimeout = option.Int("properties.transaction.timeout.ms", 1, math.MaxInt32).Default("600000").
				Doc("How long one commit may take. It does not limit downtime.")

	clientOptions = option.Spec{
		servers, clientID, apiTimeout, groupID, offsetReset, isolation, commitOffsets, fetchBytes, fetchLeast, fetchWait,
		partitionSize, acks, idempotence, compression, linger, requestBytes, deliveryTimeout, transactionTimeout,
	}
)

// unusedProperties declares the tuning of Kafka's Java client, so that a misspelt property is still caught.
func unusedProperties() option.Spec {
	var spec option.Spec
	for name := range strings.FieldsSeq(`allow.auto.create.topics auto.commit.interval.ms batch.size buffer.memory
		check.crcs client.dns.lookup client.id.prefix client.rack connections.max.idle.ms enable.auto.commit
		enable.metrics.push heartbeat.interval.ms max.block.ms max.in.flight.requests.per.connection max.poll.interval.ms
		max.poll.records metadata.max.age.ms metadata.max.idle.ms partition.assignment.strategy receive.buffer.bytes
		reconnect.backoff.max.ms reconnect.backoff.ms register.consumer.metrics register.producer.metrics request.timeout.ms
		retries retry.backoff.max.ms retry.backoff.ms send.buffer.bytes session.timeout.ms
		socket.connection.setup.timeout.max.ms socket.connection.setup.timeout.ms`) {
		spec = append(spec, option.String("properties."+name).Doc("Accepted for Flink."))
	}
	return spec
}

func millis(o *option.Option[int64], values option.Values) time.Duration {
	return time.Duration(o.Get(values)) * time.Millisecond
}

func seedBrokers(values option.Values) []string {
	seeds := strings.FieldsFunc(servers.Get(values), func(r rune) bool { return r == ',' || r == ' ' })
	for i, seed := range seeds {
		if _, address, hasProtocol := strings.Cut(seed, "://"); hasProtocol {
			seeds[i] = address
		}
	}
	return seeds
}

// client is a connection to a cluster whose calls end in bounded time.
type client struct {
	*kgo.Client
	servers string
	timeout time.Duration
}

func connect(values option.Values, more ...kgo.Opt) (*client, error) {
	c := &client{servers: servers.Get(values), timeout: millis(apiTimeout, values)}
	options, err := secure(values, c.timeout)
	if err != nil {
		return nil, err
	}
	options = append(options, kgo.SeedBrokers(seedBrokers(values)...), kgo.ClientID(clientID.Get(values)),
		kgo.DisableClientMetrics(), kgo.MetadataMinAge(retryPause), kgo.RequestRetries(1),
		kgo.RetryBackoffFn(func(int) time.Duration { return retryPause }))
	c.Client, err = kgo.NewClient(append(options, more...)...)
	return c, err
}

// retry calls try until it succeeds, fails for good, or the time is up.
func (c *client) retry(ctx context.Context, doing string, try func(ctx context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var cause error
	for {
		err := try(limited)
		if err == nil {
			return nil
		}
		if cause == nil || limited.Err() == nil { // The deadline says less than what came before it.
			cause = err
		}
		if !mayPass(err) || !sleep(limited, retryPause) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			return c.failure(doing, cause)
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// failure says what failed, and marks it if a restart may help.
func (c *client) failure(doing string, cause error) error {
	err := fmt.Errorf("kafka at %s: %s: %w", c.servers, doing, cause)
	if mayPass(cause) || endsTransaction(cause) {
		return connector.Transient(err)
	}
	return err
}

// mayPass reports whether the same request may succeed later.
func mayPass(err error) bool {
	if refusal, ok := errors.AsType[*kerr.Error](err); ok {
		return refusal.Retriable || refusal == kerr.ConcurrentTransactions
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refusal.Response.StatusCode >= 500
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return false
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Op != "remote error" // The broker has refused our TLS handshake.
	}
	_, isNetwork := errors.AsType[net.Error](err)
	_, hungUp := errors.AsType[*kgo.ErrFirstReadEOF](err)
	return isNetwork || hungUp || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		kgo.IsRetryableBrokerErr(err) || connector.IsTransient(err)
}

// endsTransaction reports whether the producer is spent, so that a new one may succeed.
func endsTransaction(err error) bool {
	refusal, _ := errors.AsType[*kerr.Error](err)
	switch refusal {
	case kerr.ProducerFenced, kerr.InvalidProducerEpoch, kerr.InvalidTxnState, kerr.TransactionAbortable,
		kerr.InvalidProducerIDMapping, kerr.UnknownProducerID, kerr.OutOfOrderSequenceNumber:
		return true
	}
	return false
}

// describe asks about topics, or about all of them if there are none. It makes a single try.
func (c *client) describe(ctx context.Context, topics []string, create bool) ([]kmsg.MetadataResponseTopic, error) {
	request := kmsg.NewPtrMetadataRequest()
	request.AllowAutoTopicCreation = create
	for _, topic := range topics {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: &topic})
	}
	response, err := request.RequestWith(ctx, c)
	if err != nil {
		return nil, err
	}
	return response.Topics, nil
}

// describeExisting is describe for topics that must exist. It waits briefly for one that is just being made.
func (c *client) describeExisting(ctx context.Context, topics []string, create bool) (found []kmsg.MetadataResponseTopic, err error) {
	const triesForUnknownTopic = 20
	unknown := 0
	err = c.retry(ctx, "listing topics", func(ctx context.Context) error {
		if found, err = c.describe(ctx, topics, create); err != nil || len(topics) == 0 {
			return err
		}
		for _, topic := range found {
			err := kerr.ErrorForCode(topic.ErrorCode)
			if errors.Is(err, kerr.UnknownTopicOrPartition) {
				if unknown++; unknown >= triesForUnknownTopic {
					return fmt.Errorf("the topic %s does not exist", *topic.Topic)
				}
			}
			if err != nil {
				return fmt.Errorf("topic %s: %w", *topic.Topic, err)
			}
		}
		return nil
	})
	return found, err
}
