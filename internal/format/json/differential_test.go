package json

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const (
	randomColumns = "i BIGINT, d DOUBLE, s STRING, b BOOLEAN, r ROW<s STRING, a ARRAY<DOUBLE>>, " +
		"a_rather_long_name_for_a_column ARRAY<ROW<i BIGINT, s STRING>>, m MAP<STRING, ARRAY<BIGINT>>"
	prunedColumns = "s STRING, r ROW<a ARRAY<DOUBLE>>, a_rather_long_name_for_a_column ARRAY<ROW<i BIGINT>>"
)

// generator writes random records. chaos is how often, in a hundred, it strays from the usual shape.
type generator struct {
	*rand.Rand
	bytes.Buffer
	chaos int
}

func (g *generator) strays() bool { return g.IntN(100) < g.chaos }

func (g *generator) punctuate(text string) {
	if g.WriteString(text); g.strays() {
		g.WriteString([]string{" ", "\n", "\r\n  ", "\t"}[g.IntN(4)])
	}
}

func (g *generator) marshal(value any) {
	text, _ := json.Marshal(value)
	g.Write(text)
}

func (g *generator) members(open, closing string, n int, member func(i int)) {
	g.punctuate(open)
	for i := range n {
		if i > 0 {
			g.punctuate(",")
		}
		member(i)
	}
	g.WriteString(closing)
}

func (g *generator) object(fields []types.Field) {
	var written []types.Field
	for _, field := range fields {
		if g.strays() {
			written = append(written, types.Field{Name: fmt.Sprint("a_rather_long_name_for_a_column", g.IntN(600)), Type: field.Type})
		}
		if !g.strays() {
			written = append(written, field)
		}
		if g.strays() {
			written = append(written, fields[g.IntN(len(fields))])
		}
	}
	g.members("{", "}", len(written), func(i int) {
		g.marshal(written[i].Name)
		g.punctuate(":")
		g.value(written[i].Type)
	})
}

func (g *generator) value(t types.Type) {
	switch {
	case g.strays():
		g.WriteString("null")
	case t.Kind == types.Row:
		g.object(t.Fields)
	case t.Kind == types.Map:
		g.object([]types.Field{{Name: formattest.RandomText(g.Rand), Type: t.Fields[1].Type}, {Name: "k", Type: t.Fields[1].Type}})
	case t.Kind == types.Array:
		g.members("[", "]", g.IntN(4), func(int) { g.value(t.Element()) })
	case t.Kind == types.BigInt:
		g.marshal(int64(g.Uint64()) >> g.IntN(64))
	case t.Kind == types.Double:
		g.marshal([]float64{g.NormFloat64() * 1e-7, g.Float64(), math.Round(g.NormFloat64()*1e9) / 1e7}[g.IntN(3)])
	case t.Kind == types.Boolean:
		g.marshal(g.IntN(2) == 0)
	default:
		g.marshal(formattest.RandomText(g.Rand))
	}
}

// expected prunes what encoding/json has read to a type.
func expected(t types.Type, value any) any {
	switch value := value.(type) {
	case json.Number:
		if t.Kind == types.BigInt {
			n, _ := value.Int64()
			return n
		}
		f, _ := value.Float64()
		return f
	case []any:
		for i := range value {
			value[i] = expected(t.Element(), value[i])
		}
	case map[string]any:
		if t.Kind == types.Map {
			for key := range value {
				value[key] = expected(t.Fields[1].Type, value[key])
			}
			break
		}
		var row []any
		for _, field := range t.Fields {
			row = append(row, expected(field.Type, value[field.Name]))
		}
		return row
	}
	return value
}

func rowOf(columns []*vector.Vector, i int) (row []any) {
	for _, column := range columns {
		row = append(row, valueOf(column, i))
	}
	return row
}

func valueOf(v *vector.Vector, i int) any {
	switch {
	case v.IsNull(i):
		return nil
	case v.Layout == vector.Rows:
		return rowOf(v.Children, i)
	case v.Layout == vector.Ints:
		return v.Ints[i]
	case v.Layout == vector.Floats:
		return v.Floats[i]
	case v.Layout == vector.Bools:
		return v.Bools[i]
	case v.Layout == vector.Strings:
		return string(v.Bytes(i))
	}
	elements, entries := []any{}, map[string]any{}
	for at := int(v.Spans[i].Start); at < int(v.Spans[i].End); at++ {
		if elements = append(elements, valueOf(v.Children[0], at)); v.Type.Kind == types.Map {
			entries[string(v.Children[0].Bytes(at))] = valueOf(v.Children[1], at)
		}
	}
	if v.Type.Kind == types.Map && len(entries) == len(elements) {
		return entries
	}
	return elements
}

func randomRecords(seed uint64, fields []types.Field, n int) (records []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), chaos: []int{0, 3, 25}[seed%3]}
	for range n {
		g.Reset()
		g.object(fields)
		records = append(records, g.String())
	}
	return records
}

func TestAgainstEncodingJSON(t *testing.T) {
	for seed := range uint64(36) {
		table := formattest.NewTable(t, Format, randomColumns)
		if seed%2 == 1 {
			table.Using(t, prunedColumns)
		}
		records := randomRecords(seed, table.Config.Columns, 1+3*int(seed))
		file := []string{strings.Join(records, "\n"), strings.Join(records, ""), "[" + strings.Join(records, ",") + "]"}[seed/6%3]
		for _, got := range []*formattest.Result{table.ReadEveryWay(t, file), table.Decode(records...)} {
			if got.Rows.Len != len(records) || len(got.Bad) > 0 {
				t.Fatalf("seed %d: %d rows of %d, and %v", seed, got.Rows.Len, len(records), got.Bad)
			}
			for i, record := range records {
				var value any
				reference := json.NewDecoder(strings.NewReader(record))
				reference.UseNumber()
				if err := reference.Decode(&value); err != nil {
					t.Fatal(err)
				}
				want := expected(types.RowOf(table.Config.Scan.Columns...), value)
				if row := rowOf(got.Rows.Columns, i); !reflect.DeepEqual(row, want) {
					t.Fatalf("seed %d: %s\n got %#v\nwant %#v", seed, record, row, want)
				}
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	table := formattest.NewTable(t, Format, randomColumns)
	rows := table.Decode(randomRecords(1, table.Config.Columns, 300)...)
	file, _ := table.Write(t, rows.Rows)
	for line := range strings.Lines(file) {
		if !json.Valid([]byte(line)) {
			t.Fatalf("not JSON: %s", line)
		}
	}
	formattest.Expect(t, table.Read(t, formattest.NewFile(file), 0, nil).String(), rows.String())
}

func TestALineCutShortCostsOnlyItself(t *testing.T) {
	table := formattest.NewTable(t, Format, randomColumns).Using(t, prunedColumns)
	records := randomRecords(0, table.Config.Columns, 4)
	want := table.Decode(records[0], records[2], records[3]).String() + " ! f:2: …"
	for n := 1; n < len(records[1]); n++ {
		got := table.ReadEveryWay(t, strings.Join([]string{records[0], records[1][:n], records[2], records[3]}, "\n"))
		if formattest.Expect(t, got.String(), want); len(got.Raw) != 1 || got.Raw[0] != strings.TrimSpace(records[1][:n]) {
			t.Fatalf("cut at %d: the bad records are %q", n, got.Raw)
		}
	}
}

func TestDamageReadsTheSameWhateverWasLearned(t *testing.T) {
	const damage = "\"\\{}[],: \n-.e09Sn\x00\xff"
	rng := rand.New(rand.NewPCG(1, 0))
	for _, used := range []string{randomColumns, prunedColumns} {
		table := formattest.NewTable(t, Format, randomColumns, "ignore-parse-errors", "true").Using(t, used)
		for _, record := range randomRecords(0, table.Config.Columns, 1000) {
			damaged := []byte(record)
			damaged[rng.IntN(len(damaged))] = damage[rng.IntN(len(damage))]
			fresh, learned := table.Decode(string(damaged)), table.Decode(record, record, string(damaged))
			formattest.Expect(t, formattest.Show(learned.Rows, 2), formattest.Show(fresh.Rows, 0))
			formattest.Expect(t, strings.Join(learned.Bad, "\n"), strings.Join(fresh.Bad, "\n"))
		}
	}
}

// FuzzDecode checks that a well-formed object is never called malformed, and that what has no bad
// record reads the same however it is cut.
func FuzzDecode(f *testing.F) {
	table := formattest.NewTable(f, Format, randomColumns+", ts TIMESTAMP(3), n DECIMAL(9, 2) NOT NULL", "ignore-parse-errors", "true")
	for _, record := range randomRecords(2, table.Config.Columns[:7], 8) {
		f.Add(`{"TS":"2026-01-02 03:04:05.6","n":1.5,` + record[1:])
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := table.Read(t, formattest.NewFile(text), 0, nil)
		if len(text) < deepest && json.Valid([]byte(text)) && text[0] == '{' && strings.Contains(strings.Join(got.Bad, ""), "not valid JSON:") {
			t.Fatalf("%q: %v", text, got.Bad)
		}
		if table.Read(t, formattest.NewFile(text), 3, nil); len(got.Bad) == 0 && !strings.Contains(text, "\n") {
			table.ReadEveryWay(t, text)
		}
	})
}
