package mqtt

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/types"
)

var withTopic = []types.Field{ct.Field("id", types.Int), ct.Field(topicKey, types.Varchar)}

// fixture has the topics below a root of its own.
type fixture struct {
	*testing.T
	address, root, dir string
}

func newFixture(t *testing.T, address string) fixture {
	return fixture{t, address, rand.Text(), t.TempDir()}
}

func (f fixture) table(options ...string) *connector.Table {
	return ct.Table(f, Connector, withTopic[:1], append([]string{"url", "mqtt://" + f.address, "topic", f.root + "/+", "format", "json"}, options...)...)
}

func (f fixture) publish(from, to int, options ...string) error {
	var rows []string
	for id := from; id < to; id++ {
		rows = append(rows, fmt.Sprintf(`{"id":%d,"topic":"%s/%d"}`, id, f.root, id%2))
	}
	return ct.WriteAll(f.Context(), Connector, f.table(options...), connector.Load{Metadata: withTopic[1:]}, ct.Batch(f, withTopic, rows...))
}

func (f fixture) subscribe(c *connector.Connector, positions map[string][]byte) *ct.Reader {
	r, err := ct.Read(f, c, f.table(), connector.Scan{Columns: withTopic[:1], Metadata: withTopic[1:], Dir: f.dir}, positions)
	ct.Check(f, err)
	return r
}

func (f fixture) rows(from, to int) (rows []string) {
	for id := from; id < to; id++ {
		rows = append(rows, fmt.Sprintf("%d|%s/%d", id, f.root, id%2))
	}
	return rows
}

func (f fixture) take(r *ct.Reader, from, to int) {
	f.Helper()
	if rows, err := r.Take(to - from); err != nil || !slices.Equal(rows, f.rows(from, to)) {
		f.Fatalf("got %d rows %.200s, %v; want the ids from %d up to %d", len(rows), strings.Join(rows, " "), err, from, to)
	}
}

func TestMessagesOutlastTheJobAndRetainedOnesComeOnce(t *testing.T) {
	f := newFixture(t, testBroker(t))
	ct.Check(t, f.publish(0, 1, "sink.retain", "true"))
	r := f.subscribe(Connector, nil)
	f.take(r, 0, 1)
	checkpoint := maps.Clone(r.Positions)
	ct.Check(t, f.publish(1, 1500))
	f.take(r, 1, 1500)
	ct.Check(t, errors.Join(r.Close(), f.publish(1500, 1510)))
	f.take(f.subscribe(Connector, checkpoint), 1, 1510)
}

func TestMessageThatCannotBeLoggedIsNotAcknowledged(t *testing.T) {
	f := newFixture(t, testBroker(t))
	ct.Check(t, f.subscribe(Connector, nil).Close())
	r := f.subscribe(ct.OnDisk(Connector, &disk.Faulty{FailAt: 1, Lasting: true}), nil)
	ct.Check(t, f.publish(0, 3))
	if _, err := r.Take(1); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	ct.Check(t, r.Close())
	f.take(f.subscribe(Connector, nil), 0, 3)
}

func TestFailures(t *testing.T) {
	broker := newFakeBroker(t)
	f := newFixture(t, broker.Addr().String())
	if err := f.publish(0, 1, "username", "me", "password", "secret"); err == nil || connector.IsTransient(err) {
		t.Errorf("a wrong password gave %v", err)
	}
	ct.WantError(t, f.publish(0, 1, "topic", "elsewhere/#"), "not one of the table's topics")
	ct.WantError(t, f.publish(0, 1, "topic", "a#"), "+ stands for a whole level")
	r := f.subscribe(Connector, nil)
	broker.stop()
	_, err := r.Take(1)
	for _, err := range []error{err, f.publish(0, 1)} {
		if !connector.IsTransient(err) {
			t.Errorf("a broker that is down gave %v", err)
		}
	}
}

func TestFilters(t *testing.T) {
	for pair, want := range map[string]bool{
		"a a": true, "a b": false, "a a/b": false, "a/b a": false, "a/+ a/b": true, "a/+ a": false, "a/+ a/": true,
		"a/+ a/b/c": false, "a/# a": true, "a/# a/b/c": true, "# a/b": true, "+/b a/b": true, "$share/g/a/+ a/b": true,
	} {
		filter, topic, _ := strings.Cut(pair, " ")
		if got := (definition{filters: []string{filter}}).covers(topic); got != want || !validFilter(filter) {
			t.Errorf("%s on %s: got %t", filter, topic, got)
		}
	}
}
