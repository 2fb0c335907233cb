package kafka

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/types"
)

func TestStartAndBoundedModes(t *testing.T) {
	f := newFixture(t, 2)
	f.produce(slices.Concat(records(0, 0, 5), records(1, 5, 8))...)
	var committed kadm.Offsets
	committed.AddOffset(f.topic, 0, 3, -1)
	committed.AddOffset(f.topic, 1, 1, -1)
	ct.Check(t, f.admin.CommitAllOffsets(t.Context(), f.topic, committed))
	group, sixth := "properties.group.id="+f.topic, fmt.Sprint(at(6).UnixMilli())
	for _, test := range []struct{ options, want string }{
		{"", "0 1 2 3 4 5 6 7"},
		{"scan.startup.mode=latest-offset", ""},
		{"scan.startup.mode " + group, "3 4 6 7"},
		{"scan.startup.mode properties.auto.offset.reset=earliest " + group + "-new", "0 1 2 3 4 5 6 7"},
		{"scan.startup.mode=timestamp scan.startup.timestamp-millis=" + sixth, "6 7"},
		{"scan.startup.mode=specific-offsets scan.startup.specific-offsets=partition:0,offset:4", "4 5 6 7"},
		{"scan.bounded.mode=group-offsets " + group, "0 1 2 5"},
		{"scan.bounded.mode=timestamp scan.bounded.timestamp-millis=" + sixth, "0 1 2 3 4 5"},
		{"scan.bounded.mode=specific-offsets scan.bounded.specific-offsets=partition:0,offset:1;partition:1,offset:0", "0"},
	} {
		rows, err := ct.ReadAll(t, Connector, f.table(Connector, idOnly, strings.Fields(toLatest+" "+test.options)...), connector.Scan{})
		ct.Check(t, err)
		ct.WantRows(t, rows, strings.Fields(test.want)...)
	}
	_, err := ct.ReadAll(t, Connector, f.table(Connector, idOnly, "scan.startup.mode", group+"-new"), connector.Scan{})
	ct.WantError(t, err, "has no offset for "+f.topic+"-0")
}

func TestEveryCompressionKeepsOrderAndResumes(t *testing.T) {
	f := newFixture(t, 1)
	const each = 20_000
	codecs := []kgo.CompressionCodec{kgo.NoCompression(), kgo.GzipCompression(), kgo.SnappyCompression(), kgo.Lz4Compression(), kgo.ZstdCompression()}
	for i, codec := range codecs {
		f.client = f.newClient(kgo.ProducerBatchCompression(codec))
		f.produce(records(0, i*each, (i+1)*each)...)
	}
	var rows []string
	var positions map[string][]byte
	for len(rows) < len(codecs)*each {
		r := f.read(positions)
		some, err := r.Take(1)
		ct.Check(t, err)
		rows, positions = append(rows, some...), r.Positions
		ct.Check(t, r.Close())
	}
	if !slices.Equal(rows, ids(0, len(codecs)*each)) {
		t.Errorf("got %d rows, or not in order", len(rows))
	}
}

func TestTransactionsAreReadOnceCommitted(t *testing.T) {
	f := newFixture(t, 1)
	f.client = f.newClient(kgo.TransactionalID(f.topic))
	for i, end := range []kgo.TransactionEndTry{kgo.TryCommit, kgo.TryAbort, kgo.TryCommit, kgo.TryAbort} {
		ct.Check(t, f.client.BeginTransaction())
		f.produce(records(0, i, i+1)...)
		ct.Check(t, f.client.EndTransaction(t.Context(), end))
	}
	ct.Check(t, f.client.BeginTransaction())
	f.produce(records(0, 4, 5)...)
	f.wantTopic("0", "2")
	f.take(f.read(nil, "properties.isolation.level=read_uncommitted"), ids(0, 5)...)
	rows, err := ct.ReadAll(t, Connector, f.table(Connector, idOnly, toLatest), connector.Scan{})
	ct.Check(t, err)
	ct.WantRows(t, rows, "0", "2")
}

func TestNewPartitionsAndTopicsAreReadFromTheirStart(t *testing.T) {
	f := newFixture(t, 1)
	f.produce(records(0, 0, 1)...)
	options := []string{"topic", "topic-pattern=" + f.topic + ".*", "scan.startup.mode=latest-offset", "properties.group.id=" + f.topic}
	r := f.read(nil, options...)
	before := maps.Clone(r.Positions)
	_, err := f.admin.CreatePartitions(t.Context(), 1, f.topic)
	ct.Check(t, err)
	_, err = f.admin.CreateTopic(t.Context(), 1, 1, nil, f.topic+"-2")
	ct.Check(t, err)
	f.client = f.newClient()
	f.produce(append(slices.Concat(records(0, 1, 2), records(1, 2, 3)), &kgo.Record{Topic: f.topic + "-2", Value: []byte(`{"id":3}`)})...)
	ct.Check(t, r.Discover())
	f.take(r, "1", "2", "3")
	f.take(f.read(before, options...), "1", "2", "3")

	ct.Check(t, r.Reading.(connector.Acknowledging).Acknowledge(t.Context(), r.Positions))
	committed, err := f.admin.FetchOffsets(t.Context(), f.topic)
	ct.Check(t, err)
	if got, _ := committed.Lookup(f.topic, 0); got.At != 2 {
		t.Errorf("committed %+v", committed)
	}
}

func TestUnreadPartitionIsPausedAndHoldsUpNoOther(t *testing.T) {
	f := newFixture(t, 2)
	f.client = f.newClient(kgo.ProducerBatchCompression(kgo.NoCompression()))
	large := records(0, 0, 80)
	for _, record := range large {
		record.Value = append(record.Value, strings.Repeat(" ", 100_000)...)
	}
	f.produce(large...)
	r := f.read(nil)
	unread := r.Reading.(*reading).partitions[partitionID{f.topic, 0}]
	r.Ignored = unread.id.String()
	for id := 80; id < 90; id++ {
		f.produce(records(1, id, id+1)...)
		f.take(r, fmt.Sprint(id))
	}
	unread.mu.Lock()
	if unread.queuedBytes > 2*maxQueueBytes {
		t.Errorf("%d bytes are queued", unread.queuedBytes)
	}
	unread.mu.Unlock()
	r.Ignored = ""
	rows, err := r.CatchUp()
	ct.Check(t, err)
	ct.WantRows(t, rows, ids(0, 80)...)
}

func TestDeletedRecordsAreNeverPassedInSilence(t *testing.T) {
	f := newFixture(t, 1)
	f.produce(records(0, 0, 5)...)
	first := f.read(nil)
	ct.Check(t, first.Close())
	var upTo kadm.Offsets
	upTo.AddOffset(f.topic, 0, 3, -1)
	_, err := f.admin.DeleteRecords(t.Context(), upTo)
	ct.Check(t, err)
	_, err = f.read(first.Positions).Take(1)
	ct.WantError(t, err, "has no offset 0")
	f.take(f.read(first.Positions, "properties.auto.offset.reset=earliest"), "3", "4")
}

func TestKeysMetadataAndBadRecords(t *testing.T) {
	f := newFixture(t, 1)
	headers := []kgo.RecordHeader{{Key: "h", Value: []byte("old")}, {Key: "h", Value: []byte("new")}}
	f.produce(
		&kgo.Record{Key: []byte(`{"id":1}`), Value: []byte(`{"id":2}`), Headers: headers, Timestamp: at(0)},
		&kgo.Record{Key: []byte(`{"id":1}`)},
		&kgo.Record{Key: []byte(`{"id":1}`), Value: []byte(`{"id":"x"}`)},
		&kgo.Record{Value: []byte(`{"id":3}`), Timestamp: at(0)},
	)
	table := f.table(Connector, []types.Field{idOnly[0], ct.Field("k_id", types.Int)},
		toLatest, "key.format=json", "key.fields=k_id", "key.fields-prefix=k_", "value.fields-include=EXCEPT_KEY")
	s, err := Connector.Source(table)
	ct.Check(t, err)
	metadata := slices.DeleteFunc(s.(source).Metadata(), func(f types.Field) bool { return f.Name == leaderEpochKey })
	r, err := ct.Read(t, Connector, table, connector.Scan{Columns: table.Columns, Metadata: metadata}, nil)
	ct.Check(t, err)
	var bad []string
	r.Reject = func(record *connector.BadRecord) error { bad = append(bad, record.Place); return nil }
	time := at(0).UTC().Format("2006-01-02 15:04:05.000")
	f.take(r, "2|1|"+f.topic+"|0|{h=new}|0|"+time+"|CreateTime", "3|NULL|"+f.topic+"|0|{}|3|"+time+"|CreateTime")
	ct.WantRows(t, bad, "topic "+f.topic+", partition 0, offset 2")
}

func TestLogins(t *testing.T) {
	f := newFixture(t, 1)
	f.address = testBrokers(t, true)
	for _, name := range []string{"PLAIN", "SCRAM-SHA-256"} {
		// The fake broker hangs up on a wrong password, which is retried until the timeout.
		for password, timeout := range map[string]string{"test-secret": "30000", "wrong-secret": "500"} {
			_, err := f.open(t.Context(), f.newLoad(), "sink.delivery-guarantee=none", apiTimeout.Key()+"="+timeout,
				protocol.Key()+"=SASL_PLAINTEXT", mechanism.Key()+"="+name,
				loginOption.Key()+`=org.example.LoginModule required username="test" password="`+password+`";`)
			if (err == nil) != (password == "test-secret") || err != nil && strings.Contains(err.Error(), password) {
				t.Errorf("%s with %s: %v", name, password, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	f := newFixture(t, 1)
	for options, want := range map[string]string{
		"topic":                        "either the option 'topic'",
		"value.format":                 "'value.format' is required",
		"format=json":                  "give one of them",
		"scan.startup.mode":            "needs 'properties.group.id'",
		"scan.startup.mode=timestamp":  "needs 'scan.startup.timestamp-millis'",
		"key.format=json":              "needs 'key.fields'",
		"key.format=csv key.fields=ID": "no physical column ID",
		protocol.Key() + "=SASL_SSL":   "GSSAPI",
		"topic=" + f.topic + "-absent": "-absent does not exist",
	} {
		_, err := ct.ReadAll(t, Connector, f.table(Connector, idOnly, strings.Fields(options)...), connector.Scan{})
		ct.WantError(t, err, want)
	}
}

func TestLatestStaysPutUntilTheFirstCheckpoint(t *testing.T) {
	f := newFixture(t, 1)
	f.produce(records(0, 0, 1)...)
	table, scan := f.table(Connector, idOnly, "scan.startup.mode=latest-offset"), connector.Scan{Dir: t.TempDir()}
	r, err := ct.Read(t, Connector, table, scan, nil)
	ct.Check(t, errors.Join(err, r.Close()))
	f.produce(records(0, 1, 2)...)
	r, err = ct.Read(t, Connector, table, scan, nil)
	ct.Check(t, err)
	f.take(r, "1")
}

func TestMetadataOfTheFormatMixesWithKafkas(t *testing.T) {
	f := newFixture(t, 1)
	f.produce(&kgo.Record{Topic: f.topic, Value: []byte(`{"op":"c","after":{"id":7},"source":{"db":"shop","table":"parts"}}`)})
	scan := connector.Scan{Columns: idOnly, Metadata: []types.Field{
		ct.Field("value.source.table", types.Varchar), ct.Field("offset", types.BigInt), ct.Field("value.source.database", types.Varchar),
	}}
	table := f.table(Connector, idOnly, toLatest, "value.format=debezium-json")
	source, err := Connector.Source(table)
	ct.Check(t, err)
	if offered := types.Names(source.(connector.WithMetadata).Metadata()); !slices.Contains(offered, "value.source.table") {
		t.Errorf("the metadata are %v", offered)
	}
	rows, err := ct.ReadAll(t, Connector, table, scan)
	ct.Check(t, err)
	ct.WantRows(t, rows, "7|parts|0|shop")
}
