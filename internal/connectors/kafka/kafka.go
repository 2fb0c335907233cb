// Package kafka reads and writes Apache Kafka topics, as the connectors kafka and upsert-kafka.
package kafka

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	topicOption  = option.List("topic").Doc("The topic, or several separated by semicolons.")
	topicPattern = option.Pattern("topic-pattern").Doc("Stands for every topic whose whole name matches.")

	plainFormat = option.String("format").Doc("The format of the messages' values.")
	valueFormat = option.String("value.format").Doc("The format of the messages' values.")
	keyFormat   = option.String("key.format").Doc("The format of the messages' keys.")
	keyFields   = option.List("key.fields").Doc("The columns that the key holds.")
	keyPrefix   = option.String("key.fields-prefix").Doc("A prefix of the key's columns that the key's own fields lack.")
	valueFields = option.Enum("value.fields-include", "ALL", "EXCEPT_KEY").Default("ALL").
			Doc("Whether the value holds the key's columns too.")

	discoveryInterval = option.Duration("scan.topic-partition-discovery.interval").Default("5 min").
				Doc("How often to look for new topics and partitions. 0 turns that off.")

	guarantee = option.Enum("sink.delivery-guarantee", "exactly-once", "at-least-once", "none").Alias("sink.semantic").
			Default("exactly-once").Doc("Exactly-once publishes at checkpoints, in a transaction; the others at once.")
	transactionPrefix = option.String("sink.transactional-id-prefix").Default("runnel").
				Doc("The start of the transactional id, and of the group that holds the commit's marker.")
	partitionerOption = option.Enum("sink.partitioner", "default", "fixed", "round-robin").Default("default").
				Doc("By key as Kafka's own client does, a partition for each writer, or each partition in turn.")
)

var sharedOptions = slices.Concat(option.Spec{
	topicOption, topicPattern, valueFormat, keyFormat, keyPrefix, valueFields, discoveryInterval,
	stopping.mode, stopping.offsets, stopping.timestamp, guarantee, transactionPrefix,
	option.String("sink.transaction-naming-strategy").Doc("Accepted for Flink; a sink has one transactional id."),
}, clientOptions, securityOptions, unusedProperties())

// Connector is the `kafka` connector.
var Connector = newConnector("kafka", "Reads and writes Kafka topics.", false,
	plainFormat, keyFields, starting.mode, starting.offsets, starting.timestamp, partitionerOption)

// UpsertConnector is the `upsert-kafka` connector.
var UpsertConnector = newConnector("upsert-kafka", "Reads and writes Kafka topics in which a message replaces or deletes its key's row.", true,
	option.Int("sink.buffer-flush.max-rows", 0, 1<<31).Doc("Accepted for Flink; every change is sent."),
	option.Duration("sink.buffer-flush.interval").Doc("Accepted for Flink; every change is sent."))

func newConnector(name, doc string, upsert bool, options ...option.Declared) *connector.Connector {
	formatKeys := []string{valueFormat.Key(), keyFormat.Key()}
	if !upsert {
		formatKeys = append(formatKeys, plainFormat.Key())
	}
	return &connector.Connector{
		Name: name, Doc: doc, Options: slices.Concat(options, sharedOptions), FormatKeys: formatKeys,
		IdentityKeys: []string{topicOption.Key(), topicPattern.Key()},
		Columns: func(_ context.Context, table *connector.Table) ([]types.Field, error) {
			key, err := valueFormatKey(table)
			if err != nil {
				return nil, err
			}
			return message.Columns(table, key)
		},
		Source: func(table *connector.Table) (connector.Source, error) { return newSource(table, upsert) },
		Sink:   func(table *connector.Table) (connector.Sink, error) { return newSink(table, upsert) },
	}
}

// definition is what the source and the sink both know of a table.
type definition struct {
	*connector.Table
	layout
	// Either topics or pattern is set.
	topics  []string
	pattern *regexp.Regexp
}

func define(table *connector.Table, upsert, reading bool) (*definition, error) {
	d := &definition{Table: table, topics: topicOption.Get(table.Options), pattern: topicPattern.Get(table.Options)}
	if (len(d.topics) == 0) == (d.pattern == nil) {
		return nil, errors.New("give either the option 'topic' or the option 'topic-pattern'")
	}
	slices.Sort(d.topics)
	d.topics = slices.Compact(d.topics)
	if len(seedBrokers(table.Options)) == 0 {
		return nil, servers.Errorf("expected HOST:PORT")
	}
	if err := checkSecurity(table.Options); err != nil {
		return nil, err
	}
	var err error
	d.layout, err = newLayout(table, upsert, reading)
	return d, err
}

func (d *definition) covers(topic string) bool {
	if d.pattern != nil {
		return d.pattern.MatchString(topic)
	}
	return slices.Contains(d.topics, topic)
}

// The metadata keys.
const (
	topicKey         = "topic"
	partitionKey     = "partition"
	headersKey       = "headers"
	leaderEpochKey   = "leader-epoch"
	offsetKey        = "offset"
	timestampKey     = "timestamp"
	timestampTypeKey = "timestamp-type"
	// valueMetadataPrefix comes before the keys of the value's format.
	valueMetadataPrefix = "value."
)

func headersField() types.Field {
	return types.Field{Name: headersKey, Type: types.MapOf(types.Of(types.Varchar), types.Of(types.Varbinary))}
}
