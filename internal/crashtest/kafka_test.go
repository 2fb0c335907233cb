//go:build integration && unix

package crashtest

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/internal/harness"
)

func TestIntegrationKillsAndOutagesChangeNothing(t *testing.T) {
	binary := build(t)
	broker, err := harness.StartBroker(t.TempDir())
	check(t, err)
	t.Cleanup(func() { check(t, broker.Stop()) })
	from := newTopics(t, broker)
	for _, table := range sources {
		from.create(table)
	}
	newInput(orders).deal(from)

	run := func(t *testing.T, newSink func() place) {
		trial := newTrial(t, binary, from, newSink)
		trial.outages = 1 + trial.quota/50
		trial.outage = func(during func()) {
			check(t, broker.Stop())
			during()
			check(t, broker.Start())
		}
		trial.run()
	}
	t.Run("Kafka to Kafka", func(t *testing.T) { run(t, func() place { return newTopics(t, broker) }) })
	t.Run("Kafka to Parquet", func(t *testing.T) { run(t, func() place { return newFolder(t, "parquet") }) })
}

// topics is a place on a broker.
type topics struct {
	t      *testing.T
	broker *harness.Broker
	prefix string
}

func newTopics(t *testing.T, broker *harness.Broker) topics {
	return topics{t, broker, rand.Text() + "-"}
}

func (k topics) create(table string) {
	check(k.t, k.broker.CreateTopics(k.t.Context(), partitions, k.prefix+table))
}

func (k topics) add(table string, partition int, values []string) {
	client, err := k.broker.Client(kgo.ProducerBatchMaxBytes(32 << 10))
	check(k.t, err)
	defer client.Close()
	var records []*kgo.Record
	for _, value := range values {
		records = append(records, &kgo.Record{Topic: k.prefix + table, Partition: int32(partition), Value: []byte(value)})
	}
	check(k.t, client.ProduceSync(k.t.Context(), records...).FirstErr())
}

func (k topics) options(table string) string {
	options := k.broker.Table(k.prefix+table) + ", 'format' = 'json'"
	if slices.Contains(sources, table) {
		options += ", 'scan.bounded.mode' = 'latest-offset'"
	}
	return options
}

// rows reads to the very end of each partition, so it fails if a transaction was left open.
func (k topics) rows(table string) (rows []string) {
	ctx, cancel := context.WithTimeout(k.t.Context(), patience)
	defer cancel()
	client, err := k.broker.Client(kgo.ConsumeTopics(k.prefix+table), kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(), kgo.FetchMaxWait(50*time.Millisecond))
	check(k.t, err)
	defer client.Close()
	// A partition's last record is the marker that ends a transaction, which the broker may write late.
	for ends := k.ends(ctx, client, table); len(ends) > 0; {
		fetches := client.PollFetches(ctx)
		check(k.t, fetches.Err())
		for record := range fetches.RecordsAll() {
			if !record.Attrs.IsControl() {
				rows = append(rows, string(record.Value))
			} else if record.Offset+1 >= ends[record.Partition] {
				delete(ends, record.Partition)
			}
		}
	}
	return rows
}

// ends returns the end offsets of the partitions that are not empty, once the broker knows them.
func (k topics) ends(ctx context.Context, client *kgo.Client, table string) map[int32]int64 {
	for {
		listed, err := kadm.NewClient(client).ListEndOffsets(ctx, k.prefix+table)
		if err = errors.Join(err, listed.Error()); err == nil {
			ends := map[int32]int64{}
			listed.Each(func(end kadm.ListedOffset) {
				if end.Offset > 0 {
					ends[end.Partition] = end.Offset
				}
			})
			return ends
		}
		if ctx.Err() != nil {
			k.t.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}
