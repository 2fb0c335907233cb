package mqtt

import (
	"context"
	"errors"
	"fmt"

	paho "github.com/eclipse/paho.mqtt.golang"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/direct"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// A client may have 65,535 messages on their way; its writers share fewer.
const (
	unansweredMessages = 1024
	// unansweredExactMessages is Mosquitto's limit for qos 2, beyond which it hangs up.
	unansweredExactMessages = 20
	maxPayloadBytes         = 255 << 20
)

type sink struct{ definition }

func newSink(table *connector.Table) (connector.Sink, error) {
	d, err := define(table, false)
	return sink{d}, err
}

func (s sink) Accepts() connector.Changes { return s.codec.Changes }
func (sink) ExactlyOnce() bool            { return false }

func (s sink) hasOneTopic() bool { return len(s.filters) == 1 && validTopic(s.filters[0]) }

func (s sink) Metadata() []types.Field {
	if s.hasOneTopic() {
		return nil
	}
	return []types.Field{{Name: topicKey, Type: types.Of(types.Varchar)}}
}

func (s sink) Open(ctx context.Context, load connector.Load) (connector.Writing, error) {
	if !s.hasOneTopic() && len(load.Metadata) == 0 {
		return nil, topics.Errorf("it stands for several topics, so writing needs a column `topic STRING METADATA`")
	}
	id := randomID()
	if given, ok := clientID.Lookup(s.options); ok {
		id = given
	}
	options, err := s.clientOptions(id)
	if err != nil {
		return nil, err
	}
	w := &writing{sink: s, client: paho.NewClient(options), retain: retain.Get(s.options), window: unansweredMessages}
	if s.quality == 2 {
		w.window = unansweredExactMessages
	}
	w.window = max(1, w.window/load.Writers)
	w.Writing = w.newWriter
	if err := s.await(ctx, "connecting", w.client.Connect()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

type writing struct {
	direct.Writing
	sink
	client paho.Client
	retain bool
	// window is how many messages a writer sends before it waits for the broker's answers.
	window int
}

func (w *writing) Close() error {
	w.client.Disconnect(farewellMillis)
	return nil
}

func (w *writing) newWriter(int) (connector.Writer, error) {
	encoder, err := w.codec.Encoder()
	return &writer{writing: w, encoder: encoder}, err
}

type writer struct {
	*writing
	encoder    connector.Encoder
	unanswered []paho.Token
	topic      string
}

func (w *writer) Write(ctx context.Context, b *vector.Batch, reject connector.Reject) error {
	values, named := *b, (*vector.Vector)(nil)
	if !w.hasOneTopic() {
		values.Columns, named = b.Columns[:len(b.Columns)-1], b.Columns[len(b.Columns)-1]
	}
	for row := range b.Len {
		if err := w.settle(ctx, w.window-1); err != nil {
			return err
		}
		if err := message.RejectRow(w.publish(&values, named, row), reject); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) publish(values *vector.Batch, named *vector.Vector, row int) error {
	if named == nil {
		w.topic = w.filters[0]
	} else if named.IsNull(row) {
		return &connector.BadRecord{Field: topicKey, Cause: errors.New("the table has several topics, so each row must name one")}
	} else if topic := named.Bytes(row); string(topic) != w.topic || w.topic == "" {
		if !validTopic(string(topic)) || !w.covers(string(topic)) {
			return &connector.BadRecord{Field: topicKey, Value: string(topic), Cause: errors.New("this is not one of the table's topics")}
		}
		w.topic = string(topic)
	}
	payload, err := w.encoder.Encode(nil, values, row)
	if err != nil {
		return err
	}
	if len(payload) > maxPayloadBytes {
		return &connector.BadRecord{Cause: fmt.Errorf("the message has %d bytes, which is more than MQTT allows", len(payload))}
	}
	w.unanswered = append(w.unanswered, w.client.Publish(w.topic, w.quality, w.retain, payload))
	return nil
}

// settle waits until at most `left` messages are unanswered.
func (w *writer) settle(ctx context.Context, left int) error {
	for ; len(w.unanswered) > left; w.unanswered = w.unanswered[1:] {
		if err := w.await(ctx, "publishing", w.unanswered[0]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) Prepare(ctx context.Context, _ int64, _ bool) ([]byte, error) {
	return nil, w.settle(ctx, 0)
}
