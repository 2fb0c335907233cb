// Package connectortest drives connectors through their protocol, as the runtime does, for tests.
package connectortest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/cdc"
	"github.com/runnel-sql/runnel/internal/format/csv"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Field returns a nullable column of a kind.
func Field(name string, kind types.Kind) types.Field {
	return types.Field{Name: name, Type: types.Of(kind)}
}

// Table returns a table of a connector. The options are keys and values in turn; later ones win.
func Table(t testing.TB, c *connector.Connector, columns []types.Field, options ...string) *connector.Table {
	t.Helper()
	table := &connector.Table{Name: "t", Columns: columns, Zone: time.UTC, Options: option.Values{"connector": c.Name}}
	for pair := range slices.Chunk(options, 2) {
		table.Options[pair[0]] = pair[1]
	}
	registry := connector.Registry{Connectors: []*connector.Connector{c}, Formats: []*connector.Format{json.Format, csv.Format, cdc.Debezium}}
	_, _, err := registry.Resolve(table)
	Check(t, err)
	return table
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless err has the text in its message.
func WantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// WantRows fails the test unless it got the wanted rows, in any order.
func WantRows(t testing.TB, got []string, want ...string) {
	t.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		t.Errorf("got %d rows %q, want %d rows %q", len(got), got[:min(len(got), 20)], len(want), want[:min(len(want), 20)])
	}
}

// Refuse is a connector.Reject that stops at the first bad record.
func Refuse(bad *connector.BadRecord) error { return bad }

// Batch decodes rows from JSON objects, each of which may follow a row kind such as -D.
func Batch(t testing.TB, columns []types.Field, rows ...string) *vector.Batch {
	t.Helper()
	decoder, err := json.Format.NewDecoder(connector.FormatConfig{Columns: columns, Zone: time.UTC, Scan: connector.Scan{Columns: columns}})
	Check(t, err)
	b := vector.NewBatch(types.TypesOf(columns))
	kinds := make([]vector.RowKind, len(rows))
	for i, row := range rows {
		kinds[i] = vector.RowKind(max(0, slices.Index([]string{"+I", "-U", "+U", "-D"}, row[:2])))
		Check(t, decoder.Decode([]byte(row[strings.IndexByte(row, '{'):]), b, Refuse))
	}
	b.Kinds = kinds
	return b
}

// Rows shows each row as its values between bars, after its kind unless that is +I.
func Rows(b *vector.Batch) []string {
	rows := make([]string, b.Len)
	for row := range rows {
		var values []string
		if b.Kind(row) != vector.Insert {
			values = append(values, b.Kind(row).String())
		}
		for _, column := range b.Columns {
			values = append(values, string(display.Append(nil, column, row, nil)))
		}
		rows[row] = strings.Join(values, "|")
	}
	return rows
}
