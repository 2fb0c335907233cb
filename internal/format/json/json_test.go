package json

import (
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/option"
)

func TestFiles(t *testing.T) {
	const plain, nested = "id INT, name STRING", "r ROW<x INT, y STRING>, a ARRAY<INT>, m MAP<STRING, ROW<z INT>>"
	ignore := []string{"ignore-parse-errors", "true"}
	for _, c := range []formattest.Case{
		{Name: "empty", Columns: plain, Text: " \n\n"},
		{Name: "lines", Columns: plain, Text: "\ufeff{\"id\":1,\"name\":\"a\"}\r\n\r\n{\"name\":\"b\",\"x\":[{\"id\":9}],\"id\":2}\n{}",
			Want: "1|a / 2|b / NULL|NULL"},
		{Name: "pretty", Columns: plain, Text: "{\n  \"id\": 1,\n  \"name\": \"} {\"\n}\n{\n\"x\": [\n{}\n,\n{}],\n\"id\" : 2\n}\n",
			Want: "1|} { / 2|NULL"},
		{Name: "array", Columns: plain, Text: "[\n  {\"id\": 1},\n  {\"name\": \"], [\"}\n]\n", Want: "1|NULL / NULL|], ["},
		{Name: "arrays", Columns: "id INT", Text: `[{"id":1},{"id":2}]{"id":3}[]` + "\n" + `[{"id":4}]`, Want: "1 / 2 / 3 / 4"},
		{Name: "array cut short", Columns: "id INT", Text: `[{"id":1},{"id":2}`, Want: "1 / 2 ! f:1: …cut short"},
		{Name: "array cut at a comma", Columns: "id INT", Text: "[{\"id\":1},\n", Want: "1 ! f:2: …cut short"},
		{Name: "record cut short", Columns: plain, Text: "{\"id\":1}\n{\"id\":3,\"na", Want: "1|NULL ! f:2: …ends before…"},
		{Name: "broken lines", Columns: "id INT", Text: "oops\n{\"id\":\n{\"id\":2}\n{\"id\":3,\n{\"id\":4}\n{\"id\" 5}\n12\n",
			Want: "2 / 4 ! f:1: value \"oops\": …an object… ! f:2: … ! f:4: … ! f:6: value \"5}\": …expected ':'…"},
		{Name: "broken pretty record", Columns: "id INT", Text: "{\n \"x\": [\n  {\"id\":8}\n  {\"id\":9}\n ]\n}\n{\"id\":1}",
			Want: "1 ! f:4: …expected ',' or ']'…"},
		{Name: "exact keys win", Columns: plain,
			Text: `{"ID":1,"Name":"a"}{"NAME":"x","name":"b"}{"name":"c","NAME":"x"}{"name":null,"Name":"x"}{"ID":"x","id":5}`,
			Want: "1|a / NULL|b / NULL|c / NULL|NULL / 5|NULL"},
		{Name: "another column's key", Columns: "id INT, ID INT", Using: "id INT", Text: `{"ID":1}`, Want: "NULL"},
		{Name: "last duplicate wins", Columns: nested,
			Text: `{"r":{"x":1,"y":"a"},"r":{"x":2},"a":[1],"a":null,"m":{"k":{"z":1},"j":{},"k":{"z":3}}}`,
			Want: "(2, NULL)|NULL|{j=(NULL), k=(3)}"},
		{Name: "nested", Columns: nested, Text: `{"a":[1, null ,3],"m":{}} {"r":{"y":"q"},"a":[ ],"m":{"\u006b":null}} {"r":null}`,
			Want: "NULL|[1, NULL, 3]|{} / (NULL, q)|[]|{k=NULL} / NULL|NULL|NULL"},
		{Name: "escapes", Columns: "s STRING", Text: `{"\u0073":"\"\\\/\té\u00e9\ud83d\ude00\ud83d!"}`, Want: "\"\\/\téé😀\ufffd!"},
		{Name: "bad escape", Columns: "s STRING", Text: `{"s":"C:\dir"}`, Want: " ! f:1: field s: …backslash…"},
		{Name: "anything as text", Columns: "s STRING", Text: `{"s":1.50}{"s":true}{"s":{"a": [1.50, 1e2, -0, "\u00e9\/\u001f"]}}`,
			Want: `1.50 / true / {"a":[1.5,100.0,0,"é/\u001F"]}`},
		{Name: "text as anything", Columns: "i INT, d DOUBLE, b BOOLEAN, t DATE",
			Text: `{"i":" -4 ","d":"1.5","b":"yes","t":"2024-02-29"}{"i":3.0,"d":-Infinity,"b":0,"t":"29.02.2024"}`,
			Want: "-4|1.5|TRUE|2024-02-29 / 3|-Infinity|FALSE|2024-02-29"},
		{Name: "misfits", Columns: nested, Text: "{\"r\":{\"x\":3.9}}\n{\"a\":[1]}\n\n{\"a\":7}",
			Want: `NULL|[1]|NULL ! f:1: field r.x: value "3.9": …INT… ! f:4: field a: value "7": …ARRAY<INT>`},
		{Name: "tolerated misfits", Columns: nested, Options: ignore, Text: `{"r":{"x":{},"y":"a"},"a":[1,"x"],"m":[]}`,
			Want: "(NULL, a)|[1, NULL]|NULL ! f:1: field r.x: …"},
		{Name: "unused misfits", Columns: plain + ", r ROW<x INT, y INT>", Using: "r ROW<y INT>",
			Text: "{\"id\":3.9,\"name\":\"\xff\",\"r\":{\"x\":[],\"y\":1}}", Want: "(1)"},
		{Name: "unused but malformed", Columns: "id INT", Text: `{"x":{"a":[1,}},"id":1}`, Want: " ! f:1: …expected a value…"},
		{Name: "not null", Columns: "id INT NOT NULL", Options: ignore, Text: `{}{"id":null}{"id":"x"}{"id":1}`,
			Want: "1 ! f:1: field id: …NOT NULL ! …NOT NULL ! …not a number…"},
		{Name: "missing field", Columns: plain, Options: []string{"fail-on-missing-field", "true"}, Text: `{"id":1,"name":null}{"id":2}`,
			Want: "1|NULL ! f:1: field name: the key is missing…"},
		{Name: "Latin-1", Columns: plain, Text: "{\"name\":\"gr\xfc\xdfe\"}", Want: " ! f:1: field name: …Windows-1252…"},
		{Name: "UTF-16", Columns: "id INT", Text: "\xff\xfe{\x00}\x00\n\x00x\x00", Want: "NULL ! f:2: …"},
		{Name: "deep", Columns: "id INT", Text: `{"x":` + strings.Repeat("[", 5000), Want: " ! f:1: …levels of nesting…"},
	} {
		c.Run(t, Format)
	}
}

func TestMessages(t *testing.T) {
	table := formattest.NewTable(t, Format, "id INT, r ROW<s STRING>")
	got := table.Decode(`{"id":1}`, "", `[{"r":{"s":"a"}},{"id":3}]`, "{\"id\":4,\n{\"id\":5}", `{"id":"x"}`, `{"id":6}`)
	formattest.Expect(t, got.String(), "1|NULL / NULL|(a) / 3|NULL / 6|NULL ! value…not valid JSON… ! field id…")
	formattest.Expect(t, strings.Join(got.Raw, " "), "{\"id\":4,\n{\"id\":5} {\"id\":\"x\"}")
}

func TestWriting(t *testing.T) {
	const columns = "s STRING, d DOUBLE, m DECIMAL(5, 2), ts TIMESTAMP(3), l TIMESTAMP_LTZ(3), y BYTES, a ARRAY<ROW<f FLOAT>>, k MAP<STRING, DATE>"
	const written = `{"s":"\"é\n\u001F","d":1.0E10,"m":1E+2,"ts":"2024-01-02 10:00:00.12","l":"2023-11-14 22:13:20Z","y":"aGk=",` +
		`"a":[{"f":0.1},null,{"f":"NaN"}],"k":{"x":"2024-01-02","y":null}}` + "\n"
	table := formattest.NewTable(t, Format, columns)
	got, _ := table.Write(t, table.Decode(written).Rows)
	formattest.Expect(t, got, written)

	table = formattest.NewTable(t, Format, columns,
		"encode.ignore-null-fields", "true", "encode.decimal-as-plain-number", "true", "timestamp-format.standard", "ISO-8601")
	got, _ = table.Write(t, table.Decode(`{"m":100,"ts":"2024-01-02 10:00:00"}{}`).Rows)
	formattest.Expect(t, got, `{"m":100.00,"ts":"2024-01-02T10:00:00"}`+"\n{}\n")
}

func TestWritingNullKeys(t *testing.T) {
	for mode, want := range map[string]string{
		"FAIL": "field k: …NULL key…", "DROP": `{"k":{"b":2}}` + "\n", "LITERAL": `{"k":{"?":1,"b":2}}` + "\n",
	} {
		table := formattest.NewTable(t, Format, "k MAP<STRING, INT>", "map-null-key.mode", mode, "map-null-key.literal", "?")
		rows := table.Decode(`{"k":{"a":1,"b":2}}`).Rows
		rows.Columns[0].Children[0].SetNull(0)
		got, bad := table.Write(t, rows)
		formattest.Expect(t, got+strings.Join(bad, ""), want)
	}
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]connector.FormatConfig{
		"column m: …only strings for keys…": {Columns: formattest.Columns(t, "m ARRAY<MAP<INT, INT>>")},
		"…cannot both be true":              {Options: option.Values{"fail-on-missing-field": "true", "ignore-parse-errors": "true"}},
	} {
		formattest.ExpectError(t, Format.Check(config), want)
	}
}
