package raw

import (
	"bytes"
	"errors"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/vector"
)

// lines reads each line of a file as a message, even an empty one.
type lines struct{ *codec }

func newFiles(config connector.FormatConfig) (connector.FileDecoder, error) {
	c := newCodec(config)
	if c.charset != nil {
		if newline, _ := c.charset.NewEncoder().String("\n"); newline != "\n" {
			return nil, errors.New("a file cannot be divided into lines in this 'raw.charset'; " +
				"leave the option out to read UTF-16 that starts with a byte-order mark")
		}
	}
	return &chunked.Files{
		Begin:     func(chunked.Head) (chunked.Syntax, int, error) { return lines{c}, 0, nil },
		Resumable: config.Scan.Resumable,
		Binary:    c.charset != nil || !c.column.Type.Kind.IsText(),
	}, nil
}

func (lines) Cut(data []byte, _ byte) (n int, next byte) {
	return bytes.LastIndexByte(data, '\n') + 1, 0
}

func (l lines) Decode(c *chunked.Chunk, out *vector.Batch, reject connector.Reject) error {
	placed := func(bad *connector.BadRecord) error {
		bad.Place = c.Place(c.Next)
		return reject(bad)
	}
	for c.Next < len(c.Data) && out.Len < vector.DefaultBatchRows {
		line, rest, _ := bytes.Cut(c.Data[c.Next:], []byte("\n"))
		if len(line) > l.width {
			line = bytes.TrimSuffix(line, []byte("\r"))
		}
		if err := l.codec.Decode(line, out, placed); err != nil {
			return err
		}
		c.Next = len(c.Data) - len(rest)
	}
	return nil
}
