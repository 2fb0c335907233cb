package csv

import (
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/option"
)

const stock = "id INT, name STRING, qty INT"

var ignore = []string{"ignore-parse-errors", "true"}

func TestRecords(t *testing.T) {
	const texts = "id INT, a STRING, b STRING"
	for _, c := range []formattest.Case{
		{Name: "empty", Columns: stock},
		{Name: "quotes", Columns: texts, Text: "1,\"a, b\",\"say \"\"hi\"\"\"\n2,\"two\r\nlines\" ,\"\"\n\"3\", \"x\",mid\"quote\n4,,",
			Want: "1|a, b|say \"hi\" / 2|two\r\nlines| / 3| \"x\"|mid\"quote / 4||"},
		{Name: "Windows", Columns: texts, Text: "\ufeff1,a,b\r\n\r\n  \r\n2,c,\"d\"\r\r\n3,e,\n4,f,g\r", Want: "1|a|b / 2|c|d / 3|e| / 4|f|g"},
		{Name: "old Mac", Columns: stock, Text: "1,a,2\r3,b,x\r", Want: "1|a|2 ! f:2: field qty…"},
		{Name: "types", Columns: "b BOOLEAN, d DOUBLE, m DECIMAL(5, 2), ts TIMESTAMP(1)",
			Text: "true,1.5,12.3,2024-02-29 10:11:12.55\r\n\"false\",\"1,5\",\"7\",\"2024-02-29T10:11:12Z\"\r\n, ,NULL,\\N\r\n",
			Want: "TRUE|1.5|12.30|2024-02-29 10:11:12.5 / FALSE|1.5|7.00|2024-02-29 10:11:12.0 / NULL|NULL|NULL|NULL"},
		{Name: "punctuation", Columns: texts, Options: []string{"field-delimiter", "§", "quote-character", "'"},
			Text: "1§'a§''b'§\"¢\"\n", Want: "1|a§'b|\"¢\""},
		{Name: "no quotes", Columns: texts, Options: []string{"field-delimiter", `\t`, "disable-quote-character", "true"},
			Text: "1\t\"a\t\"b\"\n2\t\x00c\x00\td\n", Want: "1|\"a|\"b\" / 2|\x00c\x00|d"},
		{Name: "a delimiter that numbers have", Columns: "a DOUBLE, b DOUBLE", Options: []string{"field-delimiter", "."},
			Text: "1.2\n1.2.3\n", Want: "1.0|2.0 ! f:2: …"},
		{Name: "escapes", Columns: texts, Options: []string{"escape-character", `\`},
			Text: "1,a\\,b,c\\\\d\\t\n2,\"\\\"q\"\"\",x\\\ny\n", Want: "1|a,b|c\\d\t / 2|\"q\"|x\ny"},
		{Name: "null literal", Columns: stock, Options: []string{"null-literal", "-1"}, Text: "-1,-1,\"-1\"\n2,,-10\n",
			Want: "NULL|NULL|NULL / 2||-10"},
		{Name: "comments", Columns: stock, Options: []string{"allow-comments", "true"}, Text: "# a,\"b\n1,#a,2\n #3,c,4\n", Want: "1|#a|2"},
		{Name: "parts", Columns: "a ARRAY<INT>, r ROW<s STRING, n INT>", Text: "1;;3,a;\n,\n7,b\n",
			Want: "[1, NULL, 3]|(a, NULL) / []|NULL ! f:3: field r: …1 part(s)…"},
		{Name: "unused", Columns: "id INT, r ROW<a INT, b INT>, s STRING", Using: "r ROW<b INT>", Text: "x,y;2,\"\xff\n\"\n", Want: "(2)"},
		{Name: "misfits", Columns: stock, Text: "1,\"a\nb\",2\n2,b,lots\n3,gr\xfc\xdfe,1\n",
			Want: "1|a\nb|2 ! f:3: field qty: value \"lots\": … ! f:4: field name: …Windows-1252…"},
		{Name: "not available", Columns: stock, Text: "1,a,N/A", Want: " ! f:1: …'csv.null-literal' = 'N/A'"},
		{Name: "counts", Columns: stock, Text: "1,a,10,,\n2,b\n3,c,30,x\n4;d;40\n",
			Want: "1|a|10 ! f:2: …2 field(s), and the table has 3… ! f:3: …4 field(s)… ! f:4: …'csv.field-delimiter' = ';'…"},
		{Name: "tolerated", Columns: stock, Options: ignore, Text: "1,a,x\n2,b\n3,c,30,x\n", Want: "1|a|NULL / 2|b|NULL ! f:1… ! f:2… ! f:3…"},
		{Name: "not null", Columns: "id INT NOT NULL, s STRING", Options: ignore, Text: "1,a\n,b\n", Want: "1|a ! f:2: field id: …NOT NULL"},
		{Name: "bad quotes", Columns: stock, Options: ignore, Text: "1,\"a\"b,2\n2,b,3\n3,\"c,4\n4,d,5\n",
			Want: "2|b|3 ! f:1: field name: …follows… ! f:3: field name: …never closed"},
	} {
		c.Run(t, Format)
	}
}

func TestHeaders(t *testing.T) {
	for _, c := range []formattest.Case{
		{Name: "any case and order", Columns: stock, Text: "QTY, Name ,extra,\"id\",\n10,ann,x,1\n", Want: "1|ann|10"},
		{Name: "spaced", Columns: stock, Text: "id, name, qty\n1, \"a, b\", 2\n3, c d, 4\n", Want: "1|a, b|2 / 3|c d|4"},
		{Name: "empty rows", Columns: stock, Text: "id;name;qty\r\n;;\r\n;a;\r\n;;", Want: "NULL|a|NULL"},
		{Name: "alone", Columns: stock, Text: "id,name,qty"},
		{Name: "titles", Columns: stock, Text: "Stock report;;\n\"Monday\n\nid;name;qty\n1;a, b;10\n2;c;x\n", Want: "1|a, b|10 ! f:6: …"},
		{Name: "ten titles", Columns: stock, Text: strings.Repeat("title\n", 10) + "id\tname\tqty\n1\ta\t2\n", Want: "1|a|2"},
		{Name: "eleven titles", Columns: stock, Text: strings.Repeat("title\n", 11) + "id,name,qty\n", Want: " ! f:1: … ! f:12: …"},
		{Name: "below data", Columns: stock, Text: "1,a,2\nid,name,qty\n", Want: "1|a|2 ! f:2: …"},
		{Name: "a set delimiter holds", Columns: stock, Options: []string{"field-delimiter", ","}, Text: "id;name;qty\n", Want: " ! f:1: …"},
		{Name: "exact case first", Columns: "a STRING, A STRING", Text: "A,a\n1,2\n", Want: "2|1"},
		{Name: "missing", Columns: stock, Options: ignore, Text: "id,nme,qty\n1,a,2\n", Want: " ! f:1: the header has no column name…\"nme\"?"},
		{Name: "missing among texts", Columns: "a STRING, b STRING, c STRING", Text: "a,b,d\n", Want: " ! f:1: the header has no column c…"},
		{Name: "data that has names", Columns: "id INT, a STRING, b STRING", Text: "1,a,b\n", Want: "1|a|b"},
		{Name: "repeated", Columns: stock, Text: "id,name,qty,qty\n", Want: " ! f:1: …qty twice…"},
		{Name: "UTF-16", Columns: "a INT, b INT", Text: "\xfe\xff\x00b\x00\t\x00a\x00\n\x001\x00\t\x002", Want: "2|1"},
	} {
		c.Run(t, Format)
	}
}

func TestWhatIsPassedOverIsReported(t *testing.T) {
	var notes []string
	table := formattest.NewTable(t, Format, stock)
	table.Config.Scan.Notify = func(note string) { notes = append(notes, note) }
	table.Read(t, formattest.NewFile("Stock\nMonday\n\nid,name,qty\n,,\n,,\n"), 0, nil)
	formattest.Expect(t, strings.Join(notes, "\n"), `f: passed over 2 title line(s) above the header on line 4, starting with "Stock"
f: lines with nothing but delimiters are passed over as empty`)
}

func TestMessagesHaveNoHeader(t *testing.T) {
	got := formattest.NewTable(t, Format, stock).Decode("id,name,qty", "1,a,2", "", "3,\"b\",4\r\n")
	formattest.Expect(t, got.String(), "1|a|2 / 3|b|4 ! field id…")
	formattest.Expect(t, got.Raw[0], "id,name,qty")
}

func TestWriting(t *testing.T) {
	const columns = "s STRING, d DOUBLE, m DECIMAL(5, 2), ts TIMESTAMP(3), a ARRAY<STRING>, r ROW<x INT, y DATE>"
	for _, c := range []struct {
		columns, text string
		options       []string
	}{
		{columns, "\"a b\",1.0E10,1E+2,\"2024-01-02 10:00:00.12\",c;d,1;2024-01-02\n\"abcdefghijklmnopqrstuvwxyz\",,,,,\n", nil},
		{columns, `"q""\\"|NaN|100|n/a|"a;n/a"|n/a` + "\n",
			[]string{"field-delimiter", "|", "escape-character", `\`, "null-literal", "n/a", scientificDecimals.Key(), "false"}},
		{"n INT", "1\n\"\"\n", nil},
	} {
		table := formattest.NewTable(t, Format, c.columns, c.options...)
		got, _ := table.Write(t, table.Decode(c.text).Rows)
		formattest.Expect(t, got, c.text)
	}
}

func TestWhatWouldNotReadBackIsRejected(t *testing.T) {
	const columns = "s STRING, a ARRAY<STRING>"
	rows := formattest.NewTable(t, Format, columns, "array-element-delimiter", "|").Decode("\"a,b\",c\nd,e;f\ng,h").Rows
	got, bad := formattest.NewTable(t, Format, columns, "disable-quote-character", "true").Write(t, rows)
	formattest.Expect(t, got+strings.Join(bad, "\n"), "g,h\nfield s: …without quotes…\nfield a: …read back as two…")
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]connector.FormatConfig{
		"column m: …MAP<STRING, INT>…":  {Columns: formattest.Columns(t, "m MAP<STRING, INT>")},
		"column a: …ARRAY<ARRAY<INT>>…": {Columns: formattest.Columns(t, "a ARRAY<ARRAY<INT>>")},
		"…cannot be set when…":          {Options: option.Values{"disable-quote-character": "true", "quote-character": "'"}},
		"…must differ…":                 {Options: option.Values{"field-delimiter": `"`}},
	} {
		formattest.ExpectError(t, Format.Check(config), want)
	}
}
