package print

import (
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/types"
)

func TestLines(t *testing.T) {
	text := types.Of(types.Varchar)
	for _, test := range []struct {
		t           types.Type
		value, want string
	}{
		{text, `null`, "null"},
		{types.Of(types.Boolean), `true`, "true"},
		{types.Of(types.Double), `1e10`, "1.0E10"},
		{types.DecimalOf(5, 2), `1.5`, "1.50"},
		{types.Of(types.Varbinary), `"Af8="`, "[1, -1]"},
		{types.Of(types.Time), `"10:00:00"`, "10:00"},
		{types.Of(types.Timestamp), `"2024-01-02 03:04:00"`, "2024-01-02T03:04"},
		{types.Of(types.Timestamp), `"2024-01-02 03:04:00.5"`, "2024-01-02T03:04:00.500"},
		{types.Of(types.TimestampLTZ), `"2024-01-02 03:04:00Z"`, "2024-01-02T03:04:00Z"},
		{types.ArrayOf(text), `["a",null]`, "[a, null]"},
		{types.MapOf(text, text), `{"a":"b"}`, "{a=b}"},
		{types.RowOf(ct.Field("x", types.Int)), `{"x":1}`, "+I[1]"},
	} {
		columns := []types.Field{ct.Field("id", types.Int), {Name: "v", Type: test.t}}
		var out strings.Builder
		table := ct.Table(t, Connector, columns, "print-identifier", "here")
		batch := ct.Batch(t, columns, `-U{"id":7,"v":`+test.value+`}`)
		ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{Stdout: &out}, batch))
		if want := "here> -U[7, " + test.want + "]\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	}
}
