package kafka

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/types"
)

func spoolsIn(dir string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"+spoolSuffix))
	return paths
}

func TestRowsAppearAtTheirCommitAndOnlyOnce(t *testing.T) {
	f := newFixture(t, 3)
	o := f.mustOpen(f.newLoad())
	ct.Check(t, errors.Join(o.Write(f.batch(0, 30_000)), o.Write(f.batch(30_000, 30_001)), o.Prepare(), o.Write(f.batch(-9, 0))))
	f.wantTopic()
	for range 2 {
		ct.Check(t, o.Close())
		o = f.mustOpen(o.Load)
		f.wantTopic(ids(0, 30_001)...)
	}
	ct.WantRows(t, spoolsIn(o.Load.Dir))
}

// The broker aborts a transaction that times out just as it does one whose id is taken over.
func TestCommitThatWasCutShortIsMadeAgain(t *testing.T) {
	f := newFixture(t, 1)
	o := f.mustOpen(f.newLoad())
	ct.Check(t, errors.Join(o.Publish(f.batch(0, 2)), o.Write(f.batch(2, 4)), o.Prepare(), o.Close()))
	f.client = f.newClient(kgo.TransactionalID("runnel-" + f.topic))
	ct.Check(t, f.client.BeginTransaction())
	f.produce(records(0, 2, 3)...)
	f.mustOpen(o.Load, "sink.delivery-guarantee=at-least-once")
	f.wantTopic(ids(0, 4)...)
}

func TestCrashAtEveryDiskOperation(t *testing.T) {
	f := newFixture(t, 2)
	written := 0
	for n, failed := int64(1), true; failed; n++ {
		load := f.newLoad()
		faulty := &disk.Faulty{FailAt: n, Lasting: true}
		o, err := f.open(disk.With(t.Context(), faulty), load)
		if err == nil {
			err = errors.Join(o.Publish(f.batch(written, written+1), f.batch(written+1, written+2)), o.Close())
			load = o.Load
		}
		if failed = faulty.Failed(); failed != errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("fault %d: got error %v", n, err)
		}
		if o = f.mustOpen(load); load.Checkpoint == 0 {
			ct.Check(t, o.Publish(f.batch(written, written+2)))
		}
		ct.Check(t, o.Close())
		ct.WantRows(t, spoolsIn(load.Dir))
		written += 2
	}
	f.wantTopic(ids(0, written)...)
}

func TestDamagedOrMissingPendingOutputIsAnError(t *testing.T) {
	f := newFixture(t, 1)
	o := f.mustOpen(f.newLoad())
	ct.Check(t, errors.Join(o.Write(f.batch(0, 20_000)), o.Prepare(), o.Close()))
	path := spoolsIn(o.Load.Dir)[0]
	for _, damage := range []func() error{func() error { return os.Truncate(path, spoolFrameBytes+1000) }, func() error { return os.Remove(path) }} {
		ct.Check(t, damage())
		_, err := f.open(t.Context(), o.Load)
		ct.WantError(t, err, "pending output cannot be read")
	}
	f.wantTopic()
}

func TestRecordsAsAnotherClientSeesThem(t *testing.T) {
	for _, level := range []string{"exactly-once", "at-least-once"} {
		t.Run(level, func(t *testing.T) {
			f := newFixture(t, 3)
			columns := []types.Field{ct.Field("text", types.Varchar), idOnly[0]}
			table := f.table(Connector, columns, "key.format=csv", "key.fields=id;text", "sink.partitioner=fixed", guarantee.Key()+"="+level)
			s, err := Connector.Sink(table)
			ct.Check(t, err)
			load := f.newLoad()
			load.Metadata = s.(connector.WithMetadata).Metadata()
			o, err := ct.Open(t.Context(), s, load)
			ct.Check(t, err)
			columns = append(columns, load.Metadata...)
			ct.WantError(t, o.Write(ct.Batch(t, columns, `{"text":"`+strings.Repeat("x", 600_000)+`"}`)), "max.request.size")
			row := `{"text":"a","id":1,"headers":{"h":"dg=="},"timestamp":"` + at(0).UTC().Format("2006-01-02 15:04:05Z") + `"}`
			ct.Check(t, errors.Join(o.Publish(ct.Batch(t, columns, row)), o.Close()))
			got := f.consume(1)[0]
			if string(got.Key) != "1,a" || string(got.Value) != `{"text":"a","id":1}` || got.Partition != 1 ||
				!got.Timestamp.Equal(at(0)) || len(got.Headers) != 1 || string(got.Headers[0].Value) != "v" {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestUpsertWritesAndReadsTombstones(t *testing.T) {
	f := newFixture(t, 2)
	columns := []types.Field{ct.Field("text", types.Varchar), {Name: "id", Type: types.Of(types.Int).Required()}}
	table := f.table(UpsertConnector, columns, "key.format=json")
	_, err := UpsertConnector.Sink(table)
	ct.WantError(t, err, "PRIMARY KEY")
	table.PrimaryKey = []string{"id"}
	changes := ct.Batch(t, columns, `{"id":1,"text":"a"}`, `+U{"id":1,"text":"b"}`, `-D{"id":1,"text":"b"}`)
	ct.Check(t, ct.WriteAll(t.Context(), UpsertConnector, table, connector.Load{ID: f.topic}, changes))
	if last := f.consume(3)[2]; last.Value != nil || string(last.Key) != `{"id":1}` {
		t.Errorf("the deletion is %+v", last)
	}
	r, err := ct.Read(t, UpsertConnector, table, connector.Scan{}, nil)
	ct.Check(t, err)
	f.take(r, "+U|a|1", "+U|b|1", "-D|NULL|1")
}

func TestAnOptionForReadingIsRefusedAtPlanning(t *testing.T) {
	table := newFixture(t, 1).table(Connector, idOnly, "value.format=debezium-json", "value.debezium-json.schema-include=true")
	_, err := Connector.Source(table)
	ct.Check(t, err)
	_, err = Connector.Sink(table)
	ct.WantError(t, err, "cannot write a schema")
}
