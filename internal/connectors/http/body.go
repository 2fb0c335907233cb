package http

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// bodyDecoder reads a body as a file, so that it may hold many records.
type bodyDecoder struct {
	files connector.FileDecoder
	rows  *vector.Batch
}

func newBodyDecoder(codec message.Codec, scan connector.Scan) (connector.Decoder, error) {
	if !hasLines(codec) || codec.NewFileDecoder == nil {
		return codec.Decoder(scan, scan.Columns)
	}
	scan.Resumable, scan.Workers, scan.Notify = false, 1, func(string) {}
	files, err := codec.NewFileDecoder(codec.Reading(scan, scan.Columns))
	return bodyDecoder{files, vector.NewBatch(types.TypesOf(scan.Columns))}, err
}

type bodyFile struct{ *bytes.Reader }

func (bodyFile) Name() string { return "body" }

func (d bodyDecoder) Decode(body []byte, out *vector.Batch, reject connector.Reject) error {
	reader, err := d.files.Open(bodyFile{bytes.NewReader(body)}, nil)
	if err != nil {
		return reject(&connector.BadRecord{Raw: body, Cause: err})
	}
	for {
		chunk, err := reader.Read(context.Background())
		if errors.Is(err, io.EOF) {
			return reader.Close()
		} else if err != nil {
			return errors.Join(reject(&connector.BadRecord{Raw: body, Cause: err}), reader.Close())
		}
		if err := d.appendChunk(chunk, out, reject); err != nil {
			return errors.Join(err, reader.Close())
		}
	}
}

func (d bodyDecoder) appendChunk(chunk connector.Chunk, out *vector.Batch, reject connector.Reject) (err error) {
	defer chunk.Release()
	for more := true; more; {
		d.rows.Reset()
		if more, err = chunk.Decode(d.rows, reject); err != nil {
			return err
		}
		out.AppendRange(d.rows, 0, d.rows.Len)
	}
	return nil
}
