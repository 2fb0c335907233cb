package avro

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/confluent"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/types"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryTypeSurvivesACopyByTheLibrary(t *testing.T) {
	for seed, codec := range []string{"snappy", "deflate", "zstandard", "null"} {
		// The library's maps have no order.
		table := formattest.NewTable(t, Format, strings.Replace(formattest.EveryType, "MAP<STRING NOT NULL, ", "ARRAY<", 1), "codec", codec)
		rows := formattest.RandomRows(rand.New(rand.NewPCG(uint64(seed), 0)), table.Config.Columns, 60)
		file, _ := table.Write(t, rows)
		var copied bytes.Buffer
		reader := must(ocf.NewReader(strings.NewReader(file)))
		writer := must(ocf.NewWriter(&copied, reader.Schema(), ocf.WithBlockCount(7)))
		for {
			var record any
			if err := reader.Decode(&record); errors.Is(err, io.EOF) {
				break
			} else if err := errors.Join(err, writer.Encode(record)); err != nil {
				t.Fatal(err)
			}
		}
		must(0, writer.Close())
		for _, text := range []string{file, copied.String()} {
			if got, want := table.ReadEveryWay(t, text).String(), formattest.Show(rows, 0); got != want {
				t.Fatalf("%s: got %.2000s\nwant %.2000s", codec, got, want)
			}
		}
	}
}

const tripSchema = `{"type": "record", "name": "trip", "fields": [
	{"name": "id", "type": "int"},
	{"name": "mode", "type": {"type": "enum", "name": "mode", "symbols": ["WALK", "BUS"]}},
	{"name": "next", "type": ["null", "trip"]},
	{"name": "fares", "type": {"type": "map", "values": "long"}},
	{"name": "start", "type": {"type": "long", "logicalType": "timestamp-micros"}}]}`

func trip(id int, next any) map[string]any {
	return map[string]any{"id": id, "mode": "BUS", "next": next, "fares": map[string]any{"a": 2}, "start": time.UnixMicro(1500)}
}

func tripFile() string {
	var file bytes.Buffer
	writer := must(ocf.NewWriter(&file, avro.MustParse(tripSchema), ocf.WithBlockCount(2)))
	must(0, errors.Join(writer.Encode(trip(300, trip(9, nil))), writer.Encode(trip(2, nil)), writer.Encode(trip(3, nil)), writer.Close()))
	return file.String()
}

func TestFilesAreResolvedAgainstTheTable(t *testing.T) {
	for columns, want := range map[string]string{
		"`start` TIMESTAMP_LTZ(3), mode STRING, id DOUBLE": "1970-01-01 00:00:00.001|BUS|300.0 / …",
		"`next` ROW<id BIGINT>, fares MAP<STRING, INT>":    "(9)|{a=2} / NULL|{a=2} / NULL|{a=2}",
		"id INT, added STRING":                             "300|NULL / 2|NULL / 3|NULL",
		"id TINYINT":                                       `2 / 3 ! f, byte …: field id: value "300": does not fit TINYINT`,
		"id INT, added INT NOT NULL":                       " ! f: field added: the Avro schema lacks it, and it has no default",
		"id BOOLEAN":                                       " ! f: field id: the Avro type int does not suit BOOLEAN",
		"ids INT":                                          ` ! f: the Avro schema has none of the table's columns; …did you mean "id"?`,
	} {
		formattest.Expect(t, formattest.NewTable(t, Format, columns).ReadEveryWay(t, tripFile()).String(), want)
	}
	own := `{"type": "record", "name": "trip", "fields": [{"name": "n", "type": "long", "aliases": ["id"]}, {"name": "s", "type": "string", "default": "x"}]}`
	formattest.Expect(t, formattest.NewTable(t, Format, "n BIGINT, s STRING", "schema", own).ReadEveryWay(t, tripFile()).String(), "300|x / 2|x / 3|x")
	_, err := Format.Columns(connector.FormatConfig{}, formattest.NewFile(tripFile()))
	formattest.ExpectError(t, err, "field next: the record trip contains itself…")
}

func TestDamageIsNeverSilent(t *testing.T) {
	file, table := tripFile(), formattest.NewTable(t, Format, "id INT")
	formattest.Expect(t, table.ReadEveryWay(t, file[:len(file)-20]).String(), "300 / 2 ! f, byte …: the block is damaged or cut short…")
	rng := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		damaged := []byte(file)
		damaged[len(file)-1-rng.IntN(70)] ^= byte(1 + rng.IntN(255))
		if got := table.Read(t, formattest.NewFile(string(damaged)), 0, nil); got.Rows.Len != 3 && got.Err == nil && len(got.Bad) == 0 {
			t.Fatalf("%q gave %s", damaged, got)
		}
	}
}

func TestMessagesUseTheSchemaThatFlinkDerives(t *testing.T) {
	table := formattest.NewTable(t, Format, "n INT NOT NULL, t TIMESTAMP_LTZ(3), m MAP<STRING, INT NOT NULL> NOT NULL")
	formattest.Expect(t, must(tableSchema(table.Config)).parsed.String(), `…"type":["null",{"logicalType":"timestamp-millis","type":"long"}]…`)
	formattest.Expect(t, table.Decode("\x02\x02\x04\x02\x02k\x06\x00", "\x02", "\x02\x00\x00\x00", "\x02\x00\xfe\xff\xff\xff\x0f").String(),
		"1|1970-01-01 00:00:00.002|{k=3} ! the data does not follow… ! the message goes on… ! the data does not follow…")
}

func TestSchemasComeFromTheRegistry(t *testing.T) {
	registry := srfake.New()
	defer registry.Close()
	options := []string{"url", registry.URL(), "subject", "trips-value"}
	var messages []string
	for i, columns := range []string{"id INT NOT NULL", "id INT NOT NULL, note STRING NOT NULL"} {
		table := formattest.NewTable(t, ConfluentFormat, columns, options...)
		rows := formattest.NewTable(t, Format, columns).Decode([]string{"\x02", "\x04\x02x"}[i]).Rows
		messages = append(messages, string(must(must(ConfluentFormat.NewEncoder(table.Config)).Encode(nil, rows, 0))))
	}
	table := formattest.NewTable(t, ConfluentFormat, "id BIGINT, note STRING", options...)
	formattest.Expect(t, table.Decode(append(messages, "{}", string(confluent.Header(99)))...).String(),
		"1|NULL / 2|x ! the message does not start with… ! schema registry …: schema 99: …")
	formattest.Expect(t, fmt.Sprint(types.RowOf(must(ConfluentFormat.Columns(table.Config, nil))...)), "ROW<`id` INT, `note` STRING>")
	registry.Close()
	if err := table.Decode(messages[0]).Err; !connector.IsTransient(err) {
		t.Errorf("a registry that is down gave %v", err)
	}
}
