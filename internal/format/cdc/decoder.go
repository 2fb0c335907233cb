package cdc

import (
	"bytes"
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// decoder reads an envelope with its rows as text, and then those of the rows that count. A message
// gives all of its rows or none, so half an update never comes out.
type decoder struct {
	interpret             interpreter
	envelopes, rows       *json.Decoder
	envelope, decoded     *vector.Batch
	kinds                 []vector.RowKind
	merged                []byte
	metadata              []wanted
	ignoreErrors, wrapped bool
	// fault is the first thing wrong with the message.
	fault *connector.BadRecord
	// note is noteFault, bound once.
	note connector.Reject
}

func (t *tool) newDecoder(config connector.FormatConfig) *decoder {
	fields, interpret := t.open(config.Options)
	wrapped := t.wrapped != nil && t.wrapped(config.Options)
	metadata, fields := t.want(config.Scan.Metadata, fields, wrapped)
	d := &decoder{
		metadata:     metadata,
		wrapped:      wrapped,
		interpret:    interpret,
		envelopes:    json.NewDecoder(connector.FormatConfig{Columns: fields, Scan: connector.Scan{Columns: fields}}),
		rows:         json.NewDecoder(config),
		envelope:     vector.NewBatch(types.TypesOf(fields)),
		decoded:      vector.NewBatch(types.TypesOf(slices.Concat(config.Scan.Columns, config.Scan.Metadata))),
		ignoreErrors: json.IgnoreParseErrors.Get(config.Options),
	}
	d.envelopes.Verbatim, d.note = true, d.noteFault
	return d
}

// Decode implements connector.Decoder. An empty message, which follows a deletion in Kafka, has no rows.
func (d *decoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	d.fault, d.kinds = nil, d.kinds[:0]
	d.envelope.Reset()
	d.decoded.Reset()
	if err := d.read(message); err == nil {
		for i, column := range d.decoded.Columns {
			out.Columns[i].AppendRange(column, 0, d.decoded.Len)
		}
		for _, kind := range d.kinds {
			out.EndRow(kind)
		}
	} else if !errors.As(err, &d.fault) {
		return err
	}
	if d.fault == nil {
		return nil
	}
	d.fault.Raw, d.fault.Tolerated = message, d.ignoreErrors
	return reject(d.fault)
}

func (d *decoder) read(message []byte) error {
	switch err := d.envelopes.Decode(message, d.envelope, d.note); {
	case err != nil, d.envelope.Len == 0:
		return err
	case d.envelope.Len > 1:
		return bad("", nil, "a message holds one change, and this has several")
	}
	payload := d.envelope.Columns
	if d.wrapped {
		payload = payload[0].Children
	}
	if err := d.interpret(d, payload); err != nil {
		return err
	}
	return d.addMetadata(payload)
}

// noteFault lets decoding go on only if the options say so.
func (d *decoder) noteFault(fault *connector.BadRecord) error {
	if d.fault == nil {
		d.fault = fault
	}
	if fault.Tolerated {
		return nil
	}
	return fault
}

// add decodes a row, which is the value of an envelope's field.
func (d *decoder) add(kind vector.RowKind, field string, row []byte) error {
	if !isObject(row) {
		return bad(field, row, "expected the row that changed, as an object")
	}
	if err := d.rows.Decode(row, d.decoded, d.note); err != nil {
		return err
	}
	switch d.kinds = append(d.kinds, kind); {
	case d.decoded.Len == len(d.kinds):
		return nil
	case d.fault != nil:
		return d.fault
	}
	return bad(field, row, "expected a single row")
}

// update adds both rows of an update, given the new row and the old values of the fields that changed.
func (d *decoder) update(row, old []byte) error {
	before := row
	if old != nil && !isObject(old) {
		return bad("old", old, "expected the old values, as an object")
	}
	if members := membersOf(old); len(members) > 0 && isObject(row) {
		// The old values are written after the new, and of a repeated key the last one counts.
		d.merged = append(append(d.merged[:0], '{'), membersOf(row)...)
		if len(d.merged) > 1 {
			d.merged = append(d.merged, ',')
		}
		d.merged = append(append(d.merged, members...), '}')
		before = d.merged
	}
	if err := d.add(vector.UpdateBefore, "data", before); err != nil {
		return err
	}
	return d.add(vector.UpdateAfter, "data", row)
}

func isObject(text []byte) bool { return len(text) > 1 && text[0] == '{' && text[len(text)-1] == '}' }

func membersOf(object []byte) []byte {
	if object == nil {
		return nil
	}
	return bytes.TrimSpace(object[1 : len(object)-1])
}

func bad(field string, value []byte, cause string) error {
	return &connector.BadRecord{Field: field, Value: string(value), Cause: errors.New(cause)}
}

// textAt returns a STRING value, or nil for NULL.
func textAt(v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return nil
	}
	return v.Bytes(i)
}

func textFields(names ...string) []types.Field {
	fields := make([]types.Field, len(names))
	for i, name := range names {
		fields[i] = types.Field{Name: name, Type: textType}
	}
	return fields
}
