package kafka

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
)

// These tests steer the brokers, so they always use fake ones.
func steeredFixture(t *testing.T) (*fixture, *kfake.Cluster) {
	t.Parallel()
	cluster := fakeCluster(t)
	return fixtureAt(t, cluster.ListenAddrs()[0], 4), cluster
}

func TestBrokersThatAreDownGiveAPassingError(t *testing.T) {
	f, cluster := steeredFixture(t)
	impatient := []string{apiTimeout.Key() + "=2000", deliveryTimeout.Key() + "=500"}
	r := f.read(nil, impatient...)
	exact := f.mustOpen(f.newLoad(), impatient...)
	direct := f.mustOpen(f.newLoad(), append(impatient, "sink.delivery-guarantee=at-least-once")...)
	cluster.Close()
	failures := make(chan error)
	attempts := []func() error{
		func() error { _, err := r.Take(1); return err },
		func() error { return exact.Publish(f.batch(0, 1)) },
		func() error { return direct.Publish(f.batch(0, 1)) },
		func() error { _, err := f.open(t.Context(), f.newLoad(), impatient...); return err },
	}
	for _, attempt := range attempts {
		go func() { failures <- attempt() }()
	}
	for range attempts {
		err := <-failures
		if ct.WantError(t, err, "kafka at "+f.address); !connector.IsTransient(err) {
			t.Errorf("not marked as passing: %v", err)
		}
	}
}

func TestReadingAndWritingFollowNewLeaders(t *testing.T) {
	f, cluster := steeredFixture(t)
	r := f.read(nil, fetchWait.Key()+"=50")
	o := f.mustOpen(f.newLoad(), "sink.partitioner=round-robin")
	for round := range 4 {
		ct.Check(t, o.Publish(f.batch(round*8, round*8+8)))
		f.take(r, ids(round*8, round*8+8)...)
		cluster.ShufflePartitionLeaders()
	}
}

func TestCommitThatGetsNoAnswerIsFinishedByTheNextRun(t *testing.T) {
	f, cluster := steeredFixture(t)
	o := f.mustOpen(f.newLoad())
	var down atomic.Bool
	down.Store(true)
	cluster.ControlKey(int16(kmsg.EndTxn), func(kmsg.Request) (kmsg.Response, error, bool) {
		cluster.KeepControl()
		return nil, errors.New("hang up"), down.Load()
	})
	if err := o.Publish(f.batch(0, 3)); !connector.IsTransient(err) {
		t.Errorf("got error %v", err)
	}
	ct.Check(t, o.Close())
	down.Store(false)
	f.mustOpen(o.Load)
	f.wantTopic(ids(0, 3)...)
}

func TestRecreatedTopicIsRefused(t *testing.T) {
	f, _ := steeredFixture(t)
	r := f.read(nil)
	ct.Check(t, r.Close())
	_, err := f.admin.DeleteTopic(t.Context(), f.topic)
	ct.Check(t, err)
	_, err = f.admin.CreateTopic(t.Context(), 4, 1, nil, f.topic)
	ct.Check(t, err)
	_, err = ct.Read(t, Connector, f.table(Connector, idOnly), connector.Scan{}, r.Positions)
	ct.WantError(t, err, "made anew")
}
