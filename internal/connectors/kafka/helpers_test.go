package kafka

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var idOnly = []types.Field{ct.Field("id", types.Int)}

func fakeCluster(t *testing.T, options ...kfake.Opt) *kfake.Cluster {
	cluster, err := kfake.NewCluster(append(options, kfake.AllowAutoTopicCreation())...)
	ct.Check(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

// fixture is a new topic, and a client of the test's own.
type fixture struct {
	*testing.T
	address, topic string
	client         *kgo.Client
	admin          *kadm.Client
}

func newFixture(t *testing.T, partitions int32) *fixture {
	t.Parallel()
	return fixtureAt(t, testBrokers(t, false), partitions)
}

func fixtureAt(t *testing.T, address string, partitions int32) *fixture {
	f := &fixture{T: t, address: address, topic: "t" + rand.Text()}
	f.client = f.newClient()
	f.admin = kadm.NewClient(f.client)
	_, err := f.admin.CreateTopic(t.Context(), partitions, 1, nil, f.topic)
	ct.Check(t, err)
	return f
}

func (f *fixture) newClient(options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(f.address), kgo.DefaultProduceTopic(f.topic), kgo.ProducerLinger(0),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.MetadataMinAge(20*time.Millisecond), kgo.UnknownTopicRetries(100))...)
	ct.Check(f, err)
	f.Cleanup(client.Close)
	return client
}

// records are JSON objects with the ids from `from` up to `to`, each at the second of its id.
func records(partition int32, from, to int) (all []*kgo.Record) {
	for id := from; id < to; id++ {
		all = append(all, &kgo.Record{Partition: partition, Value: fmt.Appendf(nil, `{"id":%d}`, id), Timestamp: at(id)})
	}
	return all
}

// epoch is recent, so that no broker's retention removes the records.
var epoch = time.Now().Add(-24 * time.Hour).Truncate(time.Second)

func at(id int) time.Time { return epoch.Add(time.Duration(id%10_000) * time.Second) }

func ids(from, to int) (all []string) {
	for id := from; id < to; id++ {
		all = append(all, fmt.Sprint(id))
	}
	return all
}

func (f *fixture) produce(all ...*kgo.Record) {
	f.Helper()
	ct.Check(f, f.client.ProduceSync(f.Context(), all...).FirstErr())
}

// table takes options written as KEY=VALUE, or as KEY alone to leave a usual one out.
func (f *fixture) table(c *connector.Connector, columns []types.Field, options ...string) *connector.Table {
	values := map[string]string{"topic": f.topic, "value.format": "json", servers.Key(): f.address}
	if c == Connector {
		values[starting.mode.Key()] = earliestMode
	}
	for _, each := range options {
		key, value, given := strings.Cut(each, "=")
		if values[key] = value; !given {
			delete(values, key)
		}
	}
	var pairs []string
	for key, value := range values {
		pairs = append(pairs, key, value)
	}
	return ct.Table(f, c, columns, pairs...)
}

const toLatest = "scan.bounded.mode=latest-offset"

func (f *fixture) read(positions map[string][]byte, options ...string) *ct.Reader {
	f.Helper()
	r, err := ct.Read(f, Connector, f.table(Connector, idOnly, options...), connector.Scan{}, positions)
	ct.Check(f, err)
	return r
}

func (f *fixture) take(r *ct.Reader, want ...string) {
	f.Helper()
	rows, err := r.Take(len(want))
	ct.Check(f, err)
	ct.WantRows(f, rows, want...)
}

// wantTopic waits for the wanted rows, since a commit shows a little after it is answered, and then for any others.
func (f *fixture) wantTopic(want ...string) {
	f.Helper()
	r := f.read(nil)
	rows, err := r.Take(len(want))
	ct.Check(f, err)
	others, err := r.CatchUp()
	ct.Check(f, err)
	ct.WantRows(f, slices.Concat(rows, others), want...)
	ct.Check(f, r.Close())
}

// consume reads with the library's own consumer.
func (f *fixture) consume(n int) (all []*kgo.Record) {
	consumer := f.newClient(kgo.ConsumeTopics(f.topic), kgo.FetchIsolationLevel(kgo.ReadCommitted()))
	for len(all) < n {
		fetches := consumer.PollFetches(f.Context())
		ct.Check(f, fetches.Err())
		all = append(all, fetches.Records()...)
	}
	return all
}

func (f *fixture) batch(from, to int) *vector.Batch {
	var rows []string
	for _, record := range records(0, from, to) {
		rows = append(rows, string(record.Value))
	}
	return ct.Batch(f, idOnly, rows...)
}

func (f *fixture) newLoad() connector.Load {
	return connector.Load{ID: f.topic, Dir: f.TempDir(), Writers: 2}
}

func (f *fixture) open(ctx context.Context, load connector.Load, options ...string) (*ct.Output, error) {
	s, err := Connector.Sink(f.table(Connector, idOnly, options...))
	ct.Check(f, err)
	o, err := ct.Open(ctx, s, load)
	if err == nil {
		f.Cleanup(func() { _ = o.Close() })
	}
	return o, err
}

func (f *fixture) mustOpen(load connector.Load, options ...string) *ct.Output {
	f.Helper()
	o, err := f.open(f.Context(), load, options...)
	ct.Check(f, err)
	return o
}
