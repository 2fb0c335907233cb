package raw

import (
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
)

func TestFiles(t *testing.T) {
	for _, c := range []formattest.Case{
		{Name: "lines", Columns: "s STRING", Text: "\ufeffa\n\nb\r\nc", Want: "a /  / b / c"},
		{Name: "not UTF-8", Columns: "s STRING", Text: "a\n\xe9\n", Want: "a ! f:2: field s: …'raw.charset'…"},
		{Name: "Latin-1", Columns: "s STRING", Options: []string{"charset", "ISO-8859-1"}, Text: "\xff\xfe\xe9\n", Want: "ÿþé"},
		{Name: "no lines", Columns: "s STRING", Options: []string{"charset", "UTF-16LE"}, Want: " ! …cannot be divided into lines…"},
		{Name: "bytes", Columns: "b BYTES", Text: "\xff\xfe\n", Want: "\xff\xfe"},
		{Name: "numbers", Columns: "n SMALLINT", Text: "\x01\r\n\x01\n", Want: "269 ! f:2: …1 byte(s)…"},
	} {
		c.Run(t, Format)
	}
}

func TestMessagesBothWays(t *testing.T) {
	for _, c := range []struct {
		columns, message, want string
		options                []string
	}{
		{"v STRING", "a\nb", "a\nb", nil},
		{"v STRING", "\xe9\x00", "é", []string{"charset", "UTF-16LE"}},
		{"v BOOLEAN", "\x01", "TRUE", nil},
		{"v TINYINT", "\xff", "-1", nil},
		{"v INT", "\xff\xff\xff\xfe", "-2", nil},
		{"v BIGINT", "\x01\x02\x00\x00\x00\x00\x00\x00", "513", []string{"endianness", "little-endian"}},
		{"v FLOAT", "\xbf\xc0\x00\x00", "-1.5", nil},
		{"v DOUBLE", "\x3f\xf8\x00\x00\x00\x00\x00\x00", "1.5", nil},
	} {
		table := formattest.NewTable(t, Format, c.columns, c.options...)
		got := table.Decode(c.message)
		formattest.Expect(t, got.String(), c.want)
		written, _ := table.Write(t, got.Rows)
		formattest.Expect(t, written, c.message+"\n")
	}
}

func TestRefusals(t *testing.T) {
	for columns, want := range map[string]string{"a STRING, b STRING": "…exactly one…", "d DATE": "column d: …cannot hold DATE…"} {
		formattest.ExpectError(t, Format.Check(connector.FormatConfig{Columns: formattest.Columns(t, columns)}), want)
	}
}
