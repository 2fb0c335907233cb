package csv

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// column reads the values of a table's column, or of a part of one.
type column struct {
	vector *vector.Vector
	parser scalar.Parser
	name   string
	typ    types.Type
	// parts are an array's element, or a row's declared fields, with nil for those that are not used.
	parts []*column
}

// newColumn returns the column of a pruned field. declared is its type in the table.
func newColumn(field types.Field, declared types.Type, zone *time.Location) *column {
	c := &column{name: field.Name, typ: field.Type, parts: make([]*column, len(declared.Fields))}
	c.parser = scalar.NewParser(field.Type, zone)
	for _, part := range field.Type.Fields {
		at, name := 0, field.Name
		if declared.Kind == types.Row {
			at, name = declared.FieldIndex(part.Name), name+"."+part.Name
		}
		c.parts[at] = newColumn(types.Field{Name: name, Type: part.Type}, part.Type, zone)
	}
	return c
}

// appendValue appends the value of a field to v. One that does not fit becomes NULL, and is noted.
func (d *decoder) appendValue(c *column, v *vector.Vector, value []byte) {
	switch kind := c.typ.Kind; {
	case d.hasNull && string(value) == d.null, meansNull(kind, value):
		d.appendNull(c, v)
	case kind == types.Array:
		start := v.Children[0].Len()
		if len(value) > 0 {
			for element := range bytes.SplitSeq(value, []byte(d.elementDelimiter)) {
				d.appendValue(c.parts[0], v.Children[0], element)
			}
		}
		v.EndList(start)
	case kind == types.Row:
		d.appendRow(c, v, value)
	default:
		if err := c.parser.Append(v, value); err != nil {
			d.misfit(c, value, withNullHint(err, value))
			d.appendNull(c, v)
		}
	}
}

// withNullHint adds the way on to the fault of a value that is often used for "not available".
func withNullHint(fault error, value []byte) error {
	switch strings.ToLower(string(value)) {
	case "na", "n/a", "#n/a", "none", "nil", "nan", "-", "?":
		return fmt.Errorf("%w; if it means NULL, set 'csv.%s' = '%s'", fault, nullLiteral.Key(), value)
	}
	return fault
}

// meansNull reports whether a field can only be NULL, as it is no value of its column's kind.
func meansNull(kind types.Kind, value []byte) bool {
	if kind.IsText() || kind.IsBinary() || kind == types.Array {
		return false
	}
	value = bytes.TrimSpace(value)
	return len(value) == 0 || kind != types.Row && (string(value) == `\N` || bytes.EqualFold(value, []byte("null")))
}

func (d *decoder) appendRow(c *column, v *vector.Vector, value []byte) {
	delimiter := []byte(d.elementDelimiter)
	if found := bytes.Count(value, delimiter) + 1; found != len(c.parts) {
		d.misfit(c, value, fmt.Errorf("it has %d part(s) separated by '%s', and the ROW has %d field(s)", found, delimiter, len(c.parts)))
		d.appendNull(c, v)
		return
	}
	v.RowCount++
	fields := v.Children
	for _, part := range c.parts {
		var text []byte
		if text, value, _ = bytes.Cut(value, delimiter); part != nil {
			d.appendValue(part, fields[0], text)
			fields = fields[1:]
		}
	}
}

func (d *decoder) appendNull(c *column, v *vector.Vector) {
	if v.AppendNull(); c.typ.NotNull {
		d.refuse(c, nil, scalar.ErrNull)
	}
}

// misfit notes a value that does not fit its column, which is nil for a field that is not used.
func (d *decoder) misfit(c *column, value []byte, cause error) {
	if d.fault == nil {
		if d.fault = (&connector.BadRecord{Value: string(value), Cause: cause}); c != nil {
			d.fault.Field = c.name
		}
	}
}

// refuse notes a fault that a NULL cannot stand in for.
func (d *decoder) refuse(c *column, value []byte, cause error) {
	d.misfit(c, value, cause)
	d.refused = true
}
