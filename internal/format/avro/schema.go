package avro

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/avro"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
)

type node = avro.SchemaNode

// schema is a parsed schema whose top is a record.
type schema struct {
	parsed *avro.Schema
	root   *node
	named  map[string]*node
}

// laxNames lets a table whose column names Avro would not allow still be read and written.
func laxNames() avro.SchemaOpt { return avro.WithLaxNames(nil) }

func newSchema(parsed *avro.Schema, err error) (*schema, error) {
	if err != nil {
		return nil, err
	}
	s := &schema{parsed: parsed, root: parsed.Root(), named: map[string]*node{}}
	s.collect(s.root)
	if s.record(s.root) == nil {
		return nil, errors.New("the Avro schema is not a record")
	}
	return s, nil
}

func (s *schema) collect(n *node) {
	if n == nil {
		return
	}
	if n.Type == "record" || n.Type == "error" || n.Type == "enum" || n.Type == "fixed" {
		short := n.Name[strings.LastIndexByte(n.Name, '.')+1:]
		s.named[n.Namespace+"."+short], s.named[n.Name], s.named[short] = n, n, n
	}
	for i := range n.Fields {
		s.collect(&n.Fields[i].Type)
	}
	for i := range n.Branches {
		s.collect(&n.Branches[i])
	}
	s.collect(n.Items)
	s.collect(n.Values)
}

var unnamedTypes = []string{
	"null", "boolean", "int", "long", "float", "double", "bytes", "string", "record", "error", "enum", "array", "map", "union", "fixed",
}

// resolve follows a reference to a named type.
func (s *schema) resolve(n *node) *node {
	if named := s.named[n.Type]; named != nil && !slices.Contains(unnamedTypes, n.Type) {
		return named
	}
	return n
}

// required returns the one type of n that is not null, or nil if it has several.
func (s *schema) required(n *node) *node {
	branches := slices.DeleteFunc(slices.Clone(n.Branches), func(branch node) bool { return branch.Type == "null" })
	switch len(branches) {
	case 0:
		return s.resolve(n)
	case 1:
		return s.resolve(&branches[0])
	}
	return nil
}

// record returns the record that n is or may be, or nil. n may be nil.
func (s *schema) record(n *node) *node {
	if n != nil {
		if n = s.required(n); n != nil && (n.Type == "record" || n.Type == "error") {
			return n
		}
	}
	return nil
}

func meaningOf(n *node) physical.Meaning {
	family, unit, _ := strings.Cut(strings.TrimPrefix(n.LogicalType, "local-"), "-")
	scale := map[string]int{"millis": 3, "micros": 6, "nanos": 9}[unit]
	switch {
	case family == "date":
		return physical.Meaning{Kind: types.Date}
	case family == "decimal":
		return physical.Meaning{Kind: types.Decimal, Scale: n.Scale}
	case family == "time" && scale > 0:
		return physical.Meaning{Kind: types.Time, Scale: scale}
	case family == "timestamp" && scale > 0:
		return physical.Meaning{Kind: types.Timestamp, Scale: scale}
	}
	return physical.Meaning{}
}

func (s *schema) columns() ([]types.Field, error) {
	row, err := s.typeOf(s.record(s.root), nil)
	return row.Fields, err
}

var plainKinds = map[string]types.Kind{
	"null": types.Varchar, "boolean": types.Boolean, "int": types.Int, "long": types.BigInt, "float": types.Float,
	"double": types.Double, "bytes": types.Varbinary, "fixed": types.Varbinary, "string": types.Varchar, "enum": types.Varchar,
}

// typeOf is given the names of the enclosing records.
func (s *schema) typeOf(n *node, within []string) (types.Type, error) {
	if n = s.required(n); n == nil {
		return types.Type{}, errors.New("a union of several types has no SQL type, so the table must list its columns")
	}
	switch meaning := meaningOf(n); {
	case meaning.Kind == types.Decimal && n.Precision <= types.MaxDecimalPrecision:
		return types.DecimalOf(n.Precision, n.Scale), nil
	case meaning.Kind == types.Timestamp && !strings.HasPrefix(n.LogicalType, "local-"):
		return types.Sized(types.TimestampLTZ, meaning.Scale), nil
	case meaning.Kind != types.Null && meaning.Kind != types.Decimal:
		return types.Sized(meaning.Kind, meaning.Scale), nil
	case n.Items != nil:
		element, err := s.typeOf(n.Items, within)
		return types.ArrayOf(element), err
	case n.Values != nil:
		value, err := s.typeOf(n.Values, within)
		return types.MapOf(types.Of(types.Varchar), value), err
	case s.record(n) == nil:
		return types.Of(plainKinds[n.Type]), nil
	case slices.Contains(within, n.Namespace+"."+n.Name):
		return types.Type{}, fmt.Errorf("the record %s contains itself, so the table must list its columns", n.Name)
	}
	row := types.RowOf()
	for i, field := range n.Fields {
		t, err := s.typeOf(&n.Fields[i].Type, append(within, n.Namespace+"."+n.Name))
		if err != nil {
			return t, fmt.Errorf("field %s: %w", field.Name, err)
		}
		row.Fields = append(row.Fields, types.Field{Name: field.Name, Type: t})
	}
	return row, nil
}

// tableSchema returns the schema that the options give, or else the one that Flink derives from the columns.
func tableSchema(config connector.FormatConfig) (*schema, error) {
	if text, given := schemaOption.Lookup(config.Options); given {
		declared, err := newSchema(avro.Parse(text, laxNames()))
		if err != nil {
			return nil, schemaOption.Errorf("%v", err)
		}
		return declared, nil
	}
	derived, err := derive(types.RowOf(config.Columns...).Required(), "org.apache.flink.avro.generated.record", legacyTimes.Get(config.Options))
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(derived)
	if err != nil {
		return nil, err
	}
	return newSchema(avro.Parse(string(text), laxNames()))
}

type object = map[string]any

func derive(t types.Type, name string, legacy bool) (any, error) {
	if !t.NotNull && t.Kind != types.Null {
		required, err := derive(t.Required(), name, legacy)
		return []any{"null", required}, err
	}
	unit := map[int]string{3: "-millis", 6: "-micros", 9: "-nanos"}[physical.TimeScale(t)]
	switch k := t.Kind; {
	case k == types.Null, k == types.Boolean, k.IsApproximate():
		return strings.ToLower(k.String()), nil
	case k == types.BigInt:
		return "long", nil
	case k.IsInteger():
		return "int", nil
	case k.IsText():
		return "string", nil
	case k.IsBinary():
		return "bytes", nil
	case k == types.Decimal:
		return object{"type": "bytes", "logicalType": "decimal", "precision": t.Precision, "scale": t.Scale}, nil
	case k == types.Date:
		return object{"type": "int", "logicalType": "date"}, nil
	case k == types.Time && t.Precision <= 3:
		return object{"type": "int", "logicalType": "time-millis"}, nil
	case k == types.Time:
		return object{"type": "long", "logicalType": "time-micros"}, nil
	case k == types.Timestamp && !legacy:
		return object{"type": "long", "logicalType": "local-timestamp" + unit}, nil
	case k.IsTimestamp():
		return object{"type": "long", "logicalType": "timestamp" + unit}, nil
	case k == types.Array:
		items, err := derive(t.Element(), name, legacy)
		return object{"type": "array", "items": items}, err
	case (k == types.Map || k == types.Multiset) && t.Element().Kind.IsText():
		values, err := derive(t.Fields[1].Type, name, legacy)
		return object{"type": "map", "values": values}, err
	case k == types.Row:
		return deriveRecord(t, name, legacy)
	}
	return nil, fmt.Errorf("the Avro format has no type for %s", t.Nullable())
}

func deriveRecord(t types.Type, name string, legacy bool) (any, error) {
	fields := []object{}
	for _, field := range t.Fields {
		derived, err := derive(field.Type, name+"_"+field.Name, legacy)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", field.Name, err)
		}
		fields = append(fields, object{"name": field.Name, "type": derived})
		if !field.Type.NotNull {
			fields[len(fields)-1]["default"] = nil
		}
	}
	dot := strings.LastIndexByte(name, '.')
	return object{"type": "record", "namespace": name[:dot], "name": name[dot+1:], "fields": fields}, nil
}
