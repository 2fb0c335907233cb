package cdc

import (
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
)

const parts = "id INT, qty INT"

func TestDebezium(t *testing.T) {
	const halfBad = `{"before":{"id":1,"qty":2},"after":{"id":1,"qty":"x"},"op":"u"}`
	const wrapped = `{"schema":{},"payload":{"after":{"id":1},"op":"r"}}`
	for _, c := range []formattest.Case{
		{Name: "changes", Columns: parts, Text: `{"before":null,"after":{"id":1,"qty":2},"op":"c"}
{"op":"u","before":{"id":1,"qty":2},"after":{"id":1}}
{"before":{"id":1},"after":null,"op":"d"}`, Want: "1|2 / -U 1|2 / +U 1|NULL / -D 1|NULL"},
		{Name: "exact decimals", Columns: "m DECIMAL(22, 2)", Text: `{"after":{"m":12345678901234567890.12},"op":"c"}`,
			Want: "12345678901234567890.12"},
		{Name: "no half update", Columns: parts, Text: "\n" + halfBad, Want: ` ! f:2: field qty: value "x"…`},
		{Name: "tolerated", Columns: parts, Options: []string{"ignore-parse-errors", "true"}, Text: halfBad + "\noops\n" + `{"op":"x"}`,
			Want: `-U 1|2 / +U 1|NULL ! f:1: field qty… ! f:2: … ! f:3: field op: value "x"…`},
		{Name: "no old row", Columns: parts, Text: `{"after":{},"op":"u"}`, Want: " ! f:1: …REPLICA IDENTITY…"},
		{Name: "schema", Columns: parts, Options: []string{"schema-include", "true"}, Text: wrapped, Want: "1|NULL"},
		{Name: "unexpected schema", Columns: parts, Text: wrapped, Want: " ! f:1: …schema-include…"},
	} {
		c.Run(t, Debezium)
	}
	formattest.Expect(t, formattest.NewTable(t, Debezium, parts).Decode("", `{"after":{"id":1},"op":"c"}`).String(), "1|NULL")
}

func TestCanal(t *testing.T) {
	for _, c := range []formattest.Case{
		{Name: "rows that change different columns", Columns: parts,
			Text: `{"type":"UPDATE","data":[{"id":"1","qty":"7"},{"id":"3","qty":"9"}],"old":[{"qty":null},{"id":"2"}]}`,
			Want: "-U 1|NULL / +U 1|7 / -U 2|9 / +U 3|9"},
		{Name: "filters", Columns: parts, Options: []string{"database.include", "shop", "table.include", "par.*"},
			Text: `{"type":"INSERT","data":[{"id":"not a number"}],"database":"shop","table":"spare_parts"}
{"type":"CREATE","data":null,"database":"shop","table":"parts"}
{"type":"DELETE","data":[{"id":1},{"id":2}],"database":"shop","table":"parts"}`, Want: "-D 1|NULL / -D 2|NULL"},
		{Name: "malformed", Columns: parts, Text: `{"type":"UPDATE","data":[{}]}{"type":"TRUNCATE"}{"type":"INSERT","data":[{},1]}`,
			Want: " ! f:1: field old… ! f:1: field type… ! f:1: field data…"},
	} {
		c.Run(t, Canal)
	}
}

func TestMaxwell(t *testing.T) {
	formattest.Case{Name: "changes", Columns: parts, Using: "qty INT", Text: `{"type":"insert","data":{"id":1,"qty":2}}
{"type":"update","data":{"id":1,"qty":3},"old":{"qty":2}}
{"type":"update","data":{"id":2,"qty":3},"old":{ }}
{"type":"delete","data":{"id":2,"qty":3}}`, Want: "2 / -U 2 / +U 3 / -U 3 / +U 3 / -D 3"}.Run(t, Maxwell)
}

func TestWriting(t *testing.T) {
	update := formattest.NewTable(t, Maxwell, "n INT").Decode(`{"type":"update","data":{"n":2},"old":{"n":1}}`).Rows
	for format, want := range map[*connector.Format]string{
		Debezium: `{"before":{"n":1},"after":null,"op":"d"}` + "\n" + `{"before":null,"after":{"n":2},"op":"c"}` + "\n",
		Canal:    `{"data":[{"n":1}],"type":"DELETE"}` + "\n" + `{"data":[{"n":2}],"type":"INSERT"}` + "\n",
		Maxwell:  `{"data":{"n":1},"type":"delete"}` + "\n" + `{"data":{"n":2},"type":"insert"}` + "\n",
	} {
		table := formattest.NewTable(t, format, "n INT")
		got, _ := table.Write(t, update)
		formattest.Expect(t, got, want)
		formattest.Expect(t, table.ReadEveryWay(t, got).String(), "-D 1 / 2")
	}
}

func TestMetadata(t *testing.T) {
	const later, earlier = "1970-01-01 00:00:02.500", "1970-01-01 00:00:01.000"
	const ofChange = later + "|" + earlier + "|shop|NULL|parts|{ts_ms=1000, db=shop, schema=NULL, table=parts}"
	const ofCanal = "|shop|parts|{n=4}|[n]|" + later + "|" + earlier
	const change = `{"after":{"n":1},"op":"c","ts_ms":2500,"source":{"ts_ms":1000,"db":"shop","schema":null,"table":"parts"}}`
	for _, c := range []struct {
		format        *connector.Format
		options       []string
		message, want string
	}{
		{Debezium, nil, change, "1|NULL|" + ofChange},
		{Debezium, []string{"schema-include", "true"}, `{"schema":{"a":1},"payload":` + change + `}`, `1|{"a":1}|` + ofChange},
		{Debezium, nil, `{"before":{"n":1},"op":"d"}`, "-D 1|NULL|NULL|NULL|NULL|NULL|NULL|NULL"},
		{Canal, nil, `{"type":"INSERT","data":[{"n":1},{"n":2}],"database":"shop","table":"parts","sqlType":{"n":4},"pkNames":["n"],"ts":2500,"es":1000}`,
			"1" + ofCanal + " / 2" + ofCanal},
		{Maxwell, nil, `{"type":"insert","data":{"n":1},"database":"shop","table":"parts","primary_key_columns":["n"],"ts":3}`,
			"1|shop|parts|[n]|1970-01-01 00:00:03.000"},
		{Maxwell, nil, `{"type":"insert","data":{"n":1},"ts":"soon"}`, " ! …ingestion-timestamp…"},
		{Maxwell, []string{"ignore-parse-errors", "true"}, `{"type":"insert","data":{"n":1},"ts":1e99}`, "1|NULL|NULL|NULL|NULL ! …ingestion-timestamp…"},
	} {
		table := formattest.NewTable(t, c.format, "n INT", c.options...)
		table.Config.Scan.Metadata = c.format.Metadata
		formattest.Expect(t, table.Decode(c.message).String(), c.want)
	}
}
