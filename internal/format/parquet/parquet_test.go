package parquet

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// write ends a row group after each batch.
func write(t *testing.T, table *formattest.Table, batches ...*vector.Batch) string {
	var file strings.Builder
	table.Config.Options["block.size"] = "1"
	e, err := newFileEncoder(table.Config, &file)
	for _, b := range batches {
		if err == nil {
			err = e.Write(b, func(bad *connector.BadRecord) error { return bad })
		}
	}
	if err != nil || e.Close() != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestEveryTypeReadsBackAcrossBatchesAndGroups(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	table := formattest.NewTable(t, Format, formattest.EveryType, "page.size", "1 kb")
	first, second := formattest.RandomRows(rng, table.Config.Columns, 4500), formattest.RandomRows(rng, table.Config.Columns, 20)
	file := write(t, table, first, second)
	got := table.Read(t, formattest.NewFile(file), 0, nil)
	if want := formattest.Show(first, 0) + " / " + formattest.Show(second, 0); got.String() != want {
		t.Fatalf("error %v\ngot %.2000s\nwant %.2000s", got.Err, got, want)
	}
	formattest.Expect(t, table.Read(t, formattest.NewFile(file), 0, got.Stops[0].Position).String(), formattest.Show(second, 0))
	formattest.ExpectError(t, table.Read(t, formattest.NewFile(write(t, table, second)), 0, got.Stops[0].Position).Err, "f has changed…")
	columns, err := Format.Columns(table.Config, formattest.NewFile(file))
	if err != nil || !types.RowOf(columns...).SameValues(types.RowOf(table.Config.Columns...)) {
		t.Errorf("columns %v, error %v", types.RowOf(columns...), err)
	}
}

type foreignStop struct {
	Name string `parquet:"name"`
	Wait *int64 `parquet:"wait"`
}

type foreignTrip struct {
	ID    int64         `parquet:"id"`
	Start time.Time     `parquet:"start,timestamp(millisecond)"`
	Stops []foreignStop `parquet:"stops"`
	Big   uint64        `parquet:"big"`
}

func foreignFile(t *testing.T) connector.File {
	var file bytes.Buffer
	trips := []foreignTrip{
		{1, time.Unix(0, 0), []foreignStop{{"a", new(int64(5))}, {"b", nil}}, 1<<64 - 1},
		{300, time.Unix(60, 0), nil, 0},
		{3, time.Unix(120, 0), []foreignStop{{"c", new(int64(700))}}, 7},
	}
	if err := parquet.Write(&file, trips, parquet.MaxRowsPerRowGroup(2)); err != nil {
		t.Fatal(err)
	}
	return formattest.NewFile(file.String())
}

func TestColumnsAreMatchedPrunedAndConverted(t *testing.T) {
	for columns, want := range map[string]string{
		"ID INT, missing STRING":                   "1|NULL / 300|NULL / 3|NULL",
		"stops ARRAY<ROW<wait INT, missing INT>>":  "[(5, NULL), (NULL, NULL)] / [] / [(700, NULL)]",
		"stops ARRAY<ROW<missing INT>>":            "[(NULL), (NULL)] / [] / [(NULL)]",
		"`start` TIMESTAMP(0), big DECIMAL(20, 0)": "1970-01-01 01:00:00|18446744073709551615 / …",
		"id TINYINT": `1 / 3 ! f, row 2: field id: value "300": does not fit TINYINT`,
		"stops ARRAY<ROW<name STRING, wait TINYINT>>": `[(a, 5), (b, NULL)] / [] ! f, row 3: field stops.wait: value "700"…`,
		"id BIGINT, missing INT NOT NULL":             " ! f, row 1: field missing: is NOT NULL…",
		"id STRING":                                   " ! f: column id is BIGINT, which does not suit STRING",
		"other INT":                                   " ! f has none of the table's columns; it has [id start stops big]",
	} {
		table := formattest.NewTable(t, Format, columns)
		table.Config.Zone = time.FixedZone("", 3600)
		formattest.Expect(t, table.Read(t, foreignFile(t), 0, nil).String(), want)
	}
}

func TestRowGroupsOutsideABoundAreSkipped(t *testing.T) {
	three := vector.New(types.Of(types.Int))
	three.Ints = []int64{3}
	for operator, want := range map[string]string{"=": "1 / 300 / 3", ">": "1 / 300", "<": "1 / 300", ">=": "1 / 300 / 3", "<>": "1 / 300 / 3"} {
		table := formattest.NewTable(t, Format, "id INT")
		table.Config.Scan.Bounds = []connector.Bound{{Column: "id", Operator: operator, Value: three}}
		formattest.Expect(t, table.Read(t, foreignFile(t), 0, nil).String(), want)
	}
}

func TestARowThatCannotBeWrittenLeavesTheOthersWhole(t *testing.T) {
	table := formattest.NewTable(t, Format, "a ARRAY<INT>, n INT NOT NULL")
	b := formattest.RandomRows(rand.New(rand.NewPCG(2, 0)), table.Config.Columns, 3)
	var rest vector.Batch
	rest.Gather(b, []int32{0, 2})
	b.Columns[1].SetNull(1)
	file, bad := table.Write(t, b)
	formattest.Expect(t, table.Read(t, formattest.NewFile(file), 0, nil).String(), formattest.Show(&rest, 0))
	formattest.Expect(t, strings.Join(bad, ";"), "field n: is NOT NULL, but has no value")
}

func TestACutFileIsRefused(t *testing.T) {
	table := formattest.NewTable(t, Format, "n INT")
	file := write(t, table, formattest.RandomRows(rand.New(rand.NewPCG(3, 0)), table.Config.Columns, 3))
	for n := 1; n < len(file); n++ {
		formattest.ExpectError(t, table.Read(t, formattest.NewFile(file[:n]), 0, nil).Err, "f…")
	}
}
