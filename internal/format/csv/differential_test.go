package csv

import (
	"encoding/csv"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const randomColumns = "first STRING, n BIGINT, last STRING"

func TestAgainstEncodingCSV(t *testing.T) {
	for seed := range uint64(14) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.UseCRLF = seed%2 == 0
		for range 1 + seed*seed {
			// encoding/csv drops carriage returns.
			text := func() string { return strings.ReplaceAll(formattest.RandomText(rng), "\r", "") }
			_ = writer.Write([]string{text(), strconv.FormatInt(int64(rng.Uint64())>>rng.IntN(64), 10), text()})
		}
		writer.Flush()
		records, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		var all, numbers []string
		for _, record := range records {
			all, numbers = append(all, strings.Join(record, "|")), append(numbers, record[1])
		}
		table := formattest.NewTable(t, Format, randomColumns)
		got := strings.ReplaceAll(table.ReadEveryWay(t, file.String()).String(), "\r\n", "\n")
		formattest.Expect(t, got, strings.Join(all, " / "))
		formattest.Expect(t, table.Using(t, "n BIGINT").ReadEveryWay(t, file.String()).String(), strings.Join(numbers, " / "))
	}
}

var dialects = [][]string{
	nil,
	{"allow-comments", "true", "field-delimiter", `\t`},
	{"escape-character", `\`, "null-literal", "nil"},
	{"field-delimiter", "é", "quote-character", "'"},
	{"disable-quote-character", "true", "escape-character", `\`, "allow-comments", "true"},
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for _, options := range dialects {
		table := formattest.NewTable(t, Format, randomColumns, options...)
		rows := vector.NewBatch(types.TypesOf(table.Config.Columns))
		for range 500 {
			rows.Columns[0].AppendString(formattest.RandomText(rng))
			rows.Columns[1].AppendNull()
			rows.Columns[2].AppendString(formattest.RandomText(rng))
			rows.EndRow(vector.Insert)
		}
		file, _ := table.Write(t, rows)
		formattest.Expect(t, table.ReadEveryWay(t, file).String(), formattest.Show(rows, 0))
	}
}

// checkAnyText checks that a text reads the same however it is cut, and that the shortcuts, which
// an escape character turns off, change nothing.
func checkAnyText(t *testing.T, text string) {
	t.Helper()
	for _, options := range dialects {
		formattest.NewTable(t, Format, randomColumns, append(options, ignore...)...).ReadEveryWay(t, text)
	}
	if !strings.Contains(text, "e") {
		for _, used := range []string{randomColumns, "n BIGINT"} {
			fast := formattest.NewTable(t, Format, randomColumns, ignore...).Using(t, used)
			slow := formattest.NewTable(t, Format, randomColumns, append(ignore, "escape-character", "e")...).Using(t, used)
			formattest.Expect(t, fast.Read(t, formattest.NewFile(text), 0, nil).String(), slow.Read(t, formattest.NewFile(text), 0, nil).String())
		}
	}
}

func TestStrayQuotesAndLineEnds(t *testing.T) {
	pieces := []string{`"`, `""`, `,"`, "\",", ",1,", ",2,", ",", "\n", "\n", "\r\n", "\r", "a", "abcd fghi", "#", " ", `\`, "é", "\t", "'"}
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		for range 12 * seed * seed {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		checkAnyText(t, text.String())
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("a,1,\"b\"\"\n\"\r\n\"c\",\"2\",d\"\n#\\\n")
	f.Add("title\nLAST;n;first\n1;2;3\n")
	f.Fuzz(checkAnyText)
}
