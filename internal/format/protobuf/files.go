package protobuf

import (
	"errors"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/vector"
)

var errUndelimited = errors.New("the file ends within a message, or its messages do not each follow their length")

// delimited writes each message after its length.
type delimited struct{ *encoder }

func (d delimited) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	dst, start := beginSized(dst)
	dst, err := d.encoder.Encode(dst, b, row)
	if err != nil {
		return nil, err
	}
	return endSized(dst, start), nil
}

// files reads what delimited writes.
type files struct {
	config   connector.FormatConfig
	decoders sync.Pool
}

func newFiles(config connector.FormatConfig) (connector.FileDecoder, error) {
	syntax := &files{config: config}
	return &chunked.Files{
		Begin:     func(chunked.Head) (chunked.Syntax, int, error) { return syntax, 0, nil },
		Resumable: config.Scan.Resumable, Binary: true,
	}, nil
}

func (*files) Cut(data []byte, _ byte) (whole int, _ byte) {
	for {
		_, n := cutSized(data[whole:])
		if n < 0 {
			return whole, 0
		}
		whole += n
	}
}

func (f *files) Decode(c *chunked.Chunk, out *vector.Batch, reject connector.Reject) (err error) {
	d, ok := f.decoders.Get().(*decoder)
	if !ok {
		if d, err = newDecoder(f.config); err != nil {
			return err
		}
	}
	defer f.decoders.Put(d)
	placed := func(bad *connector.BadRecord) error {
		bad.Place = c.BytePlace(c.Next)
		return reject(bad)
	}
	for c.Next < len(c.Data) && out.Len < vector.DefaultBatchRows && err == nil {
		rest := c.Data[c.Next:]
		if message, n := cutSized(rest); n > 0 {
			err = d.Decode(message, out, placed)
			c.Next += n
		} else {
			err = d.finish(errUndelimited, rest, out, placed)
			c.Next = len(c.Data)
		}
	}
	return err
}
