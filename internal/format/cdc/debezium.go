package cdc

import (
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var schemaIncluded = option.Bool("schema-include").Default("false").
	Doc("Reads messages that hold a schema and a payload, as Kafka Connect writes them with 'value.converter.schemas.enable'.")

// Debezium is the debezium-json format.
var Debezium = (&tool{
	name:    "debezium-json",
	doc:     "Debezium's changes: the rows before and after, and an op.",
	options: option.Spec{schemaIncluded},
	open:    openDebezium,
	added:   [2]string{`{"before":null,"after":`, `,"op":"c"}`},
	removed: [2]string{`{"before":`, `,"after":null,"op":"d"}`},
	checkWriting: func(options option.Values) error {
		if schemaIncluded.Get(options) {
			return schemaIncluded.Errorf("debezium-json cannot write a schema")
		}
		return nil
	},
}).format()

func openDebezium(options option.Values) ([]types.Field, interpreter) {
	fields := textFields("before", "after", "op")
	if !schemaIncluded.Get(options) {
		return fields, readDebezium
	}
	return []types.Field{{Name: "payload", Type: types.RowOf(fields...)}}, func(d *decoder, envelope []*vector.Vector) error {
		return readDebezium(d, envelope[0].Children)
	}
}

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
