package cdc

import (
	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var schemaIncluded = option.Bool("schema-include").Default("false").
	Doc("Reads messages that hold a schema and a payload, as Kafka Connect writes them with 'value.converter.schemas.enable'.")

var sourceField = types.Field{Name: "source", Type: types.MapOf(textType, textType)}

// Debezium is the debezium-json format.
var Debezium = (&tool{
	name:    "debezium-json",
	doc:     "Debezium's changes: the rows before and after, and an op.",
	options: option.Spec{schemaIncluded},
	open: func(option.Values) ([]types.Field, interpreter) {
		return textFields("before", "after", "op"), readDebezium
	},
	wrapped: schemaIncluded.Get,
	metadata: []datum{
		{key: "schema", field: types.Field{Name: "schema", Type: textType}, outer: true},
		timeDatum("ingestion-timestamp", "ts_ms", milliseconds),
		{key: "source.timestamp", field: sourceField, member: "ts_ms", unit: milliseconds},
		{key: "source.database", field: sourceField, member: "db"},
		{key: "source.schema", field: sourceField, member: "schema"},
		{key: "source.table", field: sourceField, member: "table"},
		{key: "source.properties", field: sourceField},
	},
	added:   [2]string{`{"before":null,"after":`, `,"op":"c"}`},
	removed: [2]string{`{"before":`, `,"after":null,"op":"d"}`},
	checkWriting: func(config connector.FormatConfig) error {
		if schemaIncluded.Get(config.Options) {
			return schemaIncluded.Errorf("debezium-json cannot write a schema")
		}
		return nil
	},
}).format()

func readDebezium(d *decoder, envelope []*vector.Vector) error {
	before, after, op := textAt(envelope[0], 0), textAt(envelope[1], 0), textAt(envelope[2], 0)
	switch string(op) {
	case "c", "r":
		return d.add(vector.Insert, "after", after)
	case "u", "d":
	case "":
		return bad("op", nil, "it is missing; 'debezium-json.schema-include' must be true exactly if messages have a schema and a payload")
	default:
		return bad("op", op, "expected c, r, u or d")
	}
	switch {
	case before == nil:
		return bad("before", nil, "an update or deletion needs the old row; in PostgreSQL, set the table's REPLICA IDENTITY to FULL")
	case op[0] == 'd':
		return d.add(vector.Delete, "before", before)
	}
	if err := d.add(vector.UpdateBefore, "before", before); err != nil {
		return err
	}
	return d.add(vector.UpdateAfter, "after", after)
}
