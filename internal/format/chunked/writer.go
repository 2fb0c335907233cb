package chunked

import (
	"errors"
	"io"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/vector"
)

// LineFiles turns a format's NewEncoder into its NewFileEncoder, which writes a message per line.
func LineFiles(newEncoder func(connector.FormatConfig) (connector.Encoder, error),
) func(connector.FormatConfig, io.Writer) (connector.FileEncoder, error) {
	return func(config connector.FormatConfig, w io.Writer) (connector.FileEncoder, error) {
		encoder, err := newEncoder(config)
		if err != nil {
			return nil, err
		}
		return NewWriter(encoder, w, "\n"), nil
	}
}

// NewWriter returns a file encoder that writes each message and then the ending.
func NewWriter(encoder connector.Encoder, w io.Writer, ending string) connector.FileEncoder {
	return &messageWriter{encoder: encoder, w: w, ending: ending}
}

type messageWriter struct {
	encoder connector.Encoder
	w       io.Writer
	ending  string
	buffer  []byte
}

func (l *messageWriter) Write(b *vector.Batch, reject connector.Reject) error {
	for row := range b.Len {
		extended, err := l.encoder.Encode(l.buffer, b, row)
		if err == nil {
			l.buffer = append(extended, l.ending...)
		} else if bad, ok := errors.AsType[*connector.BadRecord](err); ok {
			bad.Raw = display.AppendRow(nil, b, row, nil)
			err = reject(bad)
		}
		if err == nil && (len(l.buffer) >= chunkBytes/4 || row == b.Len-1) {
			_, err = l.w.Write(l.buffer)
			l.buffer = l.buffer[:0]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *messageWriter) Close() error { return nil }
