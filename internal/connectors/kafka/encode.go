package kafka

import (
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/vector"
)

// What a batch and a header add to a record's size, at most.
const (
	recordOverheadBytes = 128
	headerOverheadBytes = 10
)

const absent = -1

var legalTopic = regexp.MustCompile(`^[\w.-]+$`)

// encoder turns one writer's rows into records.
type encoder struct {
	*definition
	// index is the writer's, which the fixed partitioner goes by.
	index      int32
	maxBytes   int
	keys, vals sideEncoder
	// The positions of the metadata columns, which may be absent.
	topicAt, headersAt, timestampAt int

	// The records point into data. Both are used again by the next call of encode, unless they are dropped.
	records []kgo.Record
	data    []byte
	topic   string
}

type sideEncoder struct {
	side
	encoder connector.Encoder
	at      []int
	view    vector.Batch
}

func newEncoder(d *definition, load connector.Load, index int) (*encoder, error) {
	e := &encoder{
		definition: d, index: int32(index), maxBytes: int(requestBytes.Get(d.Options)) - recordOverheadBytes,
		keys: sideEncoder{side: d.key}, vals: sideEncoder{side: d.value}, data: []byte{},
		topicAt: absent, headersAt: absent, timestampAt: absent,
	}
	for i, field := range load.Metadata {
		switch at := len(d.Columns) + i; field.Name {
		case topicKey:
			e.topicAt = at
		case headersKey:
			e.headersAt = at
		case timestampKey:
			e.timestampAt = at
		}
	}
	return e, errors.Join(e.keys.open(d), e.vals.open(d))
}

func (s *sideEncoder) open(d *definition) (err error) {
	if s.Format != nil {
		_, s.at = s.pick(d.Columns)
		s.encoder, err = s.Encoder()
	}
	return err
}

func (s *sideEncoder) show(b *vector.Batch) {
	s.view = vector.Batch{Columns: s.view.Columns[:0], Kinds: b.Kinds, Len: b.Len}
	for _, at := range s.at {
		s.view.Columns = append(s.view.Columns, b.Columns[at])
	}
}

// encode returns the records for a batch's rows.
func (e *encoder) encode(b *vector.Batch, reject connector.Reject) ([]kgo.Record, error) {
	e.keys.show(b)
	e.vals.show(b)
	e.records, e.data = vector.Resized(e.records, b.Len)[:0], e.data[:0]
	now := time.Now()
	for row := range b.Len {
		e.records = append(e.records, kgo.Record{Partition: e.index, Timestamp: now})
		if err := e.fill(&e.records[len(e.records)-1], b, row); err != nil {
			e.records = e.records[:len(e.records)-1]
			if err := message.RejectRow(err, reject); err != nil {
				return nil, err
			}
		}
	}
	return e.records, nil
}

// drop leaves the records' memory to whoever holds them, and expects the next batch to be alike.
func (e *encoder) drop() { e.records, e.data = nil, make([]byte, 0, len(e.data)) }

func (e *encoder) fill(record *kgo.Record, b *vector.Batch, row int) (err error) {
	start := len(e.data)
	if record.Key, err = e.encodeSide(&e.keys, row); err != nil {
		return err
	}
	if !e.upsert || !b.Kind(row).Retracts() {
		if record.Value, err = e.encodeSide(&e.vals, row); err != nil {
			return err
		}
	}
	if v := given(b, e.headersAt, row); v != nil {
		record.Headers = e.headers(v, row)
	}
	if v := given(b, e.timestampAt, row); v != nil {
		if record.Timestamp = time.UnixMicro(v.Ints[row]); v.Ints[row] < 0 {
			return &connector.BadRecord{Field: timestampKey, Value: record.Timestamp.UTC().String(), Cause: errors.New("a record's time cannot be before 1970")}
		}
	}
	if record.Topic, err = e.topicOf(given(b, e.topicAt, row), row); err != nil {
		return err
	}
	if size := len(e.data) - start + len(record.Headers)*headerOverheadBytes + len(record.Topic); size > e.maxBytes {
		return &connector.BadRecord{Raw: record.Value, Cause: fmt.Errorf(
			"the message has %d bytes; to allow that, raise '%s' and the topic's max.message.bytes", size, requestBytes.Key())}
	}
	return nil
}

// given returns a metadata column if the table has it and the row's value is not NULL.
func given(b *vector.Batch, at, row int) *vector.Vector {
	if at == absent || b.Columns[at].IsNull(row) {
		return nil
	}
	return b.Columns[at]
}

func (e *encoder) encodeSide(s *sideEncoder, row int) ([]byte, error) {
	if s.encoder == nil || s.carriesNull() && s.view.Columns[0].IsNull(row) {
		return nil, nil
	}
	data, err := s.encoder.Encode(e.data, &s.view, row)
	if err != nil {
		return nil, err
	}
	encoded := data[len(e.data):]
	e.data = data
	return encoded, nil
}

func (e *encoder) headers(v *vector.Vector, row int) []kgo.RecordHeader {
	names, values, span := v.Children[0], v.Children[1], v.Spans[row]
	headers := make([]kgo.RecordHeader, 0, span.Len())
	for i := int(span.Start); i < int(span.End); i++ {
		if !names.IsNull(i) && !values.IsNull(i) {
			e.data = append(append(e.data, names.Bytes(i)...), values.Bytes(i)...) // The name is here to be counted.
			headers = append(headers, kgo.RecordHeader{Key: string(names.Bytes(i)), Value: e.data[len(e.data)-values.Spans[i].Len():]})
		}
	}
	return headers
}

func (e *encoder) topicOf(v *vector.Vector, row int) (string, error) {
	switch {
	case v == nil && len(e.topics) == 1:
		return e.topics[0], nil
	case v == nil:
		return "", &connector.BadRecord{Field: topicKey, Cause: errors.New("the table has several topics, so each row must name one")}
	case string(v.Bytes(row)) != e.topic || e.topic == "":
		topic := string(v.Bytes(row))
		if !e.covers(topic) || !legalTopic.MatchString(topic) {
			return "", &connector.BadRecord{Field: topicKey, Value: topic, Cause: errors.New("this is not one of the table's topics")}
		}
		e.topic = topic
	}
	return e.topic, nil
}
