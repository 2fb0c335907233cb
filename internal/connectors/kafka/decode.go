package kafka

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// decoder turns records into rows. It is used by one chunk at a time.
type decoder struct {
	unpacker
	layout
	id partitionID
	// records is the batch's data, uncompressed, and record the one in hand.
	records []byte
	record  record
	// whole is the record as the library reads it, for its headers.
	whole        kmsg.Record
	needsHeaders bool

	keyDecoder, valueDecoder connector.Decoder
	// keyAt and valueAt are the columns of out that each side fills, and metadataAt those that metadata do.
	keyAt, valueAt, metadataAt []int
	metadata                   []func(d *decoder, v *vector.Vector)

	out *vector.Batch
	// values has the value's columns of out, and counts its rows. keys holds one record's key.
	values, keys *vector.Batch
	// placed is reject, after filling in where the record is.
	reject, placed connector.Reject
}

func newDecoder(l layout, scan connector.Scan) (*decoder, error) {
	// A column that both sides hold comes from the value, unless it identifies the row.
	if l.upsert {
		l.value.columns = slices.DeleteFunc(slices.Clone(l.value.columns), l.key.holds)
	} else {
		l.key.columns = slices.DeleteFunc(slices.Clone(l.key.columns), l.value.holds)
	}
	d := &decoder{layout: l, needsHeaders: slices.Contains(types.Names(scan.Metadata), headersKey)}
	d.placed = func(bad *connector.BadRecord) error {
		bad.Place = fmt.Sprintf("topic %s, partition %d, offset %d", d.id.topic, d.id.index, d.offset())
		return d.reject(bad)
	}
	var fields []types.Field
	var err error
	if fields, d.keyAt = l.key.pick(scan.Columns); len(fields) > 0 {
		d.keys = vector.NewBatch(types.TypesOf(fields))
		if d.keyDecoder, err = l.key.Decoder(scan, fields); err != nil {
			return nil, err
		}
	}
	fields, d.valueAt = l.value.pick(scan.Columns)
	var ofFormat []types.Field
	for i, field := range scan.Metadata {
		at := len(scan.Columns) + i
		if name, found := strings.CutPrefix(field.Name, valueMetadataPrefix); found {
			ofFormat, d.valueAt = append(ofFormat, types.Field{Name: name, Type: field.Type}), append(d.valueAt, at)
		} else {
			d.metadata, d.metadataAt = append(d.metadata, metadataReader(field.Name)), append(d.metadataAt, at)
		}
	}
	d.values = &vector.Batch{Columns: make([]*vector.Vector, len(d.valueAt))}
	d.valueDecoder, err = l.value.Decoder(scan, fields, ofFormat...)
	return d, err
}

func (d *decoder) begin(id partitionID, out *vector.Batch, reject connector.Reject) {
	d.id, d.out, d.reject = id, out, reject
	d.values.Kinds, d.values.Len = out.Kinds, 0
	for i, at := range d.valueAt {
		d.values.Columns[i] = out.Columns[at]
	}
}

func (d *decoder) end() {
	d.out.Kinds, d.out.Len = d.values.Kinds, d.values.Len
	if !d.upsert {
		return
	}
	d.out.Kinds = append(d.out.Kinds, make([]vector.RowKind, d.out.Len-len(d.out.Kinds))...)
	for i, kind := range d.out.Kinds {
		if kind == vector.Insert {
			d.out.Kinds[i] = vector.UpdateAfter
		}
	}
}

func (d *decoder) offset() int64 { return d.batch.FirstOffset + d.record.offsetDelta }

// decode appends the rows of d.record.
func (d *decoder) decode() error {
	value := d.record.value.in(d.records)
	if value == nil && !d.upsert && !d.value.carriesNull() {
		return nil
	}
	if d.keyDecoder != nil {
		if err := d.decodeKey(); err != nil || d.keys.Len == 0 {
			return err
		}
	}
	first := d.values.Len
	switch {
	case value != nil:
		if err := d.valueDecoder.Decode(value, d.values, d.placed); err != nil {
			return err
		}
	case d.upsert:
		appendNulls(d.values, vector.Delete)
	default:
		appendNulls(d.values, vector.Insert)
	}
	if d.needsHeaders { // Reading unsafely only spares copying the headers' names.
		if err := d.whole.UnsafeReadFrom(d.records[d.record.start:d.record.end]); err != nil {
			return fmt.Errorf("the headers of %s at offset %d are damaged: %w", d.id, d.offset(), err)
		}
	}
	for range d.values.Len - first {
		for i, at := range d.keyAt {
			d.out.Columns[at].AppendRow(d.keys.Columns[i], 0)
		}
		for i, read := range d.metadata {
			read(d, d.out.Columns[d.metadataAt[i]])
		}
	}
	return nil
}

// decodeKey leaves one row in d.keys, or none if the record has been set aside.
func (d *decoder) decodeKey() error {
	d.keys.Reset()
	if key := d.record.key.in(d.records); len(key) > 0 || key != nil && d.key.carriesNull() {
		return d.keyDecoder.Decode(key, d.keys, d.placed)
	}
	if d.upsert || slices.ContainsFunc(d.keys.Columns, func(v *vector.Vector) bool { return v.Type.NotNull }) {
		return d.placed(&connector.BadRecord{Raw: d.record.value.in(d.records), Cause: errors.New("the message has no key, and the key's columns are NOT NULL")})
	}
	appendNulls(d.keys, vector.Insert)
	return nil
}

func appendNulls(b *vector.Batch, kind vector.RowKind) {
	for _, column := range b.Columns {
		column.AppendNull()
	}
	b.EndRow(kind)
}

func metadataReader(key string) func(d *decoder, v *vector.Vector) {
	switch key {
	case topicKey:
		return func(d *decoder, v *vector.Vector) { v.AppendString(d.id.topic) }
	case partitionKey:
		return func(d *decoder, v *vector.Vector) { v.Ints = append(v.Ints, int64(d.id.index)) }
	case offsetKey:
		return func(d *decoder, v *vector.Vector) { v.Ints = append(v.Ints, d.offset()) }
	case leaderEpochKey:
		return (*decoder).appendLeaderEpoch
	case timestampKey:
		return (*decoder).appendTimestamp
	case timestampTypeKey:
		return (*decoder).appendTimestampType
	}
	return (*decoder).appendHeaders
}

func (d *decoder) appendLeaderEpoch(v *vector.Vector) {
	if d.batch.PartitionLeaderEpoch < 0 {
		v.AppendNull()
	} else {
		v.Ints = append(v.Ints, int64(d.batch.PartitionLeaderEpoch))
	}
}

func (d *decoder) appendTimestamp(v *vector.Vector) {
	millis := d.batch.FirstTimestamp + d.record.timeDelta
	if d.batch.Attributes&appendTimeBit != 0 {
		millis = d.batch.MaxTimestamp
	}
	v.Ints = append(v.Ints, millis*1000)
}

func (d *decoder) appendTimestampType(v *vector.Vector) {
	if d.batch.Attributes&appendTimeBit != 0 {
		v.AppendString("LogAppendTime")
	} else {
		v.AppendString("CreateTime")
	}
}

// appendHeaders keeps the last header of each name.
func (d *decoder) appendHeaders(v *vector.Vector) {
	names, values := v.Children[0], v.Children[1]
	start, headers := names.Len(), d.whole.Headers
	slices.SortStableFunc(headers, func(a, b kmsg.Header) int { return strings.Compare(a.Key, b.Key) })
	for i, header := range headers {
		if i+1 < len(headers) && headers[i+1].Key == header.Key {
			continue
		}
		if names.AppendString(header.Key); header.Value == nil {
			values.AppendNull()
		} else {
			values.AppendBytes(header.Value)
		}
	}
	v.EndList(start)
}
