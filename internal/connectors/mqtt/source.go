package mqtt

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/inbox"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/types"
)

const (
	sessionName    = "session"
	sessionVersion = 1
	// groupMessages is how many messages may share one sync of the log.
	groupMessages = 1024
	// refusedCode is what a broker answers in place of a subscription's quality of service.
	refusedCode = 0x80
)

type source struct{ definition }

func newSource(table *connector.Table) (connector.Source, error) {
	d, err := define(table, true)
	return source{d}, err
}

func (source) Bounded() bool                { return false }
func (s source) Changes() connector.Changes { return s.codec.Changes }
func (source) Metadata() []types.Field      { return inbox.Metadata(topicKey) }

func (s source) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	decoders, err := message.NewPool(func() (connector.Decoder, error) { return s.codec.Decoder(scan, scan.Columns) })
	if err != nil {
		return nil, err
	}
	return inbox.Open(ctx, strings.Join(s.filters, ";"), scan, decoders, func(in *inbox.Inbox) (func(), error) {
		sub := &subscriber{definition: s.definition, in: in, dir: scan.Dir, notify: scan.Notify, received: make(chan paho.Message, groupMessages)}
		sub.ctx, sub.cancel = context.WithCancel(ctx)
		sub.keeping.Go(sub.keep)
		if err := sub.start(); err != nil {
			sub.stop()
			return nil, err
		}
		return sub.stop, nil
	})
}

// session is what a job remembers of its session at the broker, which queues messages while the job is down.
type session struct {
	ClientID string
	// Subscription describes what the session has been subscribed to.
	Subscription string
}

type subscriber struct {
	definition
	in       *inbox.Inbox
	dir      string
	notify   func(string)
	client   paho.Client
	received chan paho.Message
	ctx      context.Context
	cancel   context.CancelFunc
	keeping  sync.WaitGroup
}

func (s *subscriber) start() error {
	current, err := s.loadSession()
	if err != nil {
		return err
	}
	options, err := s.clientOptions(current.ClientID)
	if err != nil {
		return err
	}
	s.client = paho.NewClient(options.SetCleanSession(s.dir == "").SetAutoAckDisabled(true).SetDefaultPublishHandler(s.receive).
		SetConnectionLostHandler(func(_ paho.Client, cause error) { s.in.Fail(s.failure("the connection is lost", cause)) }))
	connecting := s.client.Connect()
	if err := s.await(s.ctx, "connecting", connecting); err != nil {
		return err
	}
	subscription := fmt.Sprint(s.filters, s.quality)
	if present := connecting.(*paho.ConnectToken).SessionPresent(); present && current.Subscription == subscription {
		return nil // Subscribing again would repeat the retained messages.
	} else if !present && current.Subscription != "" {
		s.notify(fmt.Sprintf("the broker at %s has forgotten the job's session, so messages sent since the job last ran are lost", s.broker.Host))
		if err := s.saveSession(session{ClientID: current.ClientID}); err != nil {
			return err
		}
	}
	if err := s.subscribe(); err != nil {
		return err
	}
	return s.saveSession(session{current.ClientID, subscription})
}

func (s *subscriber) loadSession() (session, error) {
	var saved session
	if s.dir != "" {
		if err := stored.ReadFile(disk.From(s.ctx), filepath.Join(s.dir, sessionName), sessionVersion, &saved); disk.IgnoreMissing(err) != nil {
			return saved, err
		}
	}
	given := clientID.Get(s.options)
	if s.dir == "" { // A clean session under the given name would end the session of the job that owns it.
		given += randomID()
	}
	if id := cmp.Or(given, saved.ClientID, randomID()); id != saved.ClientID {
		return session{ClientID: id}, s.saveSession(session{ClientID: id})
	}
	return saved, nil
}

func (s *subscriber) saveSession(current session) error {
	if s.dir == "" {
		return nil
	}
	return stored.WriteFile(disk.From(s.ctx), filepath.Join(s.dir, sessionName), sessionVersion, current)
}

func (s *subscriber) subscribe() error {
	wanted := map[string]byte{}
	for _, filter := range s.filters {
		wanted[filter] = s.quality
	}
	subscribing := s.client.SubscribeMultiple(wanted, nil)
	if err := s.await(s.ctx, "subscribing", subscribing); err != nil {
		return err
	}
	for filter, granted := range subscribing.(*paho.SubscribeToken).Result() {
		if granted == refusedCode {
			return fmt.Errorf("mqtt at %s: the broker does not allow a subscription to %s", s.broker.Host, filter)
		} else if granted == 0 && s.quality > 0 {
			s.notify(fmt.Sprintf("the broker at %s sends %s with qos 0, so messages may be lost", s.broker.Host, filter))
		}
	}
	return nil
}

func (s *subscriber) receive(_ paho.Client, m paho.Message) {
	select {
	case s.received <- m:
	case <-s.ctx.Done():
	}
}

// keep puts messages in the inbox, and only then acknowledges them.
func (s *subscriber) keep() {
	for {
		var group []paho.Message
		select {
		case m := <-s.received:
			group = append(group, m)
		case <-s.ctx.Done():
			return
		}
		for range len(s.received) {
			group = append(group, <-s.received)
		}
		var messages []inbox.Message
		for _, m := range group {
			// An empty message only clears a retained one, and a session may have subscriptions from another job.
			if len(m.Payload()) > 0 && s.covers(m.Topic()) {
				messages = append(messages, inbox.Message{Origin: m.Topic(), Body: m.Payload()})
			}
		}
		if s.in.Add(s.ctx, messages...) != nil {
			return // The inbox has failed or is closed.
		}
		for _, m := range group {
			m.Ack()
		}
	}
}

func (s *subscriber) stop() {
	s.cancel()
	s.keeping.Wait()
	if s.client != nil {
		s.client.Disconnect(farewellMillis)
	}
}
