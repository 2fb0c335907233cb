package datagen

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/types"
)

// tableOf has one column, v. Its options are written as `min=1 max=2`.
func tableOf(t *testing.T, column types.Type, options string, more ...string) *connector.Table {
	more = append(more, "rows-per-second", "1000000000")
	for pair := range strings.FieldsSeq(options) {
		key, value, _ := strings.Cut(pair, "=")
		more = append(more, "fields.v."+key, value)
	}
	return ct.Table(t, Connector, []types.Field{{Name: "v", Type: column}}, more...)
}

var integer, text = types.Of(types.Int), types.Of(types.Varchar)

func TestEveryAllowedValueAppearsAndNoOther(t *testing.T) {
	for _, test := range []struct {
		t       types.Type
		options string
		want    []string
	}{
		{types.Of(types.Boolean), "null-rate=0.3", []string{"TRUE", "FALSE", "NULL"}},
		{integer, "min=-1 max=1", []string{"-1", "0", "1"}},
		{types.Of(types.TinyInt), "min=126", []string{"126", "127"}},
		{types.Of(types.BigInt), "min=9223372036854775806", []string{"9223372036854775806", "9223372036854775807"}},
		{types.DecimalOf(3, 1), "min=-0.15 max=0.1", []string{"-0.1", "0.0", "0.1"}},
		{types.DecimalOf(30, 1), "min=-0.1 max=0", []string{"-0.1", "0.0"}},
		{types.Of(types.Char), "", strings.Split("0123456789abcdef", "")},
		{types.ArrayOf(integer), "length=2 element.min=1 element.max=1", []string{"[1, 1]"}},
		{types.MapOf(integer, integer), "key.min=1 key.max=1 value.min=2 value.max=2", []string{"{1=2}"}},
		{types.RowOf(types.Field{Name: "a", Type: integer}), "a.kind=sequence a.start=4 a.end=5", []string{"(4)", "(5)"}},
		{types.DecimalOf(30, 20), "kind=sequence start=-2 end=-2", []string{"-2.00000000000000000000"}},
		{text, "kind=sequence start=9 end=10", []string{"9", "10"}},
		{types.Of(types.Double), "kind=sequence start=1 end=1", []string{"1.0"}},
	} {
		rows, err := ct.ReadAll(t, Connector, tableOf(t, test.t, test.options, "number-of-rows", "5000"), connector.Scan{})
		ct.Check(t, err)
		slices.Sort(rows)
		ct.WantRows(t, slices.Compact(rows), test.want...)
	}
}

func TestShapesOfValues(t *testing.T) {
	for _, test := range []struct {
		t                types.Type
		options, pattern string
	}{
		{text, "", `[0-9a-f]{100}`},
		{types.Sized(types.Varchar, 5), "var-len=true", `[0-9a-f]{1,5}`},
		{types.Of(types.Float), "min=2 max=2.5", `2\.\d{1,7}`},
		{types.DecimalOf(38, 2), "", `\d{1,36}\.\d\d`},
		{types.Of(types.Date), "", `2\d\d\d-\d\d-\d\d`},
		{types.Of(types.Time), "", `\d\d:\d\d:\d\d`},
		{types.Sized(types.Timestamp, 9), "max-past=5s", `2\d\d\d-\d\d-\d\d \d\d:\d\d:\d\d\.\d\d\d000000`},
		{types.MultisetOf(types.Of(types.Char)), "length=1", `\{.=\d+\}`},
		{types.Of(types.IntervalDayTime), "max=999", `\+0 00:00:00\.\d\d\d`},
	} {
		rows, err := ct.ReadAll(t, Connector, tableOf(t, test.t, test.options, "number-of-rows", "100"), connector.Scan{})
		ct.Check(t, err)
		pattern := regexp.MustCompile("^" + test.pattern + "$")
		if len(rows) != 100 || slices.ContainsFunc(rows, func(row string) bool { return !pattern.MatchString(row) }) {
			t.Errorf("%s %s: got %q", test.t, test.options, rows)
		}
	}
}

func TestSequenceResumes(t *testing.T) {
	table := tableOf(t, integer, "kind=sequence start=0 end=9999")
	first, err := ct.Read(t, Connector, table, connector.Scan{}, nil)
	ct.Check(t, err)
	rows, err := first.Take(1)
	ct.Check(t, err)
	second, err := ct.Read(t, Connector, table, connector.Scan{}, first.Positions)
	ct.Check(t, err)
	rest, err := second.Take(math.MaxInt)
	ct.Check(t, err)
	want := make([]string, 10000)
	for i := range want {
		want[i] = strconv.Itoa(i)
	}
	if len(rest) == 0 || !slices.Equal(append(rows, rest...), want) {
		t.Errorf("got %d and %d rows", len(rows), len(rest))
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		t             types.Type
		options, want string
	}{
		{integer, "min=2 max=1", "no value of type INT"},
		{integer, "length=2", "'fields.v.length' names no field, or does not suit"},
		{integer, "kind=sequence start=1", "needs 'fields.v.start' and 'fields.v.end'"},
		{integer, "kind=sequence start=1 end=3000000000", "does not fit"},
		{integer.Required(), "null-rate=0.5", "NOT NULL"},
		{types.Of(types.Date), "kind=sequence start=1 end=2", "cannot have the type DATE"},
		{types.Sized(types.Varchar, 2), "length=3", "shorter"},
		{types.ArrayOf(text), "length=2000000000", "more than 256 MiB"},
	} {
		_, err := Connector.Source(tableOf(t, test.t, test.options))
		ct.WantError(t, err, test.want)
	}
}
