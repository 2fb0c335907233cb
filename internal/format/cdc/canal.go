package cdc

import (
	"fmt"
	"regexp"

	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var (
	databaseFilter = option.New("database.include", "pattern", parsePattern).
			Doc("A regular expression. Only the changes of databases whose whole name matches are read.")
	tableFilter = option.New("table.include", "pattern", parsePattern).
			Doc("A regular expression. Only the changes of tables whose whole name matches are read.")
)

// Canal is the canal-json format.
var Canal = (&tool{
	name:    "canal-json",
	doc:     "Canal's changes: some rows, the old values of their changed fields, and a type.",
	options: option.Spec{databaseFilter, tableFilter},
	open:    openCanal,
	metadata: []datum{
		plainDatum("database", "database", textType),
		plainDatum("table", "table", textType),
		plainDatum("sql-type", "sqlType", types.MapOf(textType, types.Of(types.Int))),
		plainDatum("pk-names", "pkNames", textsType),
		timeDatum("ingestion-timestamp", "ts", milliseconds),
		timeDatum("event-timestamp", "es", milliseconds),
	},
	added:   [2]string{`{"data":[`, `],"type":"INSERT"}`},
	removed: [2]string{`{"data":[`, `],"type":"DELETE"}`},
}).format()

func parsePattern(text string) (*regexp.Regexp, error) {
	pattern, err := regexp.Compile("^(?:" + text + ")$")
	if err != nil {
		return nil, fmt.Errorf("expected a regular expression: %w", err)
	}
	return pattern, nil
}

func openCanal(options option.Values) ([]types.Field, interpreter) {
	fields := append(textFields("database", "table", "type"), types.Field{Name: "data", Type: textsType}, types.Field{Name: "old", Type: textsType})
	filters := []*regexp.Regexp{databaseFilter.Get(options), tableFilter.Get(options)}
	return fields, func(d *decoder, envelope []*vector.Vector) error {
		for i, filter := range filters {
			if filter != nil && !filter.Match(textAt(envelope[i], 0)) {
				return nil
			}
		}
		return readCanal(d, textAt(envelope[2], 0), envelope[3], envelope[4])
	}
}

func readCanal(d *decoder, change []byte, data, old *vector.Vector) (err error) {
	kind := vector.Insert
	switch string(change) {
	case "CREATE":
		return nil
	case "INSERT":
	case "UPDATE":
		kind = vector.UpdateAfter
	case "DELETE":
		kind = vector.Delete
	default:
		return bad("type", change, "expected INSERT, UPDATE, DELETE or CREATE")
	}
	rows := data.Spans[0].Len()
	switch {
	case data.IsNull(0):
		return bad("data", nil, "expected the rows that changed")
	case kind == vector.UpdateAfter && old.Spans[0].Len() != rows:
		return bad("old", nil, "expected the old values of each row")
	}
	for i := 0; i < rows && err == nil; i++ {
		row := textAt(data.Children[0], int(data.Spans[0].Start)+i)
		if kind == vector.UpdateAfter {
			err = d.update(row, textAt(old.Children[0], int(old.Spans[0].Start)+i))
		} else {
			err = d.add(kind, "data", row)
		}
	}
	return err
}
