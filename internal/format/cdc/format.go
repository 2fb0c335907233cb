// Package cdc holds the formats of change-data-capture tools, which wrap rows in JSON envelopes:
// debezium-json, canal-json and maxwell-json.
package cdc

import (
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// tool is what is particular to the messages of one tool.
type tool struct {
	name, doc string
	options   option.Spec
	// open returns the fields of an envelope, in which rows are STRING, and the function that reads one.
	open func(options option.Values) ([]types.Field, interpreter)
	// wrapped, if set, reports whether the envelope is the field "payload" of a message.
	wrapped  func(options option.Values) bool
	metadata []datum
	// added and removed are the text before and after a row that is written.
	added, removed [2]string
	// checkWriting, if set, refuses options that only reading can honour.
	checkWriting func(config connector.FormatConfig) error
}

// interpreter passes the rows of a decoded envelope to d.
type interpreter func(d *decoder, envelope []*vector.Vector) error

func (t *tool) format() *connector.Format {
	return &connector.Format{
		Name:         t.name,
		Doc:          t.doc,
		Options:      slices.Concat(t.options, json.SharedOptions),
		Changes:      connector.Retract,
		Metadata:     t.metadataColumns(),
		Check:        json.Format.Check,
		CheckWriting: t.checkWriting,
		NewDecoder: func(config connector.FormatConfig) (connector.Decoder, error) {
			return t.newDecoder(config), nil
		},
		NewEncoder: t.newEncoder,
		NewFileDecoder: func(config connector.FormatConfig) (connector.FileDecoder, error) {
			return json.NewFiles(config, func() connector.Decoder { return t.newDecoder(config) }), nil
		},
		NewFileEncoder: chunked.LineFiles(t.newEncoder),
	}
}

// encoder writes an update as Flink does: as a deletion and an insertion.
type encoder struct {
	*tool
	rows connector.Encoder
}

func (t *tool) newEncoder(config connector.FormatConfig) (connector.Encoder, error) {
	rows, err := json.Format.NewEncoder(config)
	return &encoder{t, rows}, err
}

func (e *encoder) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	around := e.added
	if b.Kind(row).Retracts() {
		around = e.removed
	}
	message, err := e.rows.Encode(append(dst, around[0]...), b, row)
	if err != nil {
		return dst, err
	}
	return append(message, around[1]...), nil
}
