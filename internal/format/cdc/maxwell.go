package cdc

import (
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Maxwell is the maxwell-json format.
var Maxwell = (&tool{
	name: "maxwell-json",
	doc:  "Maxwell's changes: a row, the old values of its changed fields, and a type.",
	open: func(option.Values) ([]types.Field, interpreter) {
		return textFields("data", "old", "type"), readMaxwell
	},
	metadata: []datum{
		plainDatum("database", "database", textType),
		plainDatum("table", "table", textType),
		plainDatum("primary-key-columns", "primary_key_columns", textsType),
		timeDatum("ingestion-timestamp", "ts", seconds),
	},
	added:   [2]string{`{"data":`, `,"type":"insert"}`},
	removed: [2]string{`{"data":`, `,"type":"delete"}`},
}).format()

func readMaxwell(d *decoder, envelope []*vector.Vector) error {
	row, old, change := textAt(envelope[0], 0), textAt(envelope[1], 0), textAt(envelope[2], 0)
	switch string(change) {
	case "insert":
		return d.add(vector.Insert, "data", row)
	case "update":
		return d.update(row, old)
	case "delete":
		return d.add(vector.Delete, "data", row)
	}
	return bad("type", change, "expected insert, update or delete")
}
