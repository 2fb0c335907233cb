package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twmb/avro"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// reader appends one value to a column.
type reader func(in *input, v *vector.Vector) error

// decoder reads records that were written with one schema. Its readers may be shared.
type decoder struct {
	read reader
	skip skipper

	in  input
	row vector.Vector
}

// resolution reads what one schema wrote into columns, with the aliases and defaults of the table's own.
type resolution struct {
	written, own *schema
	skippers     map[*node]*[]skipper
}

func newDecoder(written, own *schema, columns []types.Field) (*decoder, error) {
	if names := own.record(own.root).Fields; !sharesAField(written.record(written.root), names) {
		var theirs []string
		for _, field := range written.record(written.root).Fields {
			theirs = append(theirs, field.Name)
		}
		return nil, fmt.Errorf("the Avro schema has none of the table's columns; it has %v%s", theirs, suggest.Hint(names[0].Name, theirs))
	}
	r := resolution{written, own, map[*node]*[]skipper{}}
	read, err := r.reader(written.root, own.root, types.RowOf(columns...).Required())
	return &decoder{read: read, skip: written.skipperOf(written.root, r.skippers)}, err
}

func sharesAField(written *node, own []avro.SchemaField) bool {
	return len(own) == 0 || slices.ContainsFunc(own, func(field avro.SchemaField) bool { return writtenAs(written, field) >= 0 })
}

func writtenAs(written *node, own avro.SchemaField) int {
	for _, name := range append([]string{own.Name}, own.Aliases...) {
		if at := slices.IndexFunc(written.Fields, func(field avro.SchemaField) bool { return field.Name == name }); at >= 0 {
			return at
		}
	}
	return -1
}

func (d *decoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	return d.decodeMessage(message, message, out, reject)
}

func (d *decoder) decodeMessage(payload, message []byte, out *vector.Batch, reject connector.Reject) error {
	rest, err := d.readRecord(payload, out)
	if err == nil && len(rest) > 0 {
		err = errors.New("the message goes on after its record, so it was written with another schema")
	}
	if err == nil {
		out.EndRow(vector.Insert)
		return nil
	}
	return discard(err, message, out, reject)
}

func (d *decoder) readRecord(data []byte, out *vector.Batch) (rest []byte, err error) {
	d.in, d.row.Children, d.row.Type.NotNull = input{data: data}, out.Columns, true
	if err = d.read(&d.in, &d.row); d.in.broken {
		err = errMalformed
	}
	return d.in.data, err
}

func discard(err error, raw []byte, out *vector.Batch, reject connector.Reject) error {
	physical.Discard(out)
	bad := physical.Within("", err)
	bad.Raw = raw
	return reject(bad)
}

// reader is given the table's own schema for the value, or nil.
func (r resolution) reader(n, own *node, t types.Type) (reader, error) {
	n = r.written.resolve(n)
	if own != nil {
		own = r.own.required(own)
	}
	if own == nil {
		own = new(node)
	}
	switch {
	case n.Type == "union":
		return r.unionReader(n, own, t)
	case n.Items != nil && t.Kind == types.Array:
		element, err := r.reader(n.Items, own.Items, t.Element())
		return listReader(element), err
	case n.Values != nil && (t.Kind == types.Map || t.Kind == types.Multiset) && t.Element().Kind.IsText():
		value, err := r.reader(n.Values, own.Values, t.Fields[1].Type)
		return listReader(scalarReader(&node{Type: "string"}, t.Element()), value), err
	case r.written.record(n) != nil && t.Kind == types.Row:
		return r.recordReader(n, own, t.Fields)
	}
	if read := scalarReader(n, t); read != nil {
		return read, nil
	}
	return nil, fmt.Errorf("the Avro type %s does not suit %s", describe(n), t.Nullable())
}

func describe(n *node) string {
	if n.LogicalType != "" {
		return n.LogicalType
	}
	return n.Type
}

// unionReader makes a bad record of a branch that does not suit the column, as long as another does.
func (r resolution) unionReader(n, own *node, t types.Type) (reader, error) {
	branches := make([]reader, len(n.Branches))
	var misfit error
	suits := false
	for i := range branches {
		read, err := r.reader(&n.Branches[i], own, t)
		if branches[i] = read; err != nil {
			misfit, branches[i] = err, func(*input, *vector.Vector) error { return err }
		} else if n.Branches[i].Type != "null" {
			suits = true
		}
	}
	if !suits && misfit != nil {
		return nil, misfit
	}
	return func(in *input, v *vector.Vector) error {
		if i := in.index(len(branches)); !in.broken {
			return branches[i](in, v)
		}
		return errMalformed
	}, nil
}

func listReader(parts ...reader) reader {
	return func(in *input, v *vector.Vector) error {
		first := v.Children[0].Len()
		for count := in.items(); count > 0; count = in.items() {
			for ; count > 0 && !in.broken; count-- {
				for c, part := range parts {
					if err := part(in, v.Children[c]); err != nil {
						return err
					}
				}
			}
		}
		v.EndList(first)
		return nil
	}
}

// step reads a written field into a column, skips it, or fills a column that was not written.
type step struct {
	name   string
	column int
	read   reader
	skip   skipper
}

func (r resolution) recordReader(n, own *node, columns []types.Field) (reader, error) {
	steps := make([]step, len(n.Fields))
	for c, column := range columns {
		ownField := avro.SchemaField{Name: column.Name}
		if at := writtenAs(own, ownField); at >= 0 {
			ownField = own.Fields[at]
		}
		var err error
		next := step{name: column.Name, column: c}
		if at := writtenAs(n, ownField); at >= 0 && steps[at].read == nil {
			next.read, err = r.reader(&n.Fields[at].Type, &ownField.Type, column.Type)
			steps[at] = next
		} else {
			next.read, err = r.defaultReader(ownField, column.Type)
			steps = append(steps, next)
		}
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", column.Name, err)
		}
	}
	for i := range n.Fields {
		if steps[i].read == nil {
			steps[i].skip = r.written.skipperOf(&n.Fields[i].Type, r.skippers)
		}
	}
	return func(in *input, v *vector.Vector) error {
		v.RowCount++
		for i := range steps {
			if s := &steps[i]; s.skip != nil {
				s.skip(in)
			} else if err := s.read(in, v.Children[s.column]); err != nil {
				return physical.Within(s.name, err)
			}
		}
		return nil
	}, nil
}

func (r resolution) defaultReader(own avro.SchemaField, t types.Type) (reader, error) {
	if !own.HasDefault {
		return nil, errors.New("the Avro schema lacks it, and it has no default")
	}
	if own.Default == nil {
		return scalarReader(&node{Type: "null"}, t), nil
	}
	alone, err := own.Type.Schema(laxNames())
	if err != nil {
		return nil, err
	}
	encoded, err := alone.Encode(own.Default)
	if err != nil {
		return nil, err
	}
	read, err := resolution{r.own, r.own, r.skippers}.reader(&own.Type, &own.Type, t)
	return func(_ *input, v *vector.Vector) error { return read(&input{data: encoded}, v) }, err
}

// scalarReader returns nil if a column of type t cannot hold the values of n.
func scalarReader(n *node, t types.Type) reader {
	putInteger, putBytes := physical.Integers(meaningOf(n), t), physical.Bytes(meaningOf(n), t)
	switch {
	case n.Type == "null":
		return func(_ *input, v *vector.Vector) error { return physical.AppendNull(v) }
	case n.Type == "boolean" && t.Kind == types.Boolean:
		return func(in *input, v *vector.Vector) error { v.Bools = append(v.Bools, in.take(1)[0] != 0); return nil }
	case (n.Type == "int" || n.Type == "long") && putInteger != nil:
		return func(in *input, v *vector.Vector) error { return putInteger(v, in.long()) }
	case n.Type == "float" && t.Kind.IsApproximate():
		return func(in *input, v *vector.Vector) error {
			v.Floats = append(v.Floats, float64(math.Float32frombits(binary.LittleEndian.Uint32(in.take(4)))))
			return nil
		}
	case n.Type == "double" && t.Kind == types.Double:
		return func(in *input, v *vector.Vector) error {
			v.Floats = append(v.Floats, math.Float64frombits(binary.LittleEndian.Uint64(in.take(8))))
			return nil
		}
	case (n.Type == "string" || n.Type == "bytes") && putBytes != nil:
		return func(in *input, v *vector.Vector) error { return putBytes(v, in.bytes()) }
	case n.Type == "fixed" && putBytes != nil:
		return func(in *input, v *vector.Vector) error { return putBytes(v, in.take(int64(n.Size))) }
	case n.Type == "enum" && t.Kind.IsText() && len(n.Symbols) > 0:
		return func(in *input, v *vector.Vector) error {
			v.AppendString(n.Symbols[in.index(len(n.Symbols))])
			return nil
		}
	}
	return nil
}
