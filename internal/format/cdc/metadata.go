package cdc

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// The units of an envelope's times, in microseconds.
const (
	milliseconds = 1000
	seconds      = 1000 * milliseconds
)

var (
	textType  = types.Of(types.Varchar)
	textsType = types.ArrayOf(textType)
)

// datum is a metadata column, and where an envelope has it.
type datum struct {
	key   string
	field types.Field
	// member, if set, is the key of the value in the field, which is a map of texts.
	member string
	// unit is set for a time, which is read as text.
	unit int64
	// outer is true for a field that lies beside the payload, if the message has one.
	outer bool
}

func plainDatum(key, field string, t types.Type) datum {
	return datum{key: key, field: types.Field{Name: field, Type: t}}
}

func timeDatum(key, field string, unit int64) datum {
	return datum{key: key, field: types.Field{Name: field, Type: textType}, unit: unit}
}

func (m datum) column() types.Field {
	switch {
	case m.unit != 0:
		return types.Field{Name: m.key, Type: types.Sized(types.TimestampLTZ, 3)}
	case m.member != "":
		return types.Field{Name: m.key, Type: textType}
	}
	return types.Field{Name: m.key, Type: m.field.Type}
}

func (t *tool) metadataColumns() (columns []types.Field) {
	for _, m := range t.metadata {
		columns = append(columns, m.column())
	}
	return columns
}

// wanted is a datum that a scan reads, with the position of its field among its neighbours.
type wanted struct {
	datum
	at int
}

// want adds to an envelope's fields those that the metadata columns need.
func (t *tool) want(columns, fields []types.Field, wrapped bool) (all []wanted, envelope []types.Field) {
	outer := []types.Field{{Name: "payload"}}
	for _, column := range columns {
		m := t.metadata[slices.IndexFunc(t.metadata, func(m datum) bool { return m.key == column.Name })]
		among := &fields
		if m.outer = m.outer && wrapped; m.outer {
			among = &outer
		}
		if !slices.Contains(types.Names(*among), m.field.Name) {
			*among = append(*among, m.field)
		}
		all = append(all, wanted{m, slices.Index(types.Names(*among), m.field.Name)})
	}
	if !wrapped {
		return all, fields
	}
	outer[0].Type = types.RowOf(fields...)
	return all, outer
}

// addMetadata gives each decoded row the metadata of its message.
func (d *decoder) addMetadata(payload []*vector.Vector) error {
	columns := d.decoded.Columns[len(d.decoded.Columns)-len(d.metadata):]
	for i, m := range d.metadata {
		fields := payload
		if m.outer {
			fields = d.envelope.Columns
		}
		from, row := m.find(fields[m.at])
		for range d.kinds {
			switch {
			case from == nil || from.IsNull(row):
				columns[i].AppendNull()
			case m.unit == 0:
				columns[i].AppendRow(from, row)
			default:
				if err := d.appendTime(columns[i], m.datum, from.Bytes(row)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// find returns the place of the datum in its field, or a nil vector.
func (m datum) find(field *vector.Vector) (*vector.Vector, int) {
	if m.member == "" || field.IsNull(0) {
		return field, 0
	}
	for i := range field.Spans[0].Len() {
		if row := int(field.Spans[0].Start) + i; string(field.Children[0].Bytes(row)) == m.member {
			return field.Children[1], row
		}
	}
	return nil, 0
}

func (d *decoder) appendTime(to *vector.Vector, m datum, text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 64)
	if limit := math.MaxInt64 / m.unit; err == nil && -limit <= n && n <= limit {
		to.Ints = append(to.Ints, n*m.unit)
		return nil
	}
	to.AppendNull()
	return d.noteFault(&connector.BadRecord{
		Field: m.key, Value: string(text), Tolerated: d.ignoreErrors, Cause: errors.New("expected a time since 1970, as a whole number"),
	})
}
