package mqtt

import (
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/eclipse/paho.mqtt.golang/packets"

	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
)

// fakeBroker speaks qos 1, with lasting sessions and retained messages. It refuses every password.
type fakeBroker struct {
	net.Listener
	mu       sync.Mutex
	sessions map[string]*fakeSession
	retained []*packets.PublishPacket
}

type fakeSession struct {
	definition
	connection net.Conn
	unanswered []*packets.PublishPacket
	sent       uint16
}

func newFakeBroker(t *testing.T) *fakeBroker {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	ct.Check(t, err)
	b := &fakeBroker{Listener: listener, sessions: map[string]*fakeSession{}}
	t.Cleanup(b.stop)
	go func() {
		for connection, err := b.Accept(); err == nil; connection, err = b.Accept() {
			go b.serve(connection)
		}
	}()
	return b
}

func (b *fakeBroker) stop() {
	_ = b.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, s := range b.sessions {
		_ = s.connection.Close()
	}
}

func (b *fakeBroker) serve(connection net.Conn) {
	var s *fakeSession
	for packet, err := packets.ReadPacket(connection); err == nil; packet, err = packets.ReadPacket(connection) {
		b.mu.Lock()
		switch p := packet.(type) {
		case *packets.ConnectPacket:
			s = b.connect(connection, p)
		case *packets.SubscribePacket:
			s.filters = p.Topics
			s.write(&packets.SubackPacket{FixedHeader: header(packets.Suback), MessageID: p.MessageID, ReturnCodes: p.Qoss})
			s.offer(b.retained...)
		case *packets.PublishPacket:
			if p.Retain {
				b.retained = append(b.retained, p)
			}
			for _, each := range b.sessions {
				each.offer(p)
			}
			s.write(&packets.PubackPacket{FixedHeader: header(packets.Puback), MessageID: p.MessageID})
		case *packets.PubackPacket:
			s.unanswered = slices.DeleteFunc(s.unanswered, func(m *packets.PublishPacket) bool { return m.MessageID == p.MessageID })
		}
		b.mu.Unlock()
	}
}

func header(kind byte) packets.FixedHeader { return packets.FixedHeader{MessageType: kind} }

func (b *fakeBroker) connect(connection net.Conn, p *packets.ConnectPacket) *fakeSession {
	answer := &packets.ConnackPacket{FixedHeader: header(packets.Connack)}
	s := b.sessions[p.ClientIdentifier]
	if answer.SessionPresent = s != nil && !p.CleanSession; !answer.SessionPresent {
		s = &fakeSession{}
	}
	if p.PasswordFlag {
		answer.ReturnCode = packets.ErrRefusedBadUsernameOrPassword
	}
	b.sessions[p.ClientIdentifier], s.connection = s, connection
	s.write(answer)
	for _, m := range s.unanswered {
		s.write(m)
	}
	return s
}

func (s *fakeSession) write(p packets.ControlPacket) { _ = p.Write(s.connection) }

func (s *fakeSession) offer(messages ...*packets.PublishPacket) {
	for _, m := range messages {
		if s.covers(m.TopicName) {
			m = m.Copy()
			s.sent++
			m.Qos, m.MessageID = 1, s.sent
			s.unanswered = append(s.unanswered, m)
			s.write(m)
		}
	}
}
