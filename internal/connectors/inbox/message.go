package inbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// An entry is
//
//	version (1) | microseconds since 1970 (8) | length of the origin (4) | origin | body
const (
	entryVersion     = 1
	entryHeaderBytes = 13
)

const timestampKey = "timestamp"

// Message is something received.
type Message struct {
	// Origin is where it was sent: a topic, or a path.
	Origin string
	Body   []byte
}

// Metadata returns the metadata columns of an inbox: the origin, under a key of the connector's
// choice, and the time of arrival.
func Metadata(originKey string) []types.Field {
	return []types.Field{
		{Name: originKey, Type: types.Of(types.Varchar).Required()},
		{Name: timestampKey, Type: types.Sized(types.TimestampLTZ, 3).Required()},
	}
}

func (m Message) frame() []byte {
	frame := stored.BeginFrame(make([]byte, 0, stored.FrameHeaderBytes+entryHeaderBytes+len(m.Origin)+len(m.Body)))
	frame = binary.BigEndian.AppendUint64(append(frame, entryVersion), uint64(time.Now().UnixMilli()*1000))
	frame = append(append(binary.BigEndian.AppendUint32(frame, uint32(len(m.Origin))), m.Origin...), m.Body...)
	stored.EndFrame(frame)
	return frame
}

func parseEntry(entry []byte) (arrival int64, origin, body []byte, err error) {
	if len(entry) < entryHeaderBytes || entry[0] != entryVersion {
		return 0, nil, nil, errors.New("the log of received messages is from another version of runnel")
	}
	rest := entry[entryHeaderBytes:]
	length := min(int(binary.BigEndian.Uint32(entry[9:])), len(rest))
	return int64(binary.BigEndian.Uint64(entry[1:])), rest[:length], rest[length:], nil
}

type chunk struct {
	decoders *message.Pool[connector.Decoder]
	scan     *connector.Scan
	entries  [][]byte
	// number is that of the first of the entries.
	number int64
}

func (c *chunk) Size() int64 { return 0 }
func (c *chunk) Release()    {}

func (c *chunk) Decode(out *vector.Batch, reject connector.Reject) (more bool, err error) {
	decoder, err := c.decoders.Get()
	if err != nil {
		return false, err
	}
	defer c.decoders.Put(decoder)
	var origin, body []byte
	placed := func(bad *connector.BadRecord) error {
		bad.Place = fmt.Sprintf("message %d, sent to %s", c.number+1, origin)
		return reject(bad)
	}
	values := &vector.Batch{Columns: out.Columns[:len(c.scan.Columns)], Kinds: out.Kinds}
	for ; len(c.entries) > 0 && values.Len < vector.DefaultBatchRows; c.entries, c.number = c.entries[1:], c.number+1 {
		var arrival int64
		if arrival, origin, body, err = parseEntry(c.entries[0]); err != nil {
			return false, err
		}
		if err := decoder.Decode(body, values, placed); err != nil {
			return false, err
		}
		for i, field := range c.scan.Metadata {
			for column := out.Columns[len(values.Columns)+i]; column.Len() < values.Len; {
				if field.Name == timestampKey {
					column.Ints = append(column.Ints, arrival)
				} else {
					column.AppendBytes(origin)
				}
			}
		}
	}
	out.Kinds, out.Len = values.Kinds, values.Len
	return len(c.entries) > 0, nil
}
